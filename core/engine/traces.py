"""One path with every step kept."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from core.engine.batch import Batch
from core.engine.player import Player
from core.engine.schedules import Repeat
from core.engine.weights import weights_of
from core.errors import InputError
from core.game import build_game
from core.result import Floats, Trace
from core.scenario import Scenario
from core.scenario.strategies import Sequence, Strategy

if TYPE_CHECKING:
    from core.analysis.report import Analysis

LARGEST_TRACE = 50_000_000  # steps × (arms + 3): 400 MB


def trace(
    scenario: Scenario, strategy: Strategy, analysis: Analysis | None = None, steps: int | None = None
) -> Trace:
    """The first `steps` of replica 0 of `strategy`, exactly as `simulate` plays it."""

    def optimal() -> Floats:
        from core.analysis import analyze

        return (analysis or analyze(scenario)).maximizers[0]

    steps = scenario.steps if steps is None else steps
    if steps > scenario.steps:
        scenario = scenario.replace(steps=steps)
    player = Player(scenario, strategy, optimal, build_game(scenario.game))
    player.replicas = 1
    return _trace(Batch([player]), steps)


def trace_plays(scenario: Scenario, plays: ArrayLike) -> Trace:
    """The path of the given arms, in the game and memory of `scenario`."""
    plays, arms = np.asarray(plays), scenario.game.arm_count
    if plays.ndim != 1 or (
        plays.size and (plays.dtype.kind not in "iu" or not 0 <= plays.min() <= plays.max() < arms)
    ):
        raise InputError("plays", f"The plays must be a list of arm numbers from 0 to {arms - 1}.")
    batch = Batch([_replayer(scenario)])
    batch.course = batch.course._replace(schedule=Repeat(plays.astype(np.uint8).tobytes()))
    return _trace(batch, len(plays))


@lru_cache(maxsize=8)
def _replayer(scenario: Scenario) -> Player:
    strategy = Sequence(plays=(0,), name="the given plays")
    return Player(scenario, strategy, lambda: np.empty(0), build_game(scenario.game))


def _trace(batch: Batch, steps: int) -> Trace:
    arms = batch.layout.arms
    if not 0 <= steps <= (most := LARGEST_TRACE // (arms + 3)):
        raise InputError("steps", f"With {arms} arms, a path can be kept in full for up to {most:,} steps.")
    batch.course = batch.course._replace(steps=steps)
    for task in batch.tasks(np.arange(steps + 1), 1):
        task()
    batch.check()
    records, formula = batch.records[..., 0], batch.course.weights
    average, plays, rewards = records[1:, arms:].T
    weights = weights_of(formula, 0, steps) if formula else np.ones(steps)
    return Trace(plays.astype(np.int64), rewards, weights, records[:, :arms], average)
