"""The figures of a run, read back from what Plotly is sent."""

import base64
import json

import numpy as np
import pytest

import core
from core.scenario import catalogue
from dashboard.figures import beliefs, triangle
from dashboard.figures.panels import kept_apart
from dashboard.figures.run import pictures
from dashboard.figures.time_plots import TimeView


def values(array):
    return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"])


def drawn(scenario, **view):
    return pictures(core.simulate(scenario), core.analyze(scenario), TimeView(**view))


def named(figure, name):
    return [trace for trace in figure["data"] if trace.get("name", "").startswith(name)]


def test_every_runs_end_has_a_dot_within_a_pixel_and_no_stack_is_deep():
    scenario = core.load("conventions").replace(strategies=[{"kind": "logit", "beta": 12}], replicas=200)
    ends = core.simulate(scenario)["logit"].final_shares[:, 1]
    data = drawn(scenario).landscape.figure["data"]
    (dots,) = (values(trace["x"]) for trace in data if trace.get("marker", {}).get("size") == 5)
    assert np.abs(ends[:, None] - dots).min(axis=1).max() < 0.002 and len(dots) < 50
    assert np.abs(ends[:, None] - dots).min(axis=0).max() < 1e-6


@pytest.mark.parametrize("seed", range(1, 7))
@pytest.mark.parametrize("beta", [0.5, 5])
def test_the_triangle_and_the_time_plots_end_at_one_mix(seed, beta):
    strategies = [{"kind": "logit", "beta": beta}]
    scenario = core.load("coordination").replace(seed=seed, steps=2000, strategies=strategies)
    both = drawn(scenario)
    (ring,) = named(both.landscape.figure, "Logit")
    shares = [values(trace["y"])[-1] for trace in named(both.time_plots, "Logit")[:3]]
    assert triangle.to_mix(values(ring["x"])[0], values(ring["y"])[0]) == pytest.approx(shares, abs=1e-5)
    ends = core.simulate(scenario)["logit"].final_shares
    assert np.abs(ends - shares).max(axis=1).min() < 0.02  # real runs end there
    assert ("split" in both.time_caption) == (beta == 5)


def test_the_bands_of_six_arms_are_as_thick_as_the_shares():
    scenario = core.load("cafes")
    figure = drawn(scenario, followed=("iid",)).time_plots
    tops = [values(named(figure, arm)[0]["y"])[-1] for arm in scenario.game.arms]
    assert -np.diff([*tops, 0]) == pytest.approx(core.simulate(scenario)["iid"].shares.mean[-1], abs=1e-6)


@pytest.mark.parametrize("log_gap", [False, True])
def test_rounding_noise_is_drawn_flat(log_gap):
    game = {"kind": "formula", "payoffs": ["(x0 + 0.1 + x1) - 1.1", "(0.7 + x0 + x1) - 1.7"]}
    both = drawn(core.load({"game": game, "steps": 300}), log_gap=log_gap)
    for figure in (both.landscape.figure, both.time_plots):
        assert all(np.ptp(axis["range"]) > 0.1 for key, axis in figure["layout"].items() if "yaxis" in key)


def test_a_key_names_only_marks_that_can_be_seen():
    level = core.load("rock-paper-scissors").replace(start=None)
    assert not {"★", "×"} & set(drawn(level).landscape.caption)
    assert "●" not in drawn(core.with_numbers(core.load("linear"), {"b": 1})).landscape.caption
    steady = core.load("harvard").replace(strategies=[{"kind": "iid"}])
    assert "band" not in drawn(steady).time_caption and "last 10 plays" in drawn(steady).time_caption


@pytest.mark.parametrize("seed", range(20))
def test_labels_keep_their_order_their_distance_and_their_panel(seed):
    random = np.random.default_rng(seed)
    heights = random.random(random.integers(1, 9)) ** 4
    places = kept_apart(heights, 0.12, 0, 1)
    assert (np.diff(places[np.argsort(heights)]) > 0.12 - 1e-9).all()
    assert places.min() >= 0 and places.max() <= 1 + 1e-9


@pytest.mark.parametrize("name", catalogue.names())
def test_a_run_of_one_step_is_drawn_without_a_nan(name):
    both = drawn(core.load(name).replace(steps=1))
    json.dumps([both.landscape.figure, both.time_plots], allow_nan=False)
    assert both.landscape.steps == [1]


def test_a_belief_is_drawn_beside_the_true_payoff_on_one_scale():
    scenario = core.load("meadow").replace(steps=300, replicas=2)
    path = core.engine.trace(scenario, scenario.strategies[0])
    figure = drawn(scenario, panels=("beliefs",), learned="ucb").time_plots
    believed, true = (values(named(figure, f"Meadow, {which}")[0]["y"])[-1] for which in ("believed", "true"))
    assert believed == pytest.approx(path.rewards[path.plays == 1].mean())
    assert true == pytest.approx(3 - 2.5 * path.plays.mean())
    assert figure["layout"]["yaxis"]["range"] == figure["layout"]["yaxis2"]["range"]


@pytest.mark.parametrize(("family", "steps"), [("linear", 1), ("braess", 50), ("cafes", 50), ("beach", 3)])
def test_all_that_any_learner_keeps_can_be_drawn(family, steps):
    kinds = ["ucb", "q_learning", "reward_inaction", "roth_erev", "exp3", "thompson", "policy_gradient"]
    strategies = [{"kind": kind} for kind in (*kinds, "learned_marginal", "greedy", "tracking")]
    scenario = core.load(family).replace(steps=steps, replicas=2, strategies=strategies)
    result, analysis = core.simulate(scenario), core.analyze(scenario)
    offered = beliefs.choices(result)
    assert {strategy.id for strategy, _ in offered.values()} == {*kinds, "learned_marginal"}
    for key in offered:
        figure = pictures(result, analysis, TimeView(panels=("beliefs",), learned=key)).time_plots
        json.dumps(figure, allow_nan=False)
        assert len(figure["data"]) == 2 * min(scenario.game.arm_count, 3)


def test_the_best_cycle_has_a_line_only_where_it_is_not_q_star():
    windowed = drawn(core.load("linear").replace(memory={"kind": "window", "size": 10}, steps=100))
    heights = {note["text"]: note["y"] for note in windowed.time_plots["layout"]["annotations"]}
    assert heights["cycle"] == pytest.approx(43 / 35) and "“cycle”" in windowed.time_caption
    harvard = drawn(core.load("harvard"))
    assert '"cycle"' not in json.dumps(harvard.time_plots) and "also the best cycle" in harvard.time_caption
