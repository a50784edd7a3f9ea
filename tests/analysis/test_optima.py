"""A sweep's point must be the very run that its scenario gives alone."""

import numpy as np
import pytest

import core
from core.analysis import analyze, optima
from core.game import build_game
from tests.analysis.cases import formulas, scenario

FAMILIES = [
    lambda a: formulas("a*x1", "3(1 - x1)", a=a),
    lambda a: scenario("matrix", matrix=[[0, -1, "a"], ["a", 0, -1], [-1, "a", 0]], params={"a": a}),
    lambda a: formulas("-1", "-x^a", a=a),
    lambda a: formulas("1", "exp(-30(x - 0.15)^2) + a*exp(-40(x - 0.8)^2)", a=a),
    lambda a: formulas("4/(1 + a*x0)", "3 - 2x1^a", "1.1", a=a),
    lambda a: formulas("min(1, 4 - 8x0)", "min(a, 3 - 9x1)", "0.2 - abs(x2 - x0*x1)", a=a),
    lambda a: formulas(*(f"{arm}/5 - a*x{arm}^2" for arm in range(6)), a=a),
    lambda a: scenario("continuum", cells=20, value="-a*(s - 1/2)^2", kernel="abs(s - t)", params={"a": a}),
]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_batch_gives_each_game_its_own_answer_to_the_last_bit(family):
    scenarios = [family(a) for a in (0.5, 1, 2, 3, *np.random.default_rng(0).uniform(0.5, 5, 6))]
    for typed, (q_star, mix) in zip(scenarios, optima([build_game(s.game) for s in scenarios]), strict=True):
        alone = analyze(typed, prove=False)
        assert (q_star, mix.tolist()) == (alone.q_star, alone.maximizers[0].tolist())


def test_games_of_different_kinds_keep_their_order():
    scenarios = [family(a) for a in (1, 2) for family in FAMILIES[:3]]
    found = optima([build_game(typed.game) for typed in scenarios])
    assert [q_star for q_star, _ in found] == [analyze(typed).q_star for typed in scenarios]
    assert optima([]) == []


def test_a_sweep_finds_the_narrow_peak_that_the_search_misses():
    peak = "1 + h*exp(-((x0 - 0.2371)^2 + (x1 - 0.4123)^2)/0.0005^2)"
    game = {"kind": "formula", "payoffs": [peak, peak, f"{peak} - x2/10"], "params": {"h": 1}}
    swept = core.sweep(core.load({"game": game, "steps": 100}), ["h=1:5:3"])
    assert swept.q_star == pytest.approx([1 + h - 0.3506**2 / 10 for h in (1, 3, 5)], abs=1e-6)
    alone = core.simulate(core.load({"game": game | {"params": {"h": 5}}, "steps": 100}))
    assert (alone.q_star, alone["iid"].gap.mean[-1]) == (swept.q_star[-1], swept["iid"].gap[-1])
