import numpy as np
import pytest

from core.scenario import catalogue
from core.theory.run import follow, followed_steps
from core.theory.tail import Tail, tail

LINEAR = catalogue.family("linear")


def limits(**changes):
    scenario = LINEAR.replace(**changes)
    return follow(scenario, scenario.strategies[0]).limits


def test_a_run_is_cut_sooner_in_a_larger_game():
    assert followed_steps(LINEAR.replace(steps=37)) == 37
    assert followed_steps(LINEAR.replace(steps=10**10)) == 100_000
    wide = {"kind": "continuum", "kernel": "abs(s - t)", "cells": 256}
    assert followed_steps(LINEAR.replace(steps=10**10, game=wide)) == 5_000
    long = {"kind": "formula", "payoffs": ["+".join(f"sin({k}x)" for k in range(150)), "x"]}
    assert followed_steps(LINEAR.replace(steps=10**10, game=long)) == 5_000


def test_the_tail_is_the_last_decade():
    assert tail(np.arange(1.0, 101)) == Tail(first=10, last=100, low=10, high=100)
    assert tail(np.array([3.0])) == Tail(1, 1, 3, 3)


def test_the_tail_skips_steps_without_an_average():
    assert tail(np.array([np.nan, 2, 1])) == Tail(1, 3, 1, 2)
    assert limits(steps=50, memory={"kind": "weighted", "weights": "max(n - 99, 0)"}) is None


@pytest.mark.parametrize(("ratio", "first"), [(2, 1000), (7, 205), (10**10, 1)])
def test_slow_blocks_are_watched_for_a_whole_round(ratio, first):
    assert limits(strategies=[{"kind": "blocks", "ratio": ratio}]).first == first


@pytest.mark.parametrize("memory", [{"kind": "full"}, {"kind": "weighted", "weights": "n"}])
def test_the_average_tends_to_the_value_of_the_limiting_mix(memory):
    found = limits(steps=100_000, memory=memory, strategies=[{"kind": "sequence", "plays": [0, 0, 1]}])
    assert (found.low, found.high) == pytest.approx((8 / 9, 8 / 9), abs=2e-3)


def test_alternating_beats_q_star_at_a_finite_step():
    scenario = LINEAR.replace(steps=1000, strategies=[{"kind": "sequence", "plays": [0, 1]}])
    assert follow(scenario, scenario.strategies[0]).trace.average[-1] == pytest.approx(1.0061335887183327)


def test_a_run_stops_short_of_weights_that_would_overflow():
    assert limits(memory={"kind": "weighted", "weights": "2^n"}).last == 664
