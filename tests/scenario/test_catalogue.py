"""Each family opens on plots where something happens, and what its description promises is true."""

import numpy as np
import pytest

import core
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


def test_promises_about_sliders():
    assert gap(run("linear", a=3)) == pytest.approx(0, abs=2e-3)
    assert gap(run("pigou", p=4)) > gap(run("pigou")) > 0.2
    assert run("braess", c=0.5)["greedy"].average.mean[-1] > run("braess")["greedy"].average.mean[-1] + 0.4
    assert (
        run("hawk-dove", C=14)["greedy"].average.mean[-1] > run("hawk-dove")["greedy"].average.mean[-1] + 0.5
    )


def test_promises_about_where_strategies_end():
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
        assert run(name, steps=10**6)["greedy"].average.mean[-1] == pytest.approx(limit, abs=5e-4), name
