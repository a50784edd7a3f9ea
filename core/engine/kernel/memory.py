"""The state x̄ of a pack: how plays enter it, and how the shares and affine payoffs are read from it."""

from collections.abc import Callable
from dataclasses import dataclass

from core.engine.kernel.layout import FEW_ARMS, Layout, Memory, Row, Tally
from core.engine.kernel.matrix import Matrix
from core.engine.kernel.sums import Divisor, Sums
from core.engine.native.control import Variable, each, when
from core.engine.native.values import BYTE, INTEGER, REAL, Array, Value, fma, larger, real, smaller, where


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

    def write_products(self) -> None:
        """The matrix times x̄. The running sums include the start, except a window's, where it fades."""
        layout, rows = self.layout, self.rows

        def write(value_of: Callable[[Array], Value]) -> None:
            for index in each(layout.products):
                rows[layout.payoffs + index] = value_of(rows.at(index))

        is_filling = (self.prior > 0) & (layout.memory == Memory.WINDOW)
        when(is_filling, write, lambda row: self.from_counts(row[layout.start_products], row[layout.sums]))
        when(~is_filling, write, lambda row: row[layout.sums] * self.size.inverse)
        when(rows.first(1)[Row.TOTAL] == 0, write, lambda row: row[layout.start_products])

    def from_counts(self, at_start: Value, of_counts: Value) -> Value:
        """A linear function of x̄, from its values at x̄₀ and at the counts."""
        return fma(self.prior, at_start, of_counts) * self.size.inverse

    def average(self) -> Value:
        return self.total.divide(self.rows[Row.EARNED])


def of_arm(layout: Layout, rows: Array, arm: Value) -> Value:
    """Each lane's value in the row of its `arm`."""
    found = Variable(rows[0])

    def visit_all() -> None:
        for other in each(layout.arms, start=1):
            found.value = where(arm >= real(other), rows[other], found.value)

    def pick() -> None:
        found.value = rows.picked(arm.to(INTEGER))[0]

    when(layout.arms <= FEW_ARMS, visit_all)
    when(layout.arms > FEW_ARMS, pick)
    return found.value


def _at_arm(layout: Layout, rows: Array, arm: Value, action: Callable[[Array, Value | bool], object]) -> None:
    """Do `action(rows shifted to an arm, whether it is the lane's own)`, to reach each lane's `arm`."""

    def visit_all() -> None:
        for other in each(layout.arms):
            action(rows.at(other), arm == real(other))

    when(layout.arms <= FEW_ARMS, visit_all)
    when(layout.arms > FEW_ARMS, lambda: action(rows.picked(arm.to(INTEGER)), True))


@dataclass
class Remembering:
    """Adds plays to the counts and, in an affine game with many arms, their columns to the running sums."""

    layout: Layout
    rows: Array
    history: Array
    matrix: Matrix

    def __post_init__(self) -> None:
        self.counts = self.rows.at(self.layout.counts)
        self.sums = Sums(self.rows.at(self.layout.sums), self.layout.products)

    def remember(self, play: Value, reward: Value, weight: Value, step: Value) -> None:
        memory, has_sums = self.layout.memory, self.layout.products > 0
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

        _at_arm(self.layout, self.rows.at(self.layout.tallies), play, add)

    def _count(self, play: Value, change: Value | int) -> None:
        def add(counts: Array, is_played: Value | bool) -> None:
            before = counts[0]
            counts[0] = where(is_played, before + change, before)

        _at_arm(self.layout, self.counts, play, add)

    def _count_weighted(self, play: Value, weight: Value) -> None:
        def add(counts: Array, is_played: Value | bool) -> None:
            Sums(counts, self.layout.arms).add(0, where(is_played, weight, 0))

        _at_arm(self.layout, self.counts, play, add)

    def _add_column(self, play: Value, weight: Value) -> None:
        for index, entry in self.matrix.entries(play):
            self.sums.add(index, weight * entry)

    def _slide(self, play: Value, step: Value) -> None:
        slot, leaves = (step - 1) % self.layout.window, where(step > self.layout.window, 1, 0)
        oldest = self.history[slot].to(REAL)
        self.history[slot] = play.to(BYTE)
        self._count(oldest, -leaves)
        self._count(play, 1)

        def exchange_columns() -> None:
            for index, entering, leaving in self.matrix.entries(play, oldest):
                self.sums.exchange(index, entering, leaves * leaving)

        when(self.layout.products > 0, exchange_columns)

    def _discount(self, play: Value) -> None:
        rate, counts = self.rows[Row.RATE], Sums(self.counts, self.layout.arms)
        for arm in each(self.layout.arms):
            counts.move_towards(arm, where(play == real(arm), 1, 0), rate)

        def follow_column() -> None:
            for index, entry in self.matrix.entries(play):
                self.sums.move_towards(index, entry, rate)

        when(self.layout.products > 0, follow_column)
