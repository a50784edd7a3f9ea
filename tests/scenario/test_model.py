import pickle

import pytest
from pydantic import ValidationError

import core
from core.errors import InputError
from core.scenario.paths import numbers

LINEAR = {"kind": "formula", "payoffs": ["a*x1", "3(1 - x1)"], "params": {"a": 1}}


def load(**changes):
    return core.load({"game": LINEAR, **changes})


def game(**changes):
    return {"game": LINEAR | changes}


def strategy(kind, **settings):
    return {"strategies": [{"kind": "greedy"}, {"kind": kind, **settings}]}


def test_defaults():
    scenario = load()
    assert (scenario.steps, scenario.replicas, scenario.seed, scenario.start_weight) == (10_000, 64, 1, 0)
    assert scenario.start_mix == (0.5, 0.5)
    assert [(s.id, s.label) for s in scenario.strategies] == [("greedy", "Greedy"), ("iid", "Optimal i.i.d.")]


def test_a_scenario_is_an_immutable_value():
    scenario = load()
    with pytest.raises(ValidationError):
        scenario.steps = 3
    with pytest.raises(TypeError):
        scenario.game.params["a"] = 3
    assert {scenario: 1}[pickle.loads(pickle.dumps(scenario))] == 1


def test_text_from_the_page_reads_like_values_from_a_file():
    typed = load(steps="1e3", start="1/4 3/4", start_weight=" 2 ", **strategy("sequence", plays="0, 1,1"))
    assert typed == load(
        steps=1000, start=[0.25, 0.75], start_weight=2, **strategy("sequence", plays=[0, 1, 1])
    )
    rows = core.load({"game": {"kind": "matrix", "matrix": ["1 -2", "min(1, 2), 4"]}})
    assert rows.game.matrix == ((1, -2), ("min(1, 2)", 4))


def test_ids_default_to_the_kind_and_avoid_given_ones():
    kinds = [{"kind": "logit"}, {"kind": "logit"}, {"kind": "ucb", "id": "logit2"}]
    assert [s.id for s in load(strategies=kinds).strategies] == ["logit", "logit3", "logit2"]


@pytest.mark.parametrize(
    ("changes", "field", "cause"),
    [
        ({"step": 5}, "step", "“steps”"),
        ({"steps": ""}, "steps", "empty"),
        ({"steps": "10,000"}, "steps", "comma"),
        ({"steps": 2.5}, "steps", "whole"),
        ({"steps": True}, "steps", "not a number"),
        ({"steps": 10**10 + 1}, "steps", "at most 10,000,000,000"),
        ({"steps": 10**400}, "steps", "too large"),
        ({"seed": 2**53}, "seed", "at most"),
        ({"version": 2}, "version", "format version 1"),
        ({"start": [0.5, 0.4]}, "start", "sum to 0.9"),
        ({"start": [1]}, "start", "needs 2 shares"),
        ({"start": [-1, 2]}, "start.0", "at least 0"),
        ({"start_weight": float("nan")}, "start_weight", "finite"),
        ({"start_weight": 1, "memory": {"kind": "window", "size": 3}}, "start_weight", "fades"),
        ({"memory": {"kind": "windows"}}, "memory.kind", "“window”"),
        ({"memory": {"kind": "weighted", "weights": "x"}}, "memory.weights", "Unknown name"),
        ({"memory": {"kind": "discounted", "rate": 0}}, "memory.rate", "above 0"),
        ({"title": "a\x1b[2J"}, "title", "control character"),
        (game(payoffs=["x1", "2*(x"]), "game.payoffs.1", "bracket"),
        (game(payoffs=["1"]), "game", "two arms"),
        (game(payoffs=["1"] * 257), "game.payoffs", "at most 256"),
        (game(payoffs=["x", "x", "x"]), "game.payoffs.0", "x0, x1, x2"),
        (game(payoffs=["log(x0)", "1"]), "game.payoffs.0", "not finite at x0 = 0"),
        (game(payoffs=["1", "9^9^9^9"]), "game.payoffs.1", "not finite"),
        (game(arms=["A", "A"]), "game.arms.1", "Two arms"),
        (game(params={"a": 1, "e": 2}), "game.params.e", "cannot be named"),
        (game(params={"a": {"value": 1, "mini": 0}}), "game.params.a.mini", "“min”"),
        ({"game": {"kind": "matrix", "matrix": [[1, 2], [3]]}}, "game.matrix.1", "square"),
        ({"game": {"kind": "matrix", "matrix": [[1, "x0"], [3, 4]]}}, "game.matrix.0.1", "Unknown name"),
        ({"game": {"kind": "potential", "phi": "x1"}}, "game.size", "number of arms"),
        ({"game": {"kind": "potential", "phi": "sqrt(x1)", "size": 2}}, "game.phi", "not finite"),
        (
            {"game": {"kind": "congestion", "links": {"up": 1}, "routes": ["up", "op"]}},
            "game.routes.1",
            "“up”",
        ),
        ({"game": {"kind": "continuum", "value": "t", "kernel": "s"}}, "game.value", "Unknown name"),
        ({"game": {"kind": "continuum", "kernel": "1/(s - t)"}}, "game.kernel", "not finite"),
        (strategy("iid", mix=[0.3, 0.3]), "strategies.1.mix", "sum to 1"),
        (strategy("logit", bta=1), "strategies.1.bta", "“beta”"),
        (strategy("sequence", plays=[1, 2]), "strategies.1.plays", "no arm 2"),
        (strategy("score", scores=["f0", "f2"]), "strategies.1.scores.1", "Unknown name"),
        (
            strategy("score", scores=["1", "n"]) | game(params={"a": 1, "n": 2}),
            "strategies.1.scores.0",
            "variable",
        ),
        ({"strategies": [{"kind": "ucb"}] * 13}, "strategies", "at most 12"),
        ({"strategies": [{"kind": "ucb", "id": "u"}] * 2}, "strategies.1.id", "Two strategies"),
    ],
)
def test_bad_input_names_its_field_and_cause(changes, field, cause):
    with pytest.raises(InputError) as caught:
        load(**changes)
    assert caught.value.field == field
    assert cause in caught.value.cause


def test_numbers_are_changed_by_path():
    scenario = load(memory={"kind": "window", "size": 4}, **strategy("logit"))
    changes = {"a": 2.5, "memory.size": 7, "strategies.logit.beta": 0.5, "start.1": 0.8, "steps": 50}
    expected = numbers(scenario) | changes | {"start.0": 0.2}
    assert numbers(core.with_numbers(scenario, changes)) == pytest.approx(expected)
    with pytest.raises(InputError, match=r"strategies\.logit\.beta"):
        core.with_numbers(scenario, {"logit.beta": 1})
