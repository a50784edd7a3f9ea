"""The flow from a scenario's start, on the clock of its steps, with the band that the runs should fill."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
lazy from scipy.integrate import cumulative_trapezoid

from core.engine import ChoiceLaw
from core.engine.weights import weights_of
from core.flow.paths import paths
from core.flow.report import StrategyFlow
from core.game import build_game
from core.game.model import evaluator
from core.result import BAND, Floats, Integers
from core.scenario import Scenario

_EXACTLY_SUMMED = 10_000  # weights; the rest of their sum is an integral
_FEWEST_PLAYS = 30  # for a sum of plays to look normal
_CLOSE = 0.02  # to the rest point, in every share, for its linearisation to hold


@dataclass(frozen=True, eq=False)
class MeanPath:
    """`shares` (T, arms) and `average` (T,) at the steps asked for.

    Each spread is half the width of the 10–90% band, and NaN where no central limit theorem gives one.
    """

    shares: Floats
    average: Floats
    share_spread: Floats
    average_spread: Floats


def mean_path(law: ChoiceLaw, flow: StrategyFlow, scenario: Scenario, steps: Integers) -> MeanPath:
    start, totals = np.array([scenario.start_mix]), _total_weights(scenario, steps)
    sums = scenario.start_weight + totals
    if scenario.start_weight:
        origin, first_sum = start, scenario.start_weight
    else:  # the first play that counts replaces the start, on average by the chances there
        origin, first_sum = law.chances(start), totals[totals > 0].min(initial=np.inf)
    shares = paths(law, flow.rest_points, origin, np.log(np.maximum(sums / first_sum, 1)))[:, 0]

    # The plays between two records are what moved the shares, and each is paid before its own move.
    before = np.vstack([start, shares[:-1]])
    plays = np.diff(sums[:, None] * shares, axis=0, prepend=scenario.start_weight * start)
    halfway = (1 - 1 / np.diff(steps, prepend=0)[:, None]) / 2
    payoffs = build_game(scenario.game).payoffs(before + halfway * (shares - before))
    average = np.cumsum((plays * payoffs).sum(axis=1)) / np.where(totals > 0, totals, np.nan)
    return MeanPath(shares, average, *_spreads(flow, shares, steps, sums))


def _spreads(flow: StrategyFlow, shares: Floats, steps: Integers, sums: Floats) -> tuple[Floats, Floats]:
    for rest in flow.rest_points:
        is_close = np.abs(shares - rest.point).max(axis=1) < _CLOSE
        if rest.covariance is not None and is_close[-1]:
            # A heavy start damps the shares, which the limit holds only once the plays outweigh it.
            holds = is_close & (steps >= _FEWEST_PLAYS) & (steps >= 0.9 * sums)
            width = np.where(holds, NormalDist().inv_cdf(BAND[1]) / np.sqrt(steps), np.nan)
            of_average = np.sqrt(rest.average_variance or np.nan)
            return np.outer(width, np.sqrt(rest.covariance.diagonal().clip(min=0))), width * of_average
    return np.full(shares.shape, np.nan), np.full(len(steps), np.nan)


def _total_weights(scenario: Scenario, steps: Integers) -> Floats:
    """Wₙ at `steps`."""
    if scenario.memory.kind != "weighted":
        return steps.astype(float)
    summed = min(int(steps[-1]), _EXACTLY_SUMMED)
    totals = np.cumsum(weights_of(scenario.memory.tree, 0, summed))
    later = np.geomspace(summed, steps[-1], _EXACTLY_SUMMED)
    weights = evaluator((scenario.memory.tree,)).stacked({"n": later + 0.5}, later.shape)[:, 0]
    integrals = totals[-1] + cumulative_trapezoid(weights, later, initial=0)
    return np.where(steps <= summed, totals[steps.clip(max=summed) - 1], np.interp(steps, later, integrals))
