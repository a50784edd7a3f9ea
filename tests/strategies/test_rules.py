"""Typed rules: what their formulas mean, and how their faults are named."""

import numpy as np
import pytest

from core import engine, limits
from core.errors import InputError
from tests.engine.cases import BEACH, CURVED, LINEAR, formulas, scenario, simulate, trace


def rule(**keys):
    return {"kind": "rule", **keys}


def state_after(steps, game=LINEAR, **keys):
    run = simulate(scenario(game, rule(**keys), steps=steps, replicas=5))["rule"]
    return {name: values[-1].tolist() for name, values in run.state.items()}


def test_updates_happen_all_at_once():
    state = state_after(3, state={"a": "arm", "b": 7}, update={"a": "b", "b": "a"}, score="0")
    assert state == {"a": [7, 7], "b": [0, 1]}


@pytest.mark.parametrize(("game", "arms"), [(CURVED, 3), (BEACH | {"cells": 20}, 20)])
def test_each_name_means_what_it_says(game, arms):
    updates = {
        "seen": "share",
        "own": "own + chosen*(share + arm + r)",
        "spread": "max(share) - min(share) + sum(1) - arms",
        "last": "if(chosen > 0, n, last)",
        "odds": "chance",
        "taken": "taken + chosen*chance",
    }
    keys = {
        "state": dict.fromkeys(updates, 0),
        "update": updates,
        "score": "arm + 1",
        "choice": "proportional",
    }
    state, path = state_after(60, game, **keys), trace(scenario(game, rule(**keys), steps=60))
    chosen, before = np.eye(arms)[path.plays], path.shares[:-1]
    chances = np.arange(1, arms + 1) / (arms * (arms + 1) / 2)
    expected = {
        "seen": before[-1],
        "own": (chosen * (before + np.arange(arms) + path.rewards[:, None])).sum(axis=0),
        "spread": np.full(arms, np.ptp(before[-1])),
        "last": (chosen * np.arange(1, 61)[:, None]).max(axis=0),
        "odds": chances,
        "taken": chosen.sum(axis=0) * chances,
    }
    for name, values in expected.items():
        np.testing.assert_allclose(state[name], values, atol=1e-13, err_msg=name)


def test_a_mean_may_divide_by_the_plays_of_an_untried_arm():
    update = {"N": "N + chosen", "m": "m + chosen*(r - m)/(N + chosen)"}
    assert state_after(5, formulas("1", "2"), state={"N": 0, "m": 0}, update=update, score="m")["m"] == [0, 2]


def test_names_may_be_defined_in_any_order():
    keys = {"define": {"a": "b + c", "b": "2*c", "c": "arm"}, "state": {"s": "a"}, "update": {"s": "s + b"}}
    assert state_after(2, score="a", **keys) == {"s": [0, 7]}


def test_a_score_may_be_a_bare_name():
    assert trace(scenario(LINEAR, rule(score="share"), start=[0.6, 0.4], steps=3)).plays.tolist() == [0, 0, 0]


def test_a_long_sum_does_not_drift():
    assert state_after(10**6, state={"s": 0}, update={"s": "s + 0.1"}, score="0")["s"] == [100_000] * 2


@pytest.mark.parametrize("update", ["Q/2", "0.5*Q*(1 + 0*r)", "Q - Q/2", "(2 - 1.5*(1 + 0*Q))*Q"])
def test_state_that_decays_skips_the_subnormal_numbers(update):
    assert state_after(1040, state={"Q": 1}, update={"Q": update}, score="0")["Q"] == [0, 0]


def test_a_state_of_zero_has_no_sign():
    state = state_after(5, state={"w": 0}, update={"w": "(1 - chosen)*(w - 1)"}, score="arm")
    assert repr(state["w"]) == "[-5.0, 0.0]"


def test_only_a_rule_that_meets_chance_gets_replicas():
    noisy = {"kind": "gaussian", "sd": 1}
    reads = rule(state={"Q": 0}, update={"Q": "r"}, score="Q")
    cases = [(reads, {"kind": "none"}, 1), (reads, noisy, 5), (rule(score="-share"), noisy, 1)]
    for strategy, noise, replicas in [*cases, (rule(score="normal"), {"kind": "none"}, 5)]:
        assert (
            simulate(scenario(LINEAR, strategy, steps=9, replicas=5, noise=noise))["rule"].replicas
            == replicas
        )


@pytest.mark.parametrize(
    ("keys", "field", "words"),
    [
        (
            {"score": "Q", "state": {"Q": 2}, "update": {"Q": "Q^2"}},
            "update.Q",
            "“Q^2” leaves Q not finite for arm 1 at step 10 ",
        ),
        (
            {"score": "-arm", "state": {"Q": 0}, "update": {"Q": "Q + chosen/(4 - n)"}},
            "update.Q",
            "arm 0 at step 4 ",
        ),
        ({"score": "sqrt(arm + 3 - n)"}, "score", "is undefined for arm 0 at step 4 "),
        ({"score": "1/(n - 3)", "beta": 1}, "score", "infinite for arm 0 at step 3 "),
        (
            {"score": "5 - arm*n", "choice": "proportional"},
            "score",
            "negative or not finite for arm 1 at step 6 ",
        ),
        ({"score": "2 - n", "choice": "proportional"}, "score", "adds up to 0 or overflows at step 2 "),
        ({"score": "Q", "state": {"Q": "1/arm"}}, "state.Q", "not finite for arm 0"),
        ({"score": "r"}, "score", "before the choice"),
        ({"score": "g", "define": {"g": "2*chosen"}}, "score", "cannot use “chosen”"),
        ({"score": "a", "define": {"a": "b", "b": "a + 1"}}, "define.a", "in terms of itself"),
        ({"score": "Q", "state": {"Q": "n"}}, "state.Q", "starting value"),
        ({"score": "Q", "state": {"Q": 0}, "update": {"q": "r"}}, "update.q", "Did you mean Q"),
        ({"score": "1", "state": {"r": 0}}, "state.r", "already means"),
        ({"score": "1", "params": {"a": 1}, "state": {"a": 0}}, "state.a", "already means"),
        ({"score": "1", "params": {"sum": 1}}, "params.sum", "cannot be a name"),
        ({"score": "alpa", "params": {"alpha": 1}}, "score", "Did you mean alpha"),
        ({"score": "1", "choice": "proportional", "beta": 2}, "beta", "no β"),
        ({"state": {"Q": 0}}, "score", "missing"),
        ({"score": "1", "state": {f"s{k}": 0 for k in range(limits.RULE_STATE + 1)}}, "state", "at most 16"),
    ],
)
def test_a_fault_names_its_formula(keys, field, words):
    with pytest.raises(InputError) as error:
        simulate(scenario(LINEAR, "greedy", rule(**keys), steps=50, replicas=20))
    assert error.value.field == f"strategies.1.{field}" and words in error.value.cause


@pytest.mark.parametrize("rate", [1.5, "3/2", "2/n", "-1/n", "1/x"])
def test_a_rate_outside_0_and_1_is_refused(rate):
    with pytest.raises(InputError) as error:
        scenario(LINEAR, {"kind": "reward_inaction", "rate": rate})
    assert error.value.field == "strategies.0.rate"


def test_a_rules_size_is_bounded_and_counts_as_work():
    long = rule(score=" + ".join(f"sin({k}*share)" for k in range(2, 100)))
    with pytest.raises(InputError, match="Use shorter formulas"):
        scenario(BEACH | {"cells": 256}, long)
    assert engine.work(scenario(BEACH, long)) > 20 * engine.work(scenario(BEACH, rule(score="share")))
    names = [f"s{k}" for k in range(16)]
    wide, narrow = (
        scenario(BEACH, rule(state=dict.fromkeys(some, "arm"), score="0")) for some in (names, [])
    )
    assert engine.state_bytes(wide) > engine.state_bytes(narrow) + 8 * 16 * 9
