"""Whether the rewards in a file can have come from the game that its choices are scored in.

A reward may be the payoff rounded, or the payoff plus noise. Either way the differences have mean 0, over
all the steps, over each arm's and over each player's. Each of those means gets a t-test.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
lazy from scipy.special import ndtri, stdtrit

from core.errors import quoted
from core.result import Floats, Integers
from core.scenario import Scenario

_FALSE_ALARM = 1e-4  # the chance of accusing a true file, for each kind of mean
_MOST_DECIMALS = 6  # finer rounding is covered by _SINGLE_PRECISION
_SINGLE_PRECISION = 1e-6  # of the rewards' size: covers numbers that were stored in 32 bits
_PROPORTIONAL = 0.9999  # the correlation from which the rewards are the payoffs in other units
_NOISIEST = 3  # times the largest payoff: the noise that is assumed where few steps show it
_ENOUGH_FOR_NOISE = 20  # steps from which the noise is measured too
_ENOUGH_FOR_A_LINE = 4  # different payoffs, before the rewards may be called proportional to them


class Recorded(NamedTuple):
    """One player's steps. `rewards` has NaN where the file has none."""

    name: str
    plays: Integers
    rewards: Floats
    payoffs: Floats


def mismatch(scenario: Scenario, players: Sequence[Recorded]) -> str:
    """Why the rewards cannot be this game's, or nothing if they can."""
    if not players:
        return ""
    who = np.repeat(np.arange(len(players)), [len(player.plays) for player in players])
    plays = np.concatenate([player.plays for player in players])
    rewards = np.concatenate([player.rewards for player in players])
    payoffs = np.concatenate([player.payoffs for player in players])
    known = ~np.isnan(rewards)
    who, plays, rewards, payoffs = who[known], plays[known], rewards[known], payoffs[known]
    if np.all(np.abs(rewards - payoffs) <= _rounding(rewards)):
        return ""
    groupings = [
        (np.zeros_like(who), ["They"]),
        (plays, [f"On {quoted(arm)} they" for arm in scenario.game.arm_names]),
        (who, [f"For {quoted(player.name)} they" for player in players]),
    ]
    for groups, subjects in groupings:
        if np.any(biased := _biased(groups, rewards, payoffs)):
            group = int(np.argmax(biased))
            got, due = (float(np.mean(values[groups == group])) for values in (rewards, payoffs))
            means = f"{subjects[group]} average {got:.4g}, where it pays {due:.4g} for the same choices."
            return f"The recorded rewards cannot be from this game. {means} {_advice(rewards, payoffs)}"
    return ""


def _are_wins_and_losses(rewards: Floats) -> bool:
    return bool(np.all((rewards == 0) | (rewards == 1)))


def _rounding(rewards: Floats) -> float:
    """How far the rounding of its last digit can have moved a reward."""
    error = _SINGLE_PRECISION * float(np.abs(rewards).max(initial=0))
    if _are_wins_and_losses(rewards):
        return error
    for decimals in range(_MOST_DECIMALS + 1):
        if np.all(np.round(rewards, decimals) == rewards):
            return error + 0.5 * 10.0**-decimals
    return error + 0.5 * 10.0**-_MOST_DECIMALS * min(1.0, error / _SINGLE_PRECISION)


def _biased(groups: Integers, rewards: Floats, payoffs: Floats) -> np.ndarray:
    """For each group, whether its rewards miss its payoffs by more than noise and rounding can explain."""
    counts, errors = np.maximum(np.bincount(groups), 1), rewards - payoffs
    means = np.bincount(groups, errors) / counts
    tail = _FALSE_ALARM / (2 * len(counts))
    if _are_wins_and_losses(rewards):
        reach = np.sqrt(-np.log(tail) / 2)  # Hoeffding's bound, which holds for any chances of winning
    else:
        freedom = np.maximum(counts - 1, 1)
        spread = np.sqrt(np.bincount(groups, (errors - means[groups]) ** 2) / freedom)
        # A few steps say little of the noise's size, and a t-test would then allow anything. So the noise
        # is taken to be at most a few times the payoffs, unless there are steps enough to show it larger.
        shown = float(np.std(errors)) if len(errors) >= _ENOUGH_FOR_NOISE else 0.0
        largest = -ndtri(tail) * max(_NOISIEST * float(np.abs(payoffs).max()), shown)
        by_t = -stdtrit(freedom, tail) * np.maximum(spread, np.std(errors))
        reach = np.where(counts > 1, np.minimum(by_t, largest), largest)
    return np.abs(means) > reach / np.sqrt(counts) + _rounding(rewards)


def _advice(rewards: Floats, payoffs: Floats) -> str:
    varied = len(np.unique(payoffs.astype(np.float32))) >= _ENOUGH_FOR_A_LINE and np.ptp(rewards) > 0
    if varied and np.corrcoef(payoffs, rewards)[0, 1] > _PROPORTIONAL:
        slope, offset = np.polyfit(payoffs, rewards, 1)
        shift = f" {'+' if offset > 0 else '−'} {abs(offset):.3g}" if abs(offset) > _rounding(rewards) else ""
        return f"They fit {slope:.3g} × payoff{shift}, so the units may be all that differs."
    return "Check the game, its start and memory, and which label is which arm."
