import math

import pytest

from core.errors import InputError
from core.theory.kronecker import PRESETS, TERMS, lemma
from core.theory.tail import tail

LIMITS = {
    "No limit": (-1 / math.sqrt(10), 1 / math.sqrt(10)),
    "Alternating": (-0.5, 0.5),
    "The classical case": (0, 0),
    "The series diverges": (1, 1),
    "bₙ is bounded": (math.pi**2 / 6, math.pi**2 / 6),
}


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.title)
def test_each_preset_has_the_limits_that_it_claims(preset):
    found = lemma(preset.a, preset.b)
    end = tail(found.ratio)
    assert (end.low, end.high) == pytest.approx(LIMITS[preset.title], abs=6e-3)
    assert (len(found.ratio), found.falls_at) == (TERMS, None)


def test_the_first_terms_worked_by_hand():
    found = lemma("(-1)^n", "n")
    assert found.series[:3] == pytest.approx([-1, -1 / 2, -5 / 6])
    assert found.ratio[:3] == pytest.approx([-1, 0, -1 / 3])
    assert found.series[-1] == pytest.approx(-math.log(2), abs=1e-5)


def test_a_fall_of_b_is_found_but_rounding_is_none():
    assert lemma("1", "1 + abs(min(n, 14 - n))").falls_at == 8
    assert lemma("1", "sin(n)^2 + cos(n)^2").falls_at is None


def test_fast_growth_shortens_the_range():
    found = lemma("2^n", "2^n")
    assert len(found.ratio) == 332
    assert found.ratio[-1] == pytest.approx(2)


@pytest.mark.parametrize(
    ("a", "b", "field", "cause"),
    [
        ("1/(n - 500)", "n", "a", "not finite at n = 500"),
        ("1", "ln(n)", "b", "0 at n = 1"),
        ("1", "10 - n", "b", "0 at n = 10"),
        ("k", "n", "a", "Unknown name"),
        ("1", "", "b", "empty"),
        ("1e200", "n", "a", "Scale it"),
    ],
)
def test_bad_sequences_name_their_field_and_cause(a, b, field, cause):
    with pytest.raises(InputError, match=cause) as error:
        lemma(a, b)
    assert error.value.field == field
