"""Edits of the draft that change which controls there are."""

import random

import numpy as np
import pytest

import core
from core.errors import InputError
from core.game import build_game
from core.scenario import catalogue
from core.scenario.kinds import GAMES, MEMORIES, STRATEGIES
from dashboard.shell import arms, form
from dashboard.shell.actions import ACTIONS
from dashboard.shell.draft import draft_of, scenario_of
from dashboard.shell.game_editor import game_editor
from dashboard.shell.typeset import typeset

FINITE_FAMILIES = [name for name in catalogue.names() if core.load(name).game.kind != "continuum"]


def edited(source, *calls):
    draft = draft_of(core.load(source))
    for name, *args in calls:
        ACTIONS[name](draft, *args)
    return scenario_of(draft)


def payoffs(scenario, points):
    return build_game(scenario.game).payoffs(points)


def mixes(count):
    return np.random.default_rng(0).dirichlet(np.ones(count), 10)


@pytest.mark.parametrize("name", FINITE_FAMILIES)
def test_an_unplayed_arm_changes_no_other_payoff(name):
    before = core.load(name)
    points = mixes(before.game.arm_count)
    with_more = payoffs(edited(name, ["add_arm"]), np.c_[points, np.zeros(10)])
    assert with_more[:, :-1] == pytest.approx(payoffs(before, points))
    with_fewer = payoffs(edited(name, ["add_arm"], ["remove_arm", 0]), points)
    assert with_fewer == pytest.approx(payoffs(edited(name, ["add_arm"]), np.c_[np.zeros(10), points])[:, 1:])


@pytest.mark.parametrize("name", FINITE_FAMILIES)
def test_every_family_can_be_rewritten_as_formulas(name):
    before, after = core.load(name), edited(name, ["change_kind", "formula"])
    assert payoffs(after, mixes(before.game.arm_count)) == pytest.approx(
        payoffs(before, mixes(before.game.arm_count))
    )
    assert (after.game.params, after.game.arms) == (before.game.params, before.game.arms)


def test_removing_an_arm_renumbers_the_strategies():
    strategies = [
        {"kind": "iid", "mix": [0.5, 0.2, 0.3]},
        {"kind": "sequence", "plays": [0, 2, 1, 2]},
        {"kind": "score", "scores": ["f0", "f1 - x2", "f2 + 2x0"]},
    ]
    source = core.load("fishery").to_data() | {"strategies": strategies}
    iid, sequence, score = edited(source, ["remove_arm", 0]).strategies
    assert (iid.mix, sequence.plays, score.scores) == ((0.4, 0.6), (1, 0, 1), ("f0 - x1", "f1 + 2(0)"))


def test_a_strategy_keeps_its_random_stream_when_another_is_removed():
    both = edited("linear", ["add_strategy", "logit"], ["add_strategy", "logit"])
    one = edited(both.to_data(), ["remove_strategy", 2])
    assert (
        core.simulate(one)["logit2"].final_average.tolist()
        == core.simulate(both)["logit2"].final_average.tolist()
    )


def test_a_familys_text_goes_when_its_formulas_change_but_a_users_own_stays():
    assert edited("linear", ["add_strategy", "ucb"]).description
    assert not edited("linear", ["add_arm"]).description
    assert not edited("harvard", ["choose_memory", "full"]).description
    assert edited(core.load("linear").to_data() | {"title": "Mine"}, ["add_arm"]).title == "Mine"


@pytest.mark.parametrize("seed", range(25))
def test_any_run_of_actions_leaves_a_valid_scenario_with_controls(seed):
    rng = random.Random(seed)
    draft = draft_of(core.load(rng.choice(catalogue.names())))
    for _ in range(10):
        calls = [
            ["add_strategy", rng.choice(list(STRATEGIES))],
            ["choose_memory", rng.choice(list(MEMORIES))],
            ["change_kind", rng.choice(list(GAMES))],
            ["add_param", "q"],
        ]
        if len(draft["strategies"]) > 1:
            calls.append(["remove_strategy", 0])
        if draft["game"]["kind"] != "continuum":
            count = arms.count(draft["game"])
            calls += [["add_arm"]] + [["remove_arm", rng.randrange(count)]] * (count > 2)
        name, *args = rng.choice(calls)
        ACTIONS[name](draft, *args)
        assert typeset(build_game(scenario_of(draft).game))
        assert form.strategies(draft) and form.more(draft) and game_editor(draft)


@pytest.mark.parametrize(
    "param", [{"value": 0}, {"value": -3}, {"value": 9, "min": 0, "max": 1}, {"value": 1e300}]
)
def test_a_slider_always_has_room_to_move(param):
    low, high, step = form.slider_ends(param)
    assert low <= min(param["value"], 1e100) <= high and 20 <= (high - low) / step <= 500


def test_a_share_cannot_become_a_slider():
    with pytest.raises(InputError):
        edited("linear", ["add_param", "x5"])


def test_removing_a_link_takes_it_out_of_its_routes():
    assert edited("braess", ["remove_link", "shortcut"]).game.routes[2] == ("narrow 1", "narrow 2")
