"""The loop. A step reads the state, works out the scores, chooses an arm, earns its payoff, and updates.

Steps go in blocks. Each pack of lanes plays a whole block before the next pack starts on it.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from core.engine.kernel.choice import Chooser, steps_can_overlap
from core.engine.kernel.clock import BLOCK, Clock
from core.engine.kernel.instructions import Interpreter
from core.engine.kernel.layout import INSTRUCTION, TRACKED_LANES, Buffers, Extent, Layout, Memory, Row
from core.engine.kernel.matrix import Matrix
from core.engine.kernel.memory import Reading, Remembering
from core.engine.kernel.plays import KnownPlay, Play
from core.engine.kernel.randomness import Draws, Lookahead
from core.engine.kernel.sums import Sums
from core.engine.native.control import Variable, as_long_as, branch, each, switch, when
from core.engine.native.values import INTEGER, Array, Value, larger, local, smaller, spread, whole

Tape = Sequence[Sequence[int]]
_MOST_UNROLLED_ARMS = 8  # with more, a loop over the arms runs as fast, and compiles far sooner
_COUNTS = ("arms", "line", "products", "read_shares", "watched", "start", "shares")
_MOST_BRANCHED = 200  # instructions, over all the branches: more would be slow to compile


def write_loop(
    width: int, known: tuple[Layout, Tape] | None, arrays: dict[str, Array], integers: dict[str, Any]
) -> None:
    """Write the loop for packs of `width` lanes: for any program, or for the `known` one alone."""
    Loop(width, known, Buffers(**arrays), Extent(**integers)).run()


class Loop:
    def __init__(
        self, width: int, known: tuple[Layout, Tape] | None, buffers: Buffers[Array], extent: Extent
    ) -> None:
        self.buffers, self.extent = buffers, extent
        self.tape = known[1] if known else None
        if known and known[0].arms <= _MOST_UNROLLED_ARMS:
            self.layout, self.rows = known[0], local(known[0].rows, width)
        elif known:  # as values, these counts keep their loops from being unrolled
            counts: dict[str, Any] = {name: spread(getattr(known[0], name), kind=INTEGER) for name in _COUNTS}
            self.layout, self.rows = known[0]._replace(**counts), buffers.scratch.packs(width)
        else:
            fields: dict[str, Any] = {name: buffers.layout[at] for at, name in enumerate(Layout._fields)}
            self.layout, self.rows = Layout(**fields), buffers.scratch.packs(width)
        self.clock = Clock(self.layout, buffers.stored.at(extent.first_lane).packs(1, stride=extent.lanes))

    def run(self) -> None:
        marks, extent = self.buffers.marks, self.extent
        self.start, end = marks[0], marks[extent.mark_count]
        recorded = Variable(spread(0, kind=INTEGER))
        for done in each(larger(end, self.start + 1), start=self.start, by=BLOCK):  # once even for no steps
            stop, first_mark = smaller(done + BLOCK, end), recorded.value
            self.clock.advance(done, stop - done, self.buffers.weights.at(done - self.start))
            for _ in as_long_as(lambda: self._is_reached(recorded.value, stop)):  # noqa: B023
                recorded.value += 1
            for lane in each(extent.end_lane, start=extent.first_lane, by=self.rows.width):
                Pack(self, lane, done).run(stop, first_mark, recorded.value)

    def _is_reached(self, mark: Value, step: Value) -> Value:
        count = self.extent.mark_count
        return (mark < count) & (self.buffers.marks[smaller(mark + 1, count)] <= step)


class Pack:
    """The run of the pack that starts at `lane`, through the block that follows step `done`."""

    def __init__(self, loop: Loop, lane: Value, done: Value) -> None:
        layout, rows, buffers, group = loop.layout, loop.rows, loop.buffers, loop.extent.group
        self.loop, self.layout, self.rows, self.buffers = loop, layout, rows, buffers
        self.lane, self.done, self.is_tracked = lane, done, lane < loop.extent.tracked
        self.stored = self._own_lanes(buffers.stored)
        self.key = self._own_lanes(buffers.keys)[0]
        self.matrix = Matrix(buffers.matrices, self._own_lanes(buffers.offsets)[0], layout.line)
        history = buffers.history.at((lane - lane % group) * layout.window + lane % group)
        self.memory = Remembering(layout, rows, history.packs(rows.width, stride=group), self.matrix)
        self.chooser = Chooser(layout, rows)
        self.first_instruction = Variable(spread(0, kind=INTEGER))
        self.lookahead = None
        if rows.width > 1 and steps_can_overlap(layout):
            self.lookahead = Lookahead(buffers.keys.at(lane), rows.width, loop.clock.shared_bits[0])

    def run(self, stop: Value, first_mark: Value, end_mark: Value) -> None:
        """Play to step `stop`. The marks from `first_mark` up to `end_mark` lie on the way."""
        layout, rows, stored, marks = self.layout, self.rows, self.stored, self.buffers.marks
        _fill(rows, layout.shares, stored.__getitem__)
        for mark in each(smaller(end_mark + 1, self.loop.extent.mark_count), start=first_mark):
            last_record, next_record = marks[mark], marks[mark + 1]
            for done in each(smaller(next_record, stop), start=larger(last_record, self.done)):
                self._step(done, mark, is_tracked=self.is_tracked & (done > last_record))
            when(mark < end_mark, self._record, mark, next_record)
        stored[Row.TOTAL], stored[Row.TOTAL_LOST] = self.loop.clock.totals[0], self.loop.clock.totals[1]
        stored[Row.EARNED], stored[Row.EARNED_LOST] = rows[Row.EARNED], rows[Row.EARNED_LOST]
        for row in each(layout.start, start=layout.variables):
            stored[row] = rows[row]

    def _step(self, done: Value, mark: Value, is_tracked: Value) -> None:
        layout, rows, in_call = self.layout, self.rows, done - self.loop.start
        state, weight = self._state_after(done), Variable(spread(1))
        _fill(rows.at(layout.shares), layout.read_shares, state.share)
        when(is_tracked, self._track_extremes, state, mark)
        when(layout.products > 0, state.write_products)

        def read_weight() -> None:
            weight.value = self.buffers.weights[in_call]

        when(layout.memory == Memory.WEIGHTED, read_weight)
        rows[Row.STEP], rows[Row.NEW_TOTAL] = state.moment.next_step, state.moment.next_total
        rows[Row.WEIGHT] = weight.value
        draws = self._draws_after(done)
        for instruction in self._before_the_choice():
            Interpreter(rows, self.stored, draws).execute(instruction)

        def finish(play: Play) -> None:
            payoff = self._payoff(play, state)
            rows[Row.PLAY], rows[Row.PAYOFF], rows[Row.REWARD] = play.number, payoff, payoff
            Sums(rows.at(Row.EARNED), 1).add(0, weight.value * payoff)
            for instruction in self._instructions(layout.before_choice, layout.instructions):
                Interpreter(rows, self.stored, draws, play).execute(instruction)
            self.memory.remember(play, weight.value, done + 1)

        play = self.chooser.play(draws, self.buffers.schedule.at(in_call))
        if self._is_worth_branching():
            arms = layout.arms
            branch(play.is_arm, [partial(finish, KnownPlay(arms, arm)) for arm in range(arms)])
        else:
            finish(play)

    def _is_worth_branching(self) -> bool:
        """With a branch for each arm, the processor guesses a lone path's play and runs ahead of it."""
        layout = self.layout
        if not isinstance(layout.arms, int) or self.rows.width > 1:
            return False
        return layout.arms * (layout.instructions - layout.before_choice + layout.line) <= _MOST_BRANCHED

    def _state_after(self, step: Value) -> Reading:
        return Reading(self.layout, self.rows, self.loop.clock.moment(step - self.done))

    def _draws_after(self, step: Value) -> Draws:
        index = step - self.done
        ready = [bits[index] for bits in self.loop.clock.shared_bits]
        return Draws(self.key, step + 1, ready, self.lookahead.take(index) if self.lookahead else None)

    def _before_the_choice(self) -> Iterator[Any]:
        """The prelude runs in a pack's first step alone. From a known tape, LLVM lifts it out of the loop."""
        first = 0 if self.loop.tape is not None else self.first_instruction.value
        yield from self._instructions(first, self.layout.before_choice)
        self.first_instruction.value = spread(self.layout.prelude, kind=INTEGER)

    def _instructions(self, first: Value | int, end: int) -> Iterator[Any]:
        tape = self.loop.tape
        for position in each(end, start=first):
            yield self.buffers.tape.at(INSTRUCTION * position) if tape is None else tape[position]

    def _payoff(self, play: Play, state: Reading) -> Value:
        layout, rows = self.layout, self.rows

        def from_own_line() -> Value:
            at_start = play.pick(rows.at(layout.start_products))
            return state.from_counts(at_start, self.matrix.dot(play.number, rows.at(layout.counts)))

        ways = {0: lambda: play.pick(rows.at(layout.payoffs)), 1: from_own_line}
        return switch(layout.line > layout.products, ways)

    def _quantities(self, state: Reading) -> Iterator[tuple[int, Value]]:
        for arm in each(self.layout.arms):
            yield arm, state.share(arm)
        yield self.layout.arms, state.average()

    def _track_extremes(self, state: Reading, mark: Value) -> None:
        width, size = min(self.rows.width, TRACKED_LANES), self.layout.arms + 1
        stride = self.loop.extent.tracked if width == 1 else TRACKED_LANES
        lowest = self.buffers.extremes.at(self.lane).packs(width, stride).at(mark * 2 * size)
        highest = lowest.at(size)
        for index, value in self._quantities(state):
            value = value.first(width)
            lowest[index] = whole(smaller(value, lowest[index]))
            highest[index] = whole(larger(value, highest[index]))

    def _record(self, mark: Value, step: Value) -> None:
        layout, state = self.layout, self._state_after(step)
        record = self._own_lanes(self.buffers.records).at(mark * (layout.arms + 1))
        for index, value in self._quantities(state):
            record[index] = value
        when(self.is_tracked, self._track_extremes, state, mark)
        watched, first = self.buffers.watched.at(mark * layout.watched), self.rows.at(layout.first_watched)
        when(self.lane == 0, _fill, watched, layout.watched, lambda index: first[index].lane(0))

    def _own_lanes(self, array: Array) -> Array:
        return array.at(self.lane).packs(self.rows.width, stride=self.loop.extent.lanes)


def _fill(rows: Array, size: int, value_of: Callable[[int], Value]) -> None:
    for index in each(size):
        rows[index] = value_of(index)
