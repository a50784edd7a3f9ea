"""The loop. A step reads the state, runs the tape, chooses an arm, earns its payoff and remembers it."""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import Any

from core.engine.kernel.choice import Choice
from core.engine.kernel.formulas import execute
from core.engine.kernel.layout import TRACKED_LANES, Buffers, Extent, Layout, Memory, Row
from core.engine.kernel.matrix import Matrix
from core.engine.kernel.memory import Reading, Remembering, of_arm
from core.engine.kernel.sums import Sums
from core.engine.native.control import Variable, each, switch, when
from core.engine.native.values import (
    BYTE,
    INTEGER,
    REAL,
    Array,
    Value,
    larger,
    local,
    real,
    smaller,
    spread,
    where,
)

KINDS = Buffers(INTEGER, INTEGER, REAL, REAL, INTEGER, BYTE, REAL, INTEGER, REAL, BYTE, INTEGER, REAL, REAL)
Tape = Sequence[Sequence[int]]


def write_loop(
    width: int, known: tuple[Layout, Tape] | None, arrays: list[Array], integers: list[Any]
) -> None:
    """Write the loop for packs of `width` lanes: for any program, or for the `known` one alone."""
    buffers, extent = Buffers(*arrays), Extent(*integers)
    if known:
        layout, tape = known
        rows = local(layout.rows, width)
    else:
        layout, tape = Layout(*(buffers.layout[field] for field in range(len(Layout._fields)))), None
        rows = buffers.scratch.packs(width)
    for index in each(extent.end_pack, start=extent.first_pack):
        Pack(layout, tape, rows, buffers, extent, index).run()


class Pack:
    """One pack's run through a chunk of steps."""

    def __init__(
        self, layout: Layout, tape: Tape | None, rows: Array, buffers: Buffers, extent: Extent, index: int
    ) -> None:
        self.layout, self.tape, self.rows, self.buffers, self.extent = layout, tape, rows, buffers, extent
        self.first_lane, self.is_tracked = index * rows.width, index < extent.tracked_packs
        self.key, offsets = (lanes.packs(rows.width)[index] for lanes in (buffers.keys, buffers.offsets))
        history = buffers.history.packs(rows.width).at(index * layout.window)
        self.matrix = Matrix(buffers.matrices, offsets, layout.line)
        self.memory = Remembering(layout, rows, history, self.matrix)
        self.totals = Sums(rows, 2)
        self.tracked = rows.first(min(rows.width, TRACKED_LANES))
        self.lowest, self.highest = (self.tracked.at(layout.extremes + k * (layout.arms + 1)) for k in (0, 1))

    def run(self) -> None:
        stored, marks = self._own_lanes(self.buffers.stored), self.buffers.marks
        for row in each(self.layout.shares):
            self.rows[row] = stored[row]
        self.first_instruction = Variable(spread(0, kind=INTEGER))
        before = marks[0]
        for mark in each(self.extent.marks):
            when(self.is_tracked, self._forget_extremes)
            for done in each(marks[mark + 1], start=marks[mark]):
                self._step(done + 1, done - before)
                when(self.is_tracked, self._track_extremes)
            self._record(mark)
        for row in each(self.layout.start):
            stored[row] = self.rows[row]

    def _step(self, step: Value, in_chunk: Value) -> None:
        layout, rows = self.layout, self.rows
        state, weight, alarm = Reading(layout, rows), Variable(spread(1)), Variable(spread(-0.0, rows.width))
        _fill(rows.at(layout.shares), layout.read_shares, state.share)
        when(layout.products > 0, state.write_products)

        def read_weight() -> None:
            weight.value = self.buffers.weights[in_chunk]

        when(layout.memory == Memory.WEIGHTED, read_weight)
        self.totals.add(Row.TOTAL, weight.value)
        rows[Row.STEP] = real(step)
        for instruction in self._instructions():
            execute(instruction, rows)

        play = Choice(layout, rows, self.key, step, self.buffers.schedule.at(in_chunk), alarm).play()
        self._check(alarm)
        reward = self._reward(play, state)
        rows[Row.PLAY], rows[Row.REWARD] = play, reward
        self.totals.add(Row.EARNED, weight.value * reward)
        self.memory.remember(play, reward, weight.value, step)

    def _instructions(self) -> Iterator[Any]:
        if self.tape is not None:
            yield from self.tape  # LLVM lifts the prelude out of the loop
            return
        for position in each(self.layout.instructions, start=self.first_instruction.value):
            yield self.buffers.tape.at(5 * position)
        self.first_instruction.value = spread(self.layout.prelude, kind=INTEGER)

    def _reward(self, play: Value, state: Reading) -> Value:
        layout, rows = self.layout, self.rows

        def from_own_line() -> Value:
            at_start = of_arm(layout, rows.at(layout.start_products), play)
            return state.from_counts(at_start, self.matrix.dot(play, rows.at(layout.counts)))

        ways = {0: lambda: of_arm(layout, rows.at(layout.payoffs), play), 1: from_own_line}
        return switch(layout.line > layout.products, ways)

    def _check(self, alarm: Variable) -> None:
        """One test for the whole step: a sum is finite only if all its terms are."""

        def add_payoffs() -> None:
            for arm in each(self.layout.arms):
                alarm.value += self.rows[self.layout.payoffs + arm]

        when(self.layout.line == 0, add_payoffs)
        is_faulty = ~(abs(alarm.value) < inf)
        when(is_faulty.any(), self._note_fault, is_faulty, rare=True)

    def _note_fault(self, is_faulty: Value) -> None:
        """Lanes go on after a fault, since the others may be other points of a sweep."""
        layout, rows = self.layout, self.rows
        is_first = is_faulty & (rows[Row.FAULT_STEP] == 0)
        rows[Row.FAULT_STEP] = where(is_first, rows[Row.STEP], rows[Row.FAULT_STEP])
        for block, first, factor in ((layout.scores, layout.arms, 1), (layout.payoffs, 0, 0)):
            for arm in each(layout.arms):
                value = rows[block + arm] * factor  # 0·∞ is NaN too
                rows[Row.FAULT] = where(is_first & (value != value), real(first + arm), rows[Row.FAULT])

    def _quantities(self, rows: Array) -> Iterator[tuple[int, Value]]:
        state = Reading(self.layout, rows)
        for arm in each(self.layout.arms):
            yield arm, state.share(arm)
        yield self.layout.arms, state.average()

    def _forget_extremes(self) -> None:
        for index in each(self.layout.arms + 1):
            self.lowest[index], self.highest[index] = inf, -inf

    def _track_extremes(self) -> None:
        for index, value in self._quantities(self.tracked):
            self.lowest[index] = smaller(value, self.lowest[index])
            self.highest[index] = larger(value, self.highest[index])

    def _record(self, mark: int) -> None:
        arms, size = self.layout.arms, 2 * (self.layout.arms + 1)
        record = self._own_lanes(self.buffers.records).at(mark * (arms + 3))
        for index, value in self._quantities(self.rows):
            record[index] = value
        record[arms + 1], record[arms + 2] = self.rows[Row.PLAY], self.rows[Row.REWARD]

        def record_extremes() -> None:
            extremes = self.buffers.extremes.at(self.first_lane).packs(self.tracked.width, TRACKED_LANES)
            _fill(extremes.at(mark * size), size, self.lowest.__getitem__)

        when(self.is_tracked, record_extremes)

    def _own_lanes(self, array: Array) -> Array:
        return array.at(self.first_lane).packs(self.rows.width, stride=self.extent.lanes)


def _fill(rows: Array, size: int, value_of: Callable[[int], Value]) -> None:
    for index in each(size):
        rows[index] = value_of(index)
