"""A scenario's run, which can be advanced a little at a time, saved and resumed."""

from __future__ import annotations

from math import inf
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from core.engine import saved
from core.engine.batch import LONGEST_CHUNK, Batch, available_threads, run
from core.engine.cost import record_cost
from core.engine.player import Player
from core.engine.recording import Curves, checkpoints
from core.result import Integers, Result, StrategyResult
from core.scenario import Scenario

if TYPE_CHECKING:
    from core.analysis import Analysis

_CHUNK_SECONDS = 0.1  # how long Ctrl-C may wait
_RECORD_BYTES = 2**22  # of records not yet reduced over the replicas


class Simulation:
    """No number depends on `threads`, or on how the run is cut into calls of `advance`."""

    def __init__(self, scenario: Scenario, analysis: Analysis, threads: int | None = None) -> None:
        self.scenario, self._q_star = scenario, float(analysis.q_star)
        self._threads, arms = threads or available_threads(), scenario.game.arm_count
        self._checkpoints = checkpoints(scenario.steps, arms)
        players = Player.all_of(scenario, lambda: analysis.maximizers[0])
        self._curves = [Curves(len(self._checkpoints), player.replicas, arms) for player in players]
        self._batches = [Batch([p], curves.runs) for p, curves in zip(players, self._curves, strict=True)]
        self._step_cost = sum(batch.step_cost for batch in self._batches)
        self._record_cost = sum(record_cost(batch.program, batch.lanes) for batch in self._batches)
        self._most_records = 1 + _RECORD_BYTES // (8 * (arms + 3) * sum(b.lanes for b in self._batches))
        self._speed = 5e8  # cost a second, as last measured
        self._failure: BaseException | None = None
        self.step = 0

    @property
    def finished(self) -> bool:
        return self.step == self.scenario.steps

    def advance(self, seconds: float = inf) -> None:
        """Run for about `seconds`, or to the end, and at least one step."""
        deadline = perf_counter() + seconds
        while not self.finished:
            began = perf_counter()
            marks, cost = self._next_marks(min(deadline - began, _CHUNK_SECONDS) * self._speed)
            self._run(marks)
            self._speed = cost / max(perf_counter() - began, 1e-6)
            if perf_counter() >= deadline - 0.05 * min(seconds, 1):
                return

    def _next_marks(self, budget: float) -> tuple[Integers, float]:
        """The checkpoints that `budget` reaches, or else one step short of the next, and their cost."""
        ahead = self._checkpoints[np.searchsorted(self._checkpoints, self.step, "right") :][
            : self._most_records
        ]
        costs = (ahead - self.step) * self._step_cost + np.arange(1, len(ahead) + 1) * self._record_cost
        if count := np.count_nonzero((costs <= budget) & (ahead <= self.step + LONGEST_CHUNK)):
            return ahead[:count], costs[count - 1]
        steps = max(1, min(int(budget / self._step_cost), LONGEST_CHUNK, int(ahead[0]) - self.step))
        return np.array([self.step + steps]), steps * self._step_cost + self._record_cost

    def _run(self, marks: Integers) -> None:
        if self._failure:
            raise self._failure
        try:
            run(self._batches, marks, self._threads)
            for batch in self._batches:
                batch.check()
        except BaseException as failure:  # Ctrl-C too: some lanes have moved, but the records still hold
            self._failure = failure
            raise
        first = int(np.searchsorted(self._checkpoints, marks[0]))
        finals = [batch.records[-1, :-2].T.copy() for batch in self._batches]
        for batch, curves in zip(self._batches, self._curves, strict=True):
            if marks[-1] > self.step:
                curves.add(first, batch.records[:, :-2], batch.extremes)
        self.step, self._finals = int(marks[-1]), finals

    def _steps(self) -> Integers:
        return np.append(self._checkpoints[self._checkpoints < self.step], self.step)

    def result(self) -> Result:
        """The run so far. It has at least one step."""
        if not self.step:
            self.advance(0)
        steps, results = self._steps(), []
        for strategy, curves, finals in zip(
            self.scenario.strategies, self._curves, self._finals, strict=True
        ):
            shares, average = curves.series(len(steps))
            about = strategy.id, strategy.label, strategy.kind, len(finals)
            gap = average.below(self._q_star)
            results.append(StrategyResult(*about, shares, average, gap, finals[:, :-1], finals[:, -1]))
        return Result(self.scenario, self._q_star, steps, tuple(results), self.finished)

    def save(self) -> bytes:
        """The whole state, curves included, in at most `state_bytes(scenario)` bytes."""
        if self._failure:
            raise self._failure
        return saved.pack(self.step, self._batches, self._tables())

    def _tables(self) -> list[np.ndarray]:
        return [curves.table[:, : len(self._steps()) if self.step else 0] for curves in self._curves]

    @classmethod
    def resume(
        cls, scenario: Scenario, analysis: Analysis, data: bytes, threads: int | None = None
    ) -> Simulation:
        """The simulation that saved `data`. Raises `InputError` for any other data."""
        simulation = cls(scenario, analysis, threads)
        simulation.step = saved.step_of(data, scenario.steps)
        saved.unpack(data, simulation.step, simulation._batches, simulation._tables())
        simulation._run(np.array([simulation.step]))
        if simulation.step:
            saved.check_records(simulation._finals)
        return simulation


def simulate(scenario: Scenario, analysis: Analysis, threads: int | None = None) -> Result:
    """Play every strategy of `scenario` to its last step."""
    simulation = Simulation(scenario, analysis, threads)
    simulation.advance()
    return simulation.result()
