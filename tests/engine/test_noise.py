"""Noise changes what a player sees, and nothing else."""

import copy
import pickle

import numpy as np
import pytest
from scipy import stats

from core import engine, tables
from core.engine import Stepper, trace_plays
from core.errors import InputError
from tests.engine.cases import (
    BEACH,
    CURVED,
    LINEAR,
    MEMORIES,
    assert_identical,
    every_strategy,
    formulas,
    known,
    scenario,
    simulate,
    trace,
)

GAUSSIAN, BERNOULLI = {"kind": "gaussian", "sd": 0.5}, {"kind": "bernoulli"}


def test_gaussian_noise_is_normal_and_apart_from_the_choice():
    path = trace(scenario(LINEAR, "iid", steps=200_000, noise=GAUSSIAN))
    noise = (path.rewards - path.payoffs) / 0.5
    assert stats.kstest(noise, "norm").pvalue > 0.001 and stats.normaltest(noise).pvalue > 0.001
    for other in (path.plays, np.roll(path.plays, 1), np.roll(noise, 1), np.roll(noise, 1) ** 2):
        assert abs(np.corrcoef(noise, other)[0, 1]) < 4 / np.sqrt(len(noise))


def test_bernoulli_rewards_come_with_the_payoff_as_their_chance():
    path = trace(scenario(formulas("0", "0.3", "1"), "iid", steps=60_000, noise=BERNOULLI))
    assert set(path.rewards) == {0, 1}
    assert [path.rewards[path.plays == arm].mean() for arm in range(3)] == [
        0,
        pytest.approx(0.3, abs=0.013),
        1,
    ]


def test_bernoulli_noise_needs_chances(monkeypatch):
    with pytest.raises(InputError, match="from 0 to 1") as error:
        simulate(scenario(LINEAR, noise=BERNOULLI))
    assert error.value.field == "noise.kind"
    monkeypatch.setattr("core.engine.player.check_chances", lambda *_: None)
    with pytest.raises(InputError, match="arm 1 at step 1 "):
        simulate(scenario(LINEAR, noise=BERNOULLI))


def test_strategies_that_know_the_payoffs_are_untouched():
    case = scenario(CURVED, *every_strategy(3), steps=300, replicas=5)
    case = case.replace(strategies=[each for each in case.strategies if each.knows != "rewards"])
    assert_identical(simulate(case), simulate(case.replace(noise=GAUSSIAN)), rewards=False)


@pytest.mark.parametrize("noise", [{"kind": "none"}, GAUSSIAN], ids=["none", "gaussian"])
@pytest.mark.parametrize("memory", MEMORIES)
def test_played_and_received_are_plain_means(memory, noise):
    case = scenario(CURVED, "logit", steps=700, replicas=9, memory=memory, noise=noise)
    result, paths = simulate(case), [engine.trace(case, "logit", replica=k) for k in range(9)]
    played = [np.bincount(path.plays, minlength=3) / 700 for path in paths]
    np.testing.assert_array_equal(result["logit"].final_played, played)
    np.testing.assert_allclose(result["logit"].final_received, [path.rewards.mean() for path in paths])
    (row,), finals = tables.summary(result), tables.finals(result)
    assert row["played"] == pytest.approx(np.mean(played, axis=0))
    assert row["received"] == pytest.approx(np.mean([path.rewards for path in paths]))
    last = dict(zip(finals.header, list(finals.rows)[-1], strict=True))
    assert (last["played2"], last["received"]) == (played[-1][2], pytest.approx(paths[-1].rewards.mean()))


@pytest.mark.parametrize("memory", MEMORIES)
@pytest.mark.parametrize("game", [CURVED, BEACH])
def test_one_step_at_a_time_gives_the_bits_of_the_whole_path(game, memory):
    case, plays = scenario(game, memory=memory, noise=GAUSSIAN, steps=5), [0, 2, 2, 1] * 5
    path, saved = trace_plays(case, plays, "ada"), None
    for step, arm in enumerate(plays):
        stepper = Stepper(case, "ada", saved)
        assert (stepper.step, stepper.shares.tolist()) == (step, path.shares[step].tolist())
        assert stepper.play(arm) == (path.payoffs[step], path.rewards[step])
        assert stepper.average == path.average[step]
        saved = stepper.save()
    (at_once := Stepper(case, "ada")).play_all(plays)
    assert at_once.save() == saved
    assert not np.isin(trace_plays(case, plays, "bo").rewards, path.rewards).any()
    with pytest.raises(InputError, match="damaged"):
        Stepper(case, "ada", saved[:-1])


@pytest.mark.parametrize("memory", MEMORIES)
@pytest.mark.parametrize("game", [CURVED, BEACH | {"cells": 18}])
def test_single_plays_lists_and_copies_can_be_mixed(game, memory):
    case, plays = scenario(game, memory=memory, noise=GAUSSIAN), np.random.default_rng(0).integers(3, size=60)
    path, stepper, seen = trace_plays(case, plays), Stepper(case), []
    for first in range(0, len(plays), 6):
        twin = pickle.loads(pickle.dumps(stepper)) if first % 12 else copy.deepcopy(stepper)
        for step in range(first, first + 3):
            twin.play(0)
            seen.append((step, stepper.shares))
            assert stepper.play(plays[step]) == (path.payoffs[step], path.rewards[step])
        stepper.play_all(plays[first + 3 : first + 6])
        assert twin.step == first + 3
        assert twin.shares.tolist() == trace_plays(case, [*plays[:first], 0, 0, 0]).shares[-1].tolist()
    assert all(shares.tolist() == path.shares[step].tolist() for step, shares in seen)


def test_a_refused_play_leaves_the_game_as_it_was():
    stepper = Stepper(scenario(memory={"kind": "weighted", "weights": "1 - n"}))
    stepper.play(0)
    before = stepper.save()
    for arm in (2, 1):
        with pytest.raises(InputError):
            stepper.play(arm)
        assert stepper.save() == before


def test_chosen_steps_are_recorded():
    case = scenario(CURVED, "q_learning", steps=900, noise=GAUSSIAN)
    result = engine.simulate(case, known(case), record=[512, 3, 256, 3])
    assert result.steps.tolist() == [3, 256, 512, 900]
    np.testing.assert_array_equal(
        result["q_learning"].shares.runs[4], engine.trace(case, replica=4).shares[result.steps]
    )
    for wrong in ([0], [901], [1.5]):
        with pytest.raises(InputError, match="from 1 to 900"):
            engine.simulate(case, known(case), record=wrong)
