"""A scenario's run, which can be advanced a little at a time, saved and resumed."""

from collections.abc import Sequence
from math import inf
from time import perf_counter
from typing import Self

import numpy as np

from core import limits
from core.engine import saved
from core.engine.batch import Batch
from core.engine.beliefs import belief_of, state_of
from core.engine.cost import record_cost
from core.engine.player import Player, players_of
from core.engine.recording import Curves, checkpoints
from core.engine.running import available_threads, chunk_seconds, run
from core.errors import InputError
from core.result import Floats, Integers, Result, StrategyResult
from core.scenario import Scenario
lazy from core.analysis.report import Analysis

_RECORD_BYTES = 2**22  # of records not yet reduced over the replicas
_CLOCK_TICK = 1e-6  # seconds: a coarse clock may see no time pass
_FIRST_SPEED = 5e8  # estimated nanoseconds of work done in a second: a cautious guess, until it is measured


def _steps_to_record(record: Sequence[int] | Integers, scenario: Scenario) -> Integers:
    try:
        steps = np.ravel(record)
    except ValueError:  # lists of different lengths
        steps = np.array([np.nan])
    if (
        steps.dtype.kind not in "iuf"
        or not ((steps >= 1) & (steps <= scenario.steps) & (steps == steps.round())).all()
    ):
        raise InputError("record", f"The steps to record must be whole numbers from 1 to {scenario.steps:,}.")
    return np.union1d(steps.astype(np.int64), [scenario.steps])


def _check_memory(players: list[Player], records: int) -> None:
    size = 0
    for player in players:
        layout = player.program.layout
        record = Curves.count(player.replicas, layout.arms) * (layout.arms + 1) + layout.watched
        size += player.replicas * player.program.lane_bytes + 8 * records * record
    if size > limits.RUN_BYTES:
        sizes = (
            f"This run needs {size / 2**30:.1f} GB of memory, and the most is {limits.RUN_BYTES >> 30} GB."
        )
        raise InputError("replicas", f"{sizes} Use fewer replicas, strategies or recorded steps.")


class Simulation:
    """No number depends on `threads`, or on how the run is cut into calls of `advance`.

    `record` lists the steps to keep, in place of those that suit a plot. The last step is always kept.
    """

    def __init__(
        self,
        scenario: Scenario,
        analysis: Analysis,
        threads: int | None = None,
        record: Sequence[int] | Integers | None = None,
    ) -> None:
        self.scenario, self.step, self._optimal_status = scenario, 0, analysis.optimal_status
        self._q_star, self._threads = float(analysis.q_star), threads or available_threads()
        arms, players = scenario.game.arm_count, players_of(scenario, lambda: analysis.optimal_mix)
        self._checkpoints = (
            checkpoints(scenario.steps, arms) if record is None else _steps_to_record(record, scenario)
        )
        _check_memory(players, len(self._checkpoints))
        self._curves = [
            Curves(len(self._checkpoints), player.replicas, arms, player.program.layout.watched)
            for player in players
        ]
        self._batches = [Batch([p], curves.runs) for p, curves in zip(players, self._curves, strict=True)]
        self._finals: list[Floats] = []
        self._failure: BaseException | None = None

        self._step_cost = sum(batch.step_cost for batch in self._batches)
        self._record_cost = sum(record_cost(batch.program, batch.lanes) for batch in self._batches)
        self._most_records = 1 + _RECORD_BYTES // (8 * (arms + 3) * sum(b.lanes for b in self._batches))
        self._most_steps = min(batch.most_steps for batch in self._batches)
        self._speed = _FIRST_SPEED

    @property
    def finished(self) -> bool:
        return self.step == self.scenario.steps

    def advance(self, seconds: float = inf) -> None:
        """Run for about `seconds`, or to the end, and at least one step."""
        deadline = perf_counter() + seconds
        while not self.finished:
            began = perf_counter()
            marks, cost = self._next_marks(min(deadline - began, chunk_seconds(self._batches)) * self._speed)
            self._run(marks)
            self._speed = cost / max(perf_counter() - began, _CLOCK_TICK)
            if perf_counter() >= deadline - 0.05 * min(seconds, 1):  # too little is left for a chunk
                return

    def result(self) -> Result:
        """The run so far. It has at least one step."""
        if not self.step:
            self.advance(0)
        steps = self._steps()
        results = tuple(self._result_of(index, steps) for index in range(len(self._batches)))
        return Result(self.scenario, self._q_star, steps, results, self.finished)

    def _result_of(self, index: int, steps: Integers) -> StrategyResult:
        player, curves, ends = self._batches[index].players[0], self._curves[index], self._finals[index]
        strategy, arms = player.strategy, self.scenario.game.arm_count
        shares, average = curves.series(len(steps))
        is_learner = strategy.knows == "rewards"
        state = state_of(player, curves.watched[: len(steps)]) if is_learner else {}
        return StrategyResult(
            id=strategy.id,
            name=self.scenario.label_of(strategy, self._optimal_status),
            kind=strategy.kind,
            replicas=len(ends),
            shares=shares,
            average=average,
            gap=average.below(self._q_star),
            final_shares=ends[:, :arms],
            final_average=ends[:, arms],
            final_played=ends[:, arms + 1 : -1],
            final_received=ends[:, -1],
            state=state,
            belief=belief_of(player, state, steps, shares.runs[0]),
            payoffs=player.game.payoffs(shares.runs[0]) if is_learner else None,
        )

    def save(self) -> bytes:
        """The whole state, curves included, in at most `state_bytes(scenario)` bytes."""
        if self._failure:
            raise self._failure
        return saved.pack(self.step, self._batches, self._tables())

    @classmethod
    def resume(cls, scenario: Scenario, analysis: Analysis, data: bytes, threads: int | None = None) -> Self:
        """The simulation that saved `data`. Raises `InputError` for any other data."""
        self = cls(scenario, analysis, threads)
        self.step = saved.step_of(data, scenario.steps)
        saved.unpack(data, self.step, self._batches, self._tables())
        self._finals = self._move(np.array([self.step]))
        saved.check_finals(self.step, self._finals)
        return self

    def _next_marks(self, budget: float) -> tuple[Integers, float]:
        """The checkpoints that `budget` reaches, or else a step on the way to the next, and their cost."""
        ahead = self._checkpoints[np.searchsorted(self._checkpoints, self.step, "right") :][
            : self._most_records
        ]
        costs = (ahead - self.step) * self._step_cost + np.arange(1, len(ahead) + 1) * self._record_cost
        if count := np.count_nonzero((costs <= budget) & (ahead <= self.step + self._most_steps)):
            return ahead[:count], costs[count - 1]
        steps = max(1, min(int(budget / self._step_cost), self._most_steps, int(ahead[0]) - self.step))
        return np.array([self.step + steps]), steps * self._step_cost + self._record_cost

    def _run(self, marks: Integers) -> None:
        if self._failure:
            raise self._failure
        first = int(np.searchsorted(self._checkpoints, marks[0]))
        try:
            finals, pairs = self._move(marks), zip(self._curves, self._batches, strict=True)
            news = [curves.reduce(first, batch.records, batch.extremes) for curves, batch in pairs]
        except BaseException as failure:  # after Ctrl-C too the lanes are lost, but the result so far holds
            self._failure = failure
            raise
        for curves, new, batch in zip(self._curves, news, self._batches, strict=True):
            curves.table[:, first : first + len(marks)] = new
            curves.watched[first : first + len(marks)] = batch.watched
        self.step, self._finals = int(marks[-1]), finals

    def _move(self, marks: Integers) -> list[Floats]:
        run(self._batches, marks, self._threads)
        for batch in self._batches:
            batch.check()
        return [batch.final_values() for batch in self._batches]

    def _steps(self) -> Integers:
        return np.append(self._checkpoints[self._checkpoints < self.step], self.step)

    def _tables(self) -> list[tuple[Floats, Floats]]:
        records = len(self._steps()) if self.step else 0
        return [(curves.table[:, :records], curves.watched[:records]) for curves in self._curves]


def simulate(
    scenario: Scenario,
    analysis: Analysis,
    threads: int | None = None,
    record: Sequence[int] | Integers | None = None,
) -> Result:
    """Play every strategy of `scenario` to its last step."""
    simulation = Simulation(scenario, analysis, threads, record)
    simulation.advance()
    return simulation.result()
