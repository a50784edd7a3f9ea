"""A program's own loop takes shortcuts. None of them may change a play."""

from math import log

import numpy as np
import pytest

from core.engine import batch
from core.engine.estimates import stand_ins
from core.engine.kernel import compiled
from core.engine.running import run
from tests.engine.cases import (
    BEACH,
    CURVED,
    LINEAR,
    MEMORIES,
    assert_identical,
    every_strategy,
    formulas,
    scenario,
    simulate,
)
from tests.strategies import plain

FULL, WEIGHTED, WINDOW, DISCOUNTED = MEMORIES
GAUSSIAN = {"kind": "gaussian", "sd": 0.3}


@pytest.fixture
def specialise(monkeypatch):
    """Call this, and every run waits for its own loop."""
    ask = compiled.specialised

    def wait_for_loop(*program):
        for _ in range(3):  # the compiler may first be busy with another test's loop
            loop = ask(*program)
            compiled.wait()
        assert loop
        return loop

    def change_over():
        monkeypatch.setattr(batch, "is_worth_compiling", lambda *_: True)
        monkeypatch.setattr(compiled, "specialised", wait_for_loop)

    monkeypatch.setattr(batch, "is_worth_compiling", lambda *_: False)
    return change_over


@pytest.mark.parametrize("index", range(12))
def test_each_strategy_gives_the_same_bits(index, specialise):
    game, arms = (LINEAR, 2) if index % 3 == 0 else (CURVED, 3)
    case = scenario(game, every_strategy(arms)[index], steps=900, replicas=9, memory=MEMORIES[index % 4])
    expected = simulate(case)
    specialise()
    assert_identical(expected, simulate(case))


@pytest.mark.parametrize(
    ("game", "strategy", "memory", "replicas"),
    [
        (CURVED, "q_learning", FULL, 1),
        (CURVED, "thompson", WEIGHTED, 2),
        (LINEAR, "exp3", WINDOW, 40),
        (CURVED, "iid", DISCOUNTED, 1),
        (BEACH | {"cells": 6}, "greedy", WEIGHTED, 1),
        (BEACH | {"cells": 6}, "logit", FULL, 40),
        (BEACH, "logit", WINDOW, 40),
        (BEACH | {"cells": 18}, "q_learning", DISCOUNTED, 1),
        (BEACH | {"cells": 60}, "iid", WINDOW, 40),
        (BEACH | {"cells": 60}, "logit", WEIGHTED, 40),
    ],
)
def test_lone_paths_learners_and_many_arms_give_the_same_bits(game, strategy, memory, replicas, specialise):
    case = scenario(game, strategy, steps=600, replicas=replicas, memory=memory, noise=GAUSSIAN)
    expected = simulate(case)
    specialise()
    assert_identical(expected, simulate(case))


@pytest.mark.parametrize("strategy", ["iid", "logit"])
@pytest.mark.parametrize("arms", [2, 3, 4])
def test_draws_made_ahead_are_those_of_their_own_steps(arms, strategy, specialise):
    """Wherever a block ends, a record falls or the run is paused."""
    game = formulas(*(f"1 - x{arm}^2 + x0/{arm + 1}" for arm in range(arms)))
    case = scenario(game, strategy, steps=1600, replicas=40, memory=MEMORIES[arms % 2])
    expected = simulate(case).strategies[0]
    specialise()
    lanes = batch.Batch(stand_ins(case))
    for marks in ([0], [1], [3], [4, 5, 515], [1027], [1028, 1540, 1541, 1600]):
        run([lanes], np.array(marks), threads=2)
    np.testing.assert_array_equal(lanes.final_values()[:, :arms], expected.final_shares)
    np.testing.assert_array_equal(lanes.final_values()[:, arms], expected.final_average)


def test_short_runs_get_a_loop_once_they_add_up(monkeypatch):
    asked = []
    monkeypatch.setattr(compiled, "specialised", lambda *program: asked.append(program))
    game = LINEAR | {"payoffs": ["a*x1 + 0.123", "b*x0"]}  # in no other test
    for a in range(1, 41):
        simulate(scenario(game | {"params": {"a": a, "b": 3}}, "logit", steps=30_000, replicas=64))
        assert not asked or a > 10
    assert asked


FAR_APART = formulas("-40 - x0", "2 - x1^2", "1.9 - x2^2")
OUT_OF_REACH = formulas("-1e30", "2 - x1^2", "1.9 - x2^2")
HUGE = formulas("1e90*x1", "3e90*x0")


@pytest.mark.parametrize("replicas", [1, 32])
@pytest.mark.parametrize(
    ("game", "memory"), [(FAR_APART, FULL), (FAR_APART, WINDOW), (OUT_OF_REACH, FULL), (HUGE, FULL)]
)
def test_softmax_gives_the_same_bits_at_any_sharpness(game, memory, replicas, specialise):
    strategies = [{"kind": "logit", "beta": beta} for beta in (0, 1e-90, 0.3, 2, 50, 1e4, 1e12)]
    case = scenario(game, *strategies, steps=5000, replicas=replicas, memory=memory)
    expected = simulate(case)
    specialise()
    assert_identical(expected, simulate(case))


def key_that_draws(uniform, step):
    """The key whose draw at `step` is `uniform`, by undoing the hash."""
    bits = int(uniform * 2**52) << 12
    bits = bits * pow(0x94D049BB133111EB, -1, 2**64) & plain.MASK
    bits = (bits ^ bits >> 27 ^ bits >> 54) * pow(0xBF58476D1CE4E5B9, -1, 2**64) & plain.MASK
    return bits ^ plain.shared_bits(step, 0)


def plays_at(step, case, draws):
    """The arm played by lanes whose draws at `step` are `draws`."""
    lanes = batch.Batch(stand_ins(case))
    lanes.keys[: len(draws)] = np.array([key_that_draws(draw, step) for draw in draws], np.uint64).view(
        np.int64
    )
    for task in lanes.tasks(np.array([step - 1, step]), 1):
        task()
    before, after = lanes.records[:, :-1, : len(draws)]
    return (step * after - (step - 1) * before).argmax(axis=0).tolist()


@pytest.mark.parametrize("is_specialised", [False, True])
@pytest.mark.parametrize("replicas", [2, 20])
@pytest.mark.parametrize("kind", ["iid", "logit", "rule"])
@pytest.mark.parametrize(
    "chances", [(1e-12, 1 - 1e-12), (0.3, 1e-12, 0.7 - 1e-12), (0.6, 0.4 - 1e-12, 1e-12)]
)
def test_a_rare_choice_keeps_its_chance(chances, kind, replicas, is_specialised, specialise):
    """A draw 10⁻¹³ to either side of an edge falls on that side."""
    scores = [repr(log(chance)) for chance in chances]
    fixed = " + ".join(f"({score})*max(0, 1 - abs(arm - {arm}))" for arm, score in enumerate(scores))
    strategy = {
        "iid": {"kind": "iid", "mix": chances},
        "logit": {"kind": "logit", "beta": 1},
        "rule": {"kind": "rule", "state": {"Q": fixed}, "score": "Q", "beta": 1},
    }[kind]
    case = scenario(formulas(*scores), strategy, replicas=replicas)
    if is_specialised:
        specialise()
    for arm, edge in enumerate(np.cumsum(chances)[:-1]):
        assert plays_at(5, case, [edge - 1e-13, edge + 1e-13]) == [arm, arm + 1]
