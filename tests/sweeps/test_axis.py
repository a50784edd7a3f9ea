import pytest

from core.errors import InputError
from core.sweeps import Axis


def test_values_are_those_one_would_type():
    assert Axis.parse("a=0.1:5:50").values().tolist() == [k / 10 for k in range(1, 51)]
    assert str(Axis.parse(" a = -0.3:0.3:7").values().tolist()) == "[-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3]"
    assert Axis.parse("a=1/3:-1e-9:2").values().tolist() == [1 / 3, -1e-9]


def test_close_values_stay_distinct():
    assert len(Axis.parse("a=1:1.0000000000001:50").values()) == 50


def test_whole_values_are_rounded_without_repeats():
    assert Axis.parse("memory.size=1:3:9").values(whole=True).tolist() == [1, 2, 3]
    assert Axis.parse("seed=9007199254740989:9007199254740991:3").values(whole=True)[-1] == 2**53 - 1


def test_an_axis_reads_back_from_its_text():
    axis = Axis.of("strategies.logit.beta", "1/3", 1e20, "7")
    assert Axis.parse(str(axis)) == axis


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("a", "vary"),
        ("a=1:2", "vary"),
        ("=1:2:3", "vary"),
        ("a=:2:3", "vary.from"),
        ("a=0,5:2:3", "vary.from"),
        ("a=1:1e308:3", "vary.to"),
        ("a=1:2:2.5", "vary.count"),
        ("a=1:2:0", "vary.count"),
        ("a=1:2:1", "vary.count"),
        ("a=1:1:2", "vary.count"),
        ("a=1:2:1e30", "vary.count"),
    ],
)
def test_a_bad_axis_names_its_field(text, field):
    with pytest.raises(InputError) as error:
        Axis.parse(text)
    assert error.value.field == field
