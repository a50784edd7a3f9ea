"""The state x̄ of a pack: how plays enter it, and how the shares and affine payoffs are read from it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from core.engine.kernel.layout import COLUMN_BLOCK, FEW_ARMS, Layout, Memory, Row, Tally
from core.engine.kernel.sums import Divisor, Sums
from core.engine.native.control import each, when
from core.engine.native.values import (
    BYTE,
    INTEGER,
    REAL,
    Array,
    Value,
    fma,
    larger,
    real,
    shuffle,
    smaller,
    where,
)


class Reading:
    """The state now: x̄ = (prior·x̄₀ + counts) / size."""

    def __init__(self, layout: Layout, rows: Array) -> None:
        self.layout, self.rows = layout, rows
        total, window = rows.first(1)[Row.TOTAL], real(layout.window)
        windowed, discounted = layout.memory == Memory.WINDOW, layout.memory == Memory.DISCOUNTED
        prior = where(windowed, larger(window - total, 0), rows.first(1)[Row.START_WEIGHT])
        self.prior = where(discounted, 0, where(total > 0, prior, 1))
        size = self.prior + where(windowed, smaller(total, window), total)
        self.size, self.total = Divisor(where(discounted, 1, size)), Divisor(total)

    def share(self, arm: int) -> Value:
        start, count = self.rows[self.layout.start + arm], self.rows[self.layout.counts + arm]
        return self.size.divide(fma(self.prior, start, count))

    def product(self, rows: Array) -> Value:
        """An entry of the matrix times x̄, given the rows shifted to that entry."""
        return fma(self.prior, rows[self.layout.start_sums], rows[self.layout.sums]) * self.size.inverse

    def average(self) -> Value:
        return self.total.divide(self.rows[Row.EARNED])


def at_arm(layout: Layout, rows: Array, arm: Value, action: Callable[[Array, Value | bool], object]) -> None:
    """Do `action(rows shifted to an arm, whether it is the lane's own)`, to reach each lane's `arm`."""

    def visit_all() -> None:
        for other in each(layout.arms):
            action(rows.at(other), arm == real(other))

    when(layout.arms <= FEW_ARMS, visit_all)
    when(layout.arms > FEW_ARMS, lambda: action(rows.picked(arm.to(INTEGER)), True))


def _transposed(vectors: list[Value]) -> list[Value]:
    """From COLUMN_BLOCK entries a lane to COLUMN_BLOCK packs. This is far faster than gathering them."""
    if len(vectors) == 1:
        return [vectors[0].lane(entry) for entry in range(COLUMN_BLOCK)]
    while len(vectors) > 1:
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [shuffle(a, b, range(2 * a.width)) for a, b in pairs]
    while len(vectors) < COLUMN_BLOCK:
        vectors = [shuffle(both, both, range(odd, both.width, 2)) for odd in (0, 1) for both in vectors]
    return vectors


@dataclass
class Remembering:
    """Adds plays to the counts and, in an affine game with many arms, their columns to the running sums."""

    layout: Layout
    rows: Array
    history: Array
    matrices: Array
    offsets: Value

    def __post_init__(self) -> None:
        self.counts = self.rows.at(self.layout.counts)
        self.sums = Sums(self.rows.at(self.layout.sums), self.layout.columns)

    def remember(self, play: Value, reward: Value, weight: Value, step: Value) -> None:
        memory, has_sums = self.layout.memory, self.layout.columns > 0
        when(self.layout.tally != Tally.NOTHING, self._tally, play, reward, weight)
        when(memory == Memory.FULL, self._count, play, 1)
        when(memory == Memory.WEIGHTED, self._count_weighted, play, weight)
        when(has_sums & (memory <= Memory.WEIGHTED), self._add_column, play, weight)
        when(memory == Memory.WINDOW, self._slide, play, step)
        when(memory == Memory.DISCOUNTED, self._discount, play)

    def _tally(self, play: Value, reward: Value, weight: Value) -> None:
        arms, amount = self.layout.arms, where(self.layout.tally == Tally.WEIGHTS, weight, 1)

        def add(tallies: Array, is_played: Value | bool) -> None:
            Sums(tallies, 2 * arms).add(0, where(is_played, amount, 0))
            Sums(tallies, 2 * arms).add(arms, where(is_played, reward, 0))

        at_arm(self.layout, self.rows.at(self.layout.tallies), play, add)

    def _count(self, play: Value, change: Value | int) -> None:
        def add(counts: Array, is_played: Value | bool) -> None:
            before = counts[0]
            counts[0] = where(is_played, before + change, before)

        at_arm(self.layout, self.counts, play, add)

    def _count_weighted(self, play: Value, weight: Value) -> None:
        def add(counts: Array, is_played: Value | bool) -> None:
            Sums(counts, self.layout.arms).add(0, where(is_played, weight, 0))

        at_arm(self.layout, self.counts, play, add)

    def _add_column(self, play: Value, weight: Value) -> None:
        for index, entry in self._columns(play):
            self.sums.add(index, weight * entry)

    def _slide(self, play: Value, step: Value) -> None:
        slot, leaves = (step - 1) % self.layout.window, where(step > self.layout.window, 1, 0)
        oldest = self.history[slot].to(REAL)
        self.history[slot] = play.to(BYTE)
        self._count(oldest, -leaves)
        self._count(play, 1)

        def exchange_columns() -> None:
            for index, entering, leaving in self._columns(play, oldest):
                self.sums.exchange(index, entering, leaves * leaving)

        when(self.layout.columns > 0, exchange_columns)

    def _discount(self, play: Value) -> None:
        rate, counts = self.rows[Row.RATE], Sums(self.counts, self.layout.arms)
        for arm in each(self.layout.arms):
            counts.move_towards(arm, where(play == real(arm), 1, 0), rate)

        def follow_column() -> None:
            for index, entry in self._columns(play):
                self.sums.move_towards(index, entry, rate)

        when(self.layout.columns > 0, follow_column)

    def _columns(self, *arms: Value) -> Iterator[tuple]:
        """Loop over the rows of the matrix, with the entry in the column of each of `arms`."""
        readers = [self._column_reader(arm) for arm in arms]
        for first in each(self.layout.columns, by=COLUMN_BLOCK):
            for index, entries in enumerate(zip(*(read(first) for read in readers), strict=True)):
                yield first + index, *entries

    def _column_reader(self, arm: Value) -> Callable[[int], list[Value]]:
        starts = self.offsets + arm.to(INTEGER) * self.layout.columns
        lanes = [starts.lane(lane) for lane in range(starts.width)]

        def read(first: int) -> list[Value]:
            blocks = self.matrices.at(first).packs(COLUMN_BLOCK, stride=1)
            return _transposed([blocks[start] for start in lanes])

        return read
