"""One path with every step kept: of a strategy, or of plays that are given."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import limits
from core.caches import cached
from core.engine import saved
from core.engine.batch import LONGEST_CHUNK, Batch
from core.engine.kernel.layout import Row
from core.engine.player import Player, stream_keys
from core.engine.weights import weights_of
from core.errors import InputError, quoted
from core.game import build_game
from core.result import Floats, Trace
from core.scenario import Scenario
from core.scenario.strategies import Sequence, Strategy
from core.strategies.schedules import Plays
lazy from core.analysis import analyze
lazy from core.analysis.report import Analysis

LARGEST_TRACE = 50_000_000  # steps × (arms + 3): about 400 MB


def trace(
    scenario: Scenario,
    strategy: Strategy | str | int | None = None,
    analysis: Analysis | None = None,
    steps: int | None = None,
    replica: int = 0,
) -> Trace:
    """The first `steps` of one replica of `strategy`, exactly as `simulate` plays it.

    The strategy may be given by its id or its place in the scenario, and is by default the first.
    """

    def optimal() -> Floats:
        return (analysis or analyze(scenario)).optimal_mix

    strategy = _chosen(scenario, strategy)
    steps = scenario.steps if steps is None else _whole("steps", steps, limits.STEPS)
    replica = _whole("replica", replica, limits.REPLICAS - 1)
    if steps > scenario.steps:
        scenario = scenario.replace(steps=steps)
    player = Player(scenario, strategy, optimal, build_game(scenario.game))
    player.replicas = 1
    key = stream_keys(scenario.seed, strategy.id, replica + 1)[replica]
    return _trace(Batch.of_one_path(player, key, steps), steps)


def trace_plays(scenario: Scenario, plays: ArrayLike, stream: str = "") -> Trace:
    """The path of the given arms. The noise depends on the scenario's seed, on `stream` and on the step."""
    plays = _arms(scenario, plays)
    return _trace(_given_plays(scenario, stream, len(plays)), len(plays), plays)


class Outcome(NamedTuple):
    payoff: float
    reward: float  # what the player sees


class Stepper:
    """A game played one step at a time, with the numbers of `trace_plays`. `saved` is from its `save`."""

    def __init__(self, scenario: Scenario, stream: str = "", saved: bytes | None = None) -> None:
        self.scenario, self._stream = scenario, stream
        self._restart(saved)

    @property
    def step(self) -> int:
        return self._batch.step

    @property
    def shares(self) -> Floats:
        return self._record()[:-1].copy()

    @property
    def average(self) -> float:
        """Aₙ, or NaN while every weight has been zero."""
        return float(self._record()[-1])

    def play(self, arm: int) -> Outcome:
        """If this raises `InputError`, the game stays where it was."""
        if not (type(arm) is int and 0 <= arm < self._batch.layout.arms):
            arm = int(_arms(self.scenario, [arm])[0])
        self._or_stay(self._play_one, arm)
        _, payoff, reward = self._batch.watched[-1].tolist()
        return Outcome(payoff, reward)

    def play_all(self, plays: ArrayLike) -> None:
        """If this raises `InputError`, the game stays where it was."""
        self._or_stay(self._play_many, _arms(self.scenario, plays))

    def save(self) -> bytes:
        return saved.pack_path(self._batch)

    def __reduce__(self) -> tuple:
        """A copy needs buffers of its own."""
        return Stepper, (self.scenario, self._stream, self.save())

    def _restart(self, data: bytes | None) -> None:
        self._batch, self._is_recorded = _given_plays(self.scenario, self._stream, 0), False
        self._stepping: Callable[[int], None] | None = None
        if data is not None:
            saved.unpack_path(data, self._batch)

    def _or_stay[T](self, play: Callable[[T], None], what: T) -> None:
        before = self.step, self._batch.stored.copy(), self._batch.history.copy()
        try:
            play(what)
        except InputError:
            self._restart(None)  # a batch whose weights were refused runs no further
            self._batch.step, self._batch.stored, self._batch.history = before
            raise

    def _play_one(self, arm: int) -> None:
        self._stepping = self._stepping or self._batch.stepping()
        self._stepping(arm)
        self._batch.check()
        self._is_recorded = True

    def _play_many(self, plays: Plays) -> None:
        for first in range(0, len(plays), LONGEST_CHUNK):
            self._advance(plays[first : first + LONGEST_CHUNK])

    def _advance(self, plays: Plays) -> None:
        _run(self._batch, np.array([self.step + len(plays)]), plays)
        self._is_recorded = True

    def _record(self) -> Floats:
        if not self._is_recorded:
            self._advance(np.empty(0, np.uint8))
        return self._batch.records[-1, :, 0]


def _chosen(scenario: Scenario, strategy: Strategy | str | int | None) -> Strategy:
    if isinstance(strategy, Strategy):
        strategy.check_against(scenario.game)
        return strategy
    for place, each in enumerate(scenario.strategies):
        if strategy is None or (
            isinstance(strategy, str | int | np.integer) and strategy in (place, each.id)
        ):
            return each
    ids = ", ".join(each.id for each in scenario.strategies)
    raise InputError("strategy", f"The scenario has no strategy {quoted(strategy)}. Its ids are {ids}.")


def _whole(field: str, value: object, most: int) -> int:
    if not (isinstance(value, int | float | np.number) and 0 <= value <= most and value == int(value)):
        raise InputError(field, f"This must be a whole number from 0 to {most:,}, not {quoted(value)}.")
    return int(value)


def _arms(scenario: Scenario, plays: ArrayLike) -> Plays:
    plays, arms = np.asarray(plays), scenario.game.arm_count
    if plays.ndim != 1 or (
        plays.size and (plays.dtype.kind not in "iu" or not 0 <= plays.min() <= plays.max() < arms)
    ):
        raise InputError("plays", f"The plays must be a list of arm numbers from 0 to {arms - 1}.")
    return plays.astype(np.uint8)


def _given_plays(scenario: Scenario, stream: str, steps: int) -> Batch:
    key = stream_keys(scenario.seed, f"given plays {stream}", 1)[0]
    return Batch.of_one_path(_replayer(scenario), key, steps)


@cached(megabytes=8)
def _replayer(scenario: Scenario) -> Player:
    strategy = Sequence(plays=(0,), name="the given plays")
    return Player(scenario, strategy, lambda: np.empty(0), build_game(scenario.game))


def _run(batch: Batch, marks: np.ndarray, plays: Plays | None) -> None:
    for task in batch.tasks(marks, 1, plays):
        task()
    batch.check()


def _trace(batch: Batch, steps: int, plays: Plays | None = None) -> Trace:
    arms = batch.layout.arms
    if steps > (most := LARGEST_TRACE // (arms + 3)):
        raise InputError("steps", f"With {arms} arms, a path can be kept in full for up to {most:,} steps.")
    _run(batch, np.arange(steps + 1), plays)
    records, watched, formula = batch.records[..., 0], batch.watched[1:], batch.batch_key.weights
    return Trace(
        plays=watched[:, 0].astype(np.int64),
        rewards=watched[:, Row.REWARD - Row.PLAY],
        weights=weights_of(formula, 0, steps) if formula else np.ones(steps),
        shares=records[:, :arms],
        average=records[1:, arms],
        payoffs=watched[:, Row.PAYOFF - Row.PLAY],
    )
