"""Each family opens on plots where something happens, and its description is true at any setting."""

import re
from itertools import product

import numpy as np
import pytest

import core
from core.game import build_game
from core.scenario import catalogue


def run(name, **numbers):
    return core.simulate(core.with_numbers(core.load(name), numbers))


def gap(result, strategy="greedy"):
    return result[strategy].gap.mean[-1]


@pytest.mark.parametrize("name", catalogue.names())
def test_a_family_is_complete_and_moves(name):
    scenario = core.load(name)
    assert scenario.title and scenario.description.count(". ") == 1
    assert scenario.game.arms or scenario.game.kind == "continuum"
    assert np.ptp(run(name).strategies[0].shares.median, axis=0).max() > 0.2
    assert scenario.game.params
    for param, slider in scenario.game.params.items():
        for end in (slider.min, slider.max):
            assert all(
                np.isfinite(s.average.mean[-1]) for s in run(name, **{param: end, "steps": 100}).strategies
            )


def same(values, expected):
    return np.allclose(values, expected)


def falls(values, share):
    """Whether `values` never rise, and do fall, as `share` grows."""
    changes = np.diff(values[np.argsort(share)])
    return changes.max() < 1e-12 and changes.sum() < 0


def two_peaks(f, x, a, b):
    near, far, bonus = x[1] < 0.4, x[1] > 0.6, f[1] - 0.4
    tops = [bonus[near].max(), bonus[far].max()]
    return [same(f[0], 1), bonus.min() >= 0, np.allclose(tops, [a, b], atol=0.02)]


def rising_optimum(f, x, dip, top):
    ahead = f[1] > f[0] + 1e-9
    dips = 0.3 < x[1][f[1].argmin()] < 1
    return [np.array_equal(ahead, x[1] < 0.3 - 1e-9), dips, x[1][f[1].argmax()] == 1]


# What each description states, given the payoffs f and the shares x, both of shape (arms, mixes).
# On a continuum, mix i has all plays in cell i.
STATEMENTS = {
    "linear": lambda f, x, a, b: [falls(f[0], x[0]), falls(f[1], x[1])],
    "harvard": lambda f, x, t, g: [same(f[0] - f[1], t / 3), same(f - f[:, x[1] == 0], g / 3 * x[1])],
    "two-peaks": two_peaks,
    "pigou": lambda f, x, p: [same(f[0], -1), falls(f[1], x[1]), same(f[1].min(), -1)],
    "braess": lambda f, x, c: [same(f[0], -1 - x[0] - x[2]), same(f[2], -c - 1 - x[2])],
    "three-links": lambda f, x, a, b, c: [falls(f[0], x[0]), falls(f[1], x[1]), same(f[2], -c)],
    "hawk-dove": lambda f, x, V, C: [same(f[1], V / 2 * x[1]), same(f[0], V * x[1] + (V - C) / 2 * x[0])],
    "stag-hunt": lambda f, x, s, h: [same(f[1], h), same(f[0], s * x[0])],
    "conventions": lambda f, x, a, b: [same(f, [[a], [b]] * x)],
    "coordination": lambda f, x, a, b, c: [same(f, [[a], [b], [c]] * x)],
    "rock-paper-scissors": lambda f, x, **p: [same(f, p["w"] * x[[2, 0, 1]] - p["l"] * x[[1, 2, 0]])],
    "fishery": lambda f, x, k, w: [falls(f[0], x[0]), falls(f[1], x[1]), same(f[2], w)],
    "cafes": lambda f, x, c, d: [same(np.diff(f.max(axis=1)), -d), *map(falls, f, x, strict=True)],
    "beach": lambda f, x, k: [np.diag(f).argmax() in (31, 32), same(f.argmin(axis=1), np.arange(64))],
    "circle": lambda f, x, c: [f.mean(axis=1).argmax() in (0, 47), same(f.argmin(axis=1), np.arange(48))],
    "rising-optimum": rising_optimum,
    "narendra": lambda f, x, a, b: [same(f, [[a], [b]]), 0 < a < b < 1],
    "meadow": lambda f, x, g, w: [same(f[0], 1), f[1].max() > 1, falls(f[1], x[1])],
}


@pytest.mark.parametrize("name", catalogue.names())
def test_a_description_is_true_at_all_ends_of_its_sliders(name):
    family = core.load(name)
    arms, sliders = family.game.arm_count, family.game.params
    if arms == 2:
        mixes = np.linspace([1, 0], [0, 1], 101)
    else:
        inside = 0 if family.game.kind == "continuum" else 50
        mixes = np.vstack([np.eye(arms), np.random.default_rng(1).dirichlet(np.ones(arms), inside)])
    for values in product(*((slider.min, slider.value, slider.max) for slider in sliders.values())):
        numbers = dict(zip(sliders, values, strict=True))
        payoffs = build_game(core.with_numbers(family, numbers).game).payoffs(mixes)
        assert all(STATEMENTS[name](payoffs.T, mixes.T, **numbers)), numbers


@pytest.mark.parametrize("name", catalogue.names())
def test_a_description_leaves_the_outcome_to_the_live_sentence(name):
    assert not re.search(r"greedy|logit|i\.i\.d|marginal|Q\*|best mix|gap", core.load(name).description, re.I)


def test_the_learners_families_open_on_their_surprises():
    rising = run("rising-optimum")
    assert gap(rising) > 0.3 and gap(rising, "q_learning") > 0.3
    assert np.mean(rising["policy_gradient"].final_shares[:, 1] > 0.9) > 0.75
    locked = run("narendra")["reward_inaction"].final_shares[:, 0] > 0.5
    assert 0.05 < locked.mean() < 0.25
    meadow = core.simulate(core.load("meadow").replace(steps=200_000, replicas=8))
    for learner in ("ucb", "thompson", "exp3"):
        assert gap(meadow, learner) == pytest.approx(gap(meadow), abs=0.02)
    assert gap(meadow) == pytest.approx(0.4, abs=1e-3) and abs(gap(meadow, "learned_marginal")) < 0.02


def test_the_sliders_answer_the_descriptions_questions():
    assert gap(run("linear", a=3)) == pytest.approx(0, abs=2e-3)
    assert gap(run("pigou", p=4)) > gap(run("pigou")) > 0.2
    assert run("braess", c=0.5)["greedy"].average.mean[-1] > run("braess")["greedy"].average.mean[-1] + 0.4
    assert (
        run("hawk-dove", C=14)["greedy"].average.mean[-1] > run("hawk-dove")["greedy"].average.mean[-1] + 0.5
    )


def test_the_families_open_on_their_surprises():
    peaks = run("two-peaks")
    assert peaks["marginal"].shares.mean[-1, 1] < peaks["greedy"].shares.mean[-1, 1] < 0.5
    assert gap(peaks, "marginal") > 0.2 and peaks["iid"].shares.mean[-1, 1] > 0.7
    stag = run("stag-hunt")
    assert stag["greedy"].shares.mean[-1, 1] > 0.98
    assert 0.1 < np.mean(stag["logit"].final_shares[:, 0] > 0.5) < 0.9
    assert run("coordination")["greedy"].shares.mean[-1, 1] > 0.99
    assert run("fishery")["greedy"].average.mean[-1] == pytest.approx(1.1, abs=0.01)
    assert run("rock-paper-scissors")["blocks"].average.run_min[0, -100:].min() > 0.15
    cafes = run("cafes")
    assert np.count_nonzero(cafes["greedy"].shares.mean[-1]) < np.count_nonzero(cafes["iid"].shares.mean[-1])


def test_conventions_break_symmetry_above_beta_two():
    def lean(beta):
        return np.abs(run("conventions", **{"strategies.logit.beta": beta})["logit"].final_shares[:, 0] - 0.5)

    assert lean(1.5).max() < 0.05 < 0.3 < np.median(lean(5))


def test_greedy_reaches_the_known_equilibrium_values():
    for name, limit in {
        "braess": -2,
        "pigou": -1,
        "three-links": -4,
        "hawk-dove": 5 / 7,
        "circle": 0,
    }.items():
        alone = core.load(name).replace(steps=10**6, strategies=[{"kind": "greedy"}])
        assert core.simulate(alone)["greedy"].average.mean[-1] == pytest.approx(limit, abs=5e-4), name
