"""What a simulation gives: curves at the recorded steps, and where each replica ended."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.display import Tabular
lazy from core.scenario import Scenario

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

SINGLE_RUNS = 6  # the most replicas whose own curves are kept
BAND = (0.1, 0.9)


def with_id(strategies: Sequence[Any], wanted: str) -> Any:
    by_id = {strategy.id: strategy for strategy in strategies}
    if wanted not in by_id:
        raise KeyError(f"No strategy has the id {wanted!r}. The ids are {', '.join(by_id)}.")
    return by_id[wanted]


@dataclass(frozen=True, eq=False)
class Series:
    """One quantity at the T recorded steps. For shares, every array has a last axis of arms.

    `mean`, `median`, `low` (10%) and `high` (90%) are over the replicas, with shape (T,). `runs` holds the
    first k ≤ `SINGLE_RUNS` replicas, with shape (k, T); `run_min` and `run_max` are their extremes over the
    steps since the previous record, so that an oscillation cannot hide between two records.
    """

    mean: Floats
    median: Floats
    low: Floats
    high: Floats
    runs: Floats
    run_min: Floats
    run_max: Floats

    def __repr__(self) -> str:
        return f"<Series of shape {self.mean.shape}: mean, median, low, high, runs, run_min, run_max>"

    def below(self, level: float) -> Series:
        """`level` minus this quantity."""
        mirrored = (self.mean, self.median, self.high, self.low, self.runs, self.run_max, self.run_min)
        return Series(*(level - values for values in mirrored))


@dataclass(frozen=True, eq=False)
class StrategyResult:
    """One strategy's run. `replicas` is 1 if it is deterministic.

    `gap` is Q* − `average`, and signed. Both are NaN for as long as every weight has been zero.
    `final_shares` and `final_played` have shape (replicas, arms); `final_average` and `final_received`
    (replicas,). For a learner, `state` holds each of its variables along the first replica, `belief` its
    estimate of the payoffs if it has one, and `payoffs` the true ones: all with shape (T, arms).
    """

    id: str
    name: str
    kind: str
    replicas: int
    shares: Series
    average: Series
    gap: Series
    final_shares: Floats
    final_average: Floats
    final_played: Floats = field(default_factory=lambda: np.full((1, 1), np.nan))
    final_received: Floats = field(default_factory=lambda: np.full(1, np.nan))
    state: dict[str, Floats] = field(default_factory=dict)
    belief: Floats | None = None
    payoffs: Floats | None = None

    @property
    def played(self) -> Floats:
        """The plain share of all plays on each arm. Under short or weighted memory, that is not x̄."""
        return self.final_played.mean(axis=0)

    @property
    def received(self) -> float:
        """The plain mean of the rewards, noise included."""
        return float(self.final_received.mean())

    def __repr__(self) -> str:
        means = f"average {self.average.mean[-1]:.6g}, gap {self.gap.mean[-1]:.6g}"
        shares = np.array2string(self.shares.mean[-1], precision=4, suppress_small=True, threshold=8)
        return f"<StrategyResult {self.id!r}: {means}, shares {shares}>"


@dataclass(frozen=True, eq=False)
class Result(Tabular):
    """A scenario's run, recorded at `steps` (T,). If it is not `finished`, it ends at the step reached."""

    scenario: Scenario
    q_star: float
    steps: Integers
    strategies: tuple[StrategyResult, ...]
    finished: bool

    def __getitem__(self, strategy_id: str) -> StrategyResult:
        return with_id(self.strategies, strategy_id)

    def __repr__(self) -> str:
        lines = "".join(f"\n  {strategy!r}" for strategy in self.strategies)
        return f"<Result after {self.steps[-1]:,} steps, q_star {self.q_star:.6g}:{lines}>"


@dataclass(frozen=True, eq=False)
class Trace:
    """One path in full: `shares` (n + 1, arms) from x̄₀, and the rest with shape (n,).

    `rewards` are what the player saw, and `payoffs` the same without noise, of which `average` is Aₙ.
    """

    plays: Integers
    rewards: Floats
    weights: Floats
    shares: Floats
    average: Floats
    payoffs: Floats

    def __repr__(self) -> str:
        return f"<Trace of {len(self.plays):,} steps: plays, rewards, payoffs, weights, shares, average>"
