"""Values known from exact arithmetic or closed forms."""

from math import log

import numpy as np
import pytest
from pytest import approx

from tests.engine.cases import LINEAR, formulas, matrix, scenario, simulate, trace


def linear(a, b):
    return LINEAR | {"params": {"a": a, "b": b}}


def digits(path):
    return "".join(map(str, path.plays))


def test_greedy_in_the_papers_example():
    path = trace(scenario(steps=1000))
    assert digits(path)[:20] == "10111011101110111011"
    assert path.average[19] == approx(52282267 / 58198140, rel=1e-15)
    assert path.average[-1] == approx(0.7554051693857589, rel=1e-15)


def test_rounding_does_not_break_ties():
    assert digits(trace(scenario(linear(0.3, 0.7), steps=20))) == "10110110111011011011"


@pytest.mark.parametrize("memory", [{"kind": "full"}, {"kind": "weighted", "weights": "0.1"}])
@pytest.mark.parametrize("arms", [2, 7])
def test_ties_still_hold_after_a_million_steps(arms, memory):
    payoffs = np.full((arms, arms), -1.0)
    payoffs[:2, :2] = [[0, 0.3], [0.7, 0]]
    plays = trace(scenario(matrix(payoffs), steps=10**6, memory=memory)).plays[1:]
    earlier_ones = 1 + np.cumsum(plays) - plays
    np.testing.assert_array_equal(plays, 10 * earlier_ones <= 7 * np.arange(1, 10**6))


def test_a_windows_running_sums_do_not_drift():
    payoffs = np.random.default_rng(1).random((9, 9))
    path = trace(scenario(matrix(payoffs), "iid", steps=10**6, memory={"kind": "window", "size": 3}))
    expected = (payoffs[path.plays[-1000:]] * path.shares[-1001:-1]).sum(axis=1)
    np.testing.assert_allclose(path.rewards[-1000:], expected, rtol=0, atol=5e-16)


def test_alternating_beats_q_star_for_a_while():
    result = simulate(scenario(LINEAR, {"kind": "sequence", "plays": [0, 1]}, steps=1000))["sequence"]
    assert result.final_average[0] == approx(1.0061335887183327, rel=1e-15)
    assert result.gap.mean[-1] == approx(-0.0061335887183327, rel=1e-12)


def test_growing_weights():
    path = trace(scenario(steps=12, memory={"kind": "weighted", "weights": "n"}))
    assert digits(path) == "101101110110"
    assert (path.shares[-1, 1], path.average[-1]) == (25 / 39, approx(9967 / 10296, rel=1e-15))
    assert path.weights.tolist() == list(range(1, 13))


def test_a_start_weight():
    path = trace(scenario(steps=20, start=[0.9, 0.1], start_weight=10))
    assert (path.shares[-1, 1], path.average[-1]) == approx((0.7, 1.5291254838853852), rel=1e-15)


@pytest.mark.parametrize(("beta", "limit"), [(1, 0.62368998), (5, 0.70615974), (20, 0.73711233)])
def test_logit_settles_at_its_fixed_point(beta, limit):
    result = simulate(scenario(LINEAR, {"kind": "logit", "beta": beta}, steps=100_000))["logit"]
    assert result.shares.mean[-1, 1] == approx(limit, abs=4e-4)


def test_doubling_blocks():
    result = simulate(scenario(LINEAR, "blocks", steps=10**6))
    late, average = result.steps > 10**5, result["blocks"].average
    assert (average.run_min[0, late].min(), average.run_max[0, late].max()) == approx(
        (0.7702, 1.0814), abs=1e-4
    )


def test_blocks_beat_rock_paper_scissors():
    result = simulate(scenario(matrix([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]), "blocks", steps=10**6))
    assert result["blocks"].average.run_min[0, result.steps > 10**5].min() == approx(2 * log(2) / 7, abs=1e-4)


def test_short_memory_beats_the_bound():
    plays, window = {"kind": "sequence", "plays": [0] * 7 + [1] * 7}, {"kind": "window", "size": 10}
    assert trace(scenario(linear(1, 1), plays, steps=14_000, memory=window)).average[-1] == approx(0.614175)


def test_the_harvard_game():
    harvard = scenario(formulas("1/3 + 2/3*x1", "2/3*x1"), steps=100, memory={"kind": "window", "size": 10})
    assert trace(harvard).average[-1] == approx(0.351666666666667)


def test_the_best_sequence_is_played():
    assert trace(scenario(LINEAR, "best_sequence", steps=10)).average[-1] == approx(5683 / 4200, rel=1e-15)


def test_the_toll_mends_selfish_routing():
    result = simulate(scenario(formulas("-1", "-x1^4"), "greedy", "marginal", steps=10**5))
    assert [run.final_average[0] for run in result.strategies] == approx([-1, -0.465007756], abs=1e-4)


def test_greedy_on_the_beach():
    beach = {"kind": "continuum", "cells": 256, "value": "-4(s - 1/2)^2", "kernel": "abs(s - t)"}
    result = simulate(scenario(beach, "greedy", "marginal", steps=30_000))
    assert [run.final_average[0] for run in result.strategies] == approx([1 / 16, 0.08332825], abs=3e-4)


@pytest.mark.parametrize("closed", ["-1e15", "-1 - exp(80(x2 - 0.5))", "exp(80(x2 - 0.5)) - 1"])
@pytest.mark.parametrize("kind", ["greedy", "marginal"])
def test_a_huge_payoff_elsewhere_makes_no_false_ties(closed, kind):
    def plays(payoffs, start):
        return digits(trace(scenario(formulas(*payoffs), kind, start=start, steps=10_000)))

    assert plays(["x1", "3x0", closed], [0.5, 0.5, 0]) == plays(["x1", "3x0"], [0.5, 0.5])
