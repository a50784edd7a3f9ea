"""The library as a notebook shows it."""

import pytest

import core
from core.engine import trace


def test_results_print_in_a_few_lines(tmp_path):
    (tmp_path / "plays.csv").write_text("arm\n" + "0\n1\n" * 100)
    beach, linear = core.load("beach").replace(steps=500), core.load("linear")
    result = core.simulate(beach)
    shown = [core.analyze(beach), result, result["greedy"], result["greedy"].shares]
    shown += [trace(beach, beach.strategies[0]), core.replay(linear, tmp_path / "plays.csv")]
    assert max(len(repr(value)) for value in shown) < 600
    assert "shares [0.25 0.75]" in repr(core.simulate(linear))


def test_a_wrong_id_is_answered_with_the_ids():
    linear = core.load("linear")
    with pytest.raises(KeyError, match="greedy, iid"):
        core.simulate(linear)["Greedy"]
    with pytest.raises(core.InputError, match="greedy, iid"):
        core.with_numbers(linear, {"strategies.logit.beta": 1})
