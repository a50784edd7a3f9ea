"""The state x̄ of a pack: how plays enter it, and how the shares and affine payoffs are read from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import sub

from core.engine.kernel.clock import Moment
from core.engine.kernel.layout import LINE_BLOCK, Layout, Memory, Row
from core.engine.kernel.matrix import Matrix
from core.engine.kernel.plays import MaskedPlay, Play
from core.engine.kernel.sums import Sums
from core.engine.native.control import each, when
from core.engine.native.fused import fma
from core.engine.native.values import BYTE, REAL, WORD, Array, Operand, Value, real, smaller, where, whole

_MOST_SUBTRACTED = 3  # with so few arms, it is cheaper to give one the plays left over than to count them


@dataclass
class Reading:
    """The state at a moment."""

    layout: Layout
    rows: Array
    moment: Moment

    def share(self, arm: int) -> Value:
        start, count = self.rows[self.layout.start + arm], self.rows[self.layout.counts + arm]
        return self.moment.size.divide(fma(self.moment.prior, start, count))

    def write_products(self) -> None:
        """The matrix times x̄. The running sums include the start, except a window's, where it fades."""
        layout, rows, moment = self.layout, self.rows, self.moment

        def write(value_of: Callable[[Array], Value]) -> None:
            for index in each(layout.products):
                rows[layout.payoffs + index] = value_of(rows.at(index))

        is_filling = (moment.prior > 0) & (layout.memory == Memory.WINDOW)
        when(is_filling, write, lambda row: self.from_counts(row[layout.start_products], row[layout.sums]))
        when(~is_filling, write, lambda row: row[layout.sums] * moment.size.inverse)
        when(moment.total_weight == 0, write, lambda row: row[layout.start_products])

    def from_counts(self, at_start: Value, of_counts: Value) -> Value:
        """A linear function of x̄, from its values at x̄₀ and at the counts."""
        return fma(self.moment.prior, at_start, of_counts) * self.moment.size.inverse

    def average(self) -> Value:
        return self.moment.total.divide(self.rows[Row.EARNED])


@dataclass
class Remembering:
    """Adds plays to the counts and, in an affine game with many arms, their columns to the running sums."""

    layout: Layout
    rows: Array
    history: Array
    matrix: Matrix

    def __post_init__(self) -> None:
        self.counts = self.rows.at(self.layout.counts)
        # A lone lane updates several sums at once, unless they are few enough to stay in registers.
        in_blocks = self.rows.width == 1 and not isinstance(self.layout.arms, int)
        rows = self.rows.packs(LINE_BLOCK, stride=1) if in_blocks else self.rows
        self.entries = self.matrix.blocks_of_lone_lane if in_blocks else self.matrix.entries
        self.sums = Sums(rows.at(self.layout.sums), self.layout.products)

    def remember(self, play: Play, weight: Value, step: Value) -> None:
        memory, has_sums = self.layout.memory, self.layout.products > 0
        when(memory == Memory.FULL, self._count_all, play)
        when(memory == Memory.WEIGHTED, self._count_weighted, play, weight)
        when(has_sums & (memory <= Memory.WEIGHTED), self._add_column, play, weight)
        when(memory == Memory.WINDOW, self._slide, play, step)
        when(memory == Memory.DISCOUNTED, self._discount, play)

    def _count_all(self, play: Play) -> None:
        self._count(play, 1)
        self._give_plays_left_over(play, self.rows[Row.STEP])

    def _give_plays_left_over(self, play: Play, total: Value) -> None:
        if isinstance(play, MaskedPlay) and play.arms <= _MOST_SUBTRACTED:
            left_over = play.arms - 2  # of three arms, the middle one takes two flags to count
            others = (self.counts[arm] for arm in range(play.arms) if arm != left_over)
            self.counts[left_over] = reduce(sub, others, total)

    def _count(self, play: Play, change: Operand) -> None:
        def add(counts: Array, amount: Operand) -> None:
            counts[0] += amount

        play.credit(self.counts, change, add)

    def _count_weighted(self, play: Play, weight: Value) -> None:
        # Adding 0 moves a sum's rounding error into it, so every form of the loop must visit the same arms.
        play.credit(self.counts, weight, lambda counts, amount: Sums(counts, self.layout.arms).add(0, amount))

    def _add_column(self, play: Play, weight: Value) -> None:
        for index, entry in self.entries(play.number):
            self.sums.add(index, weight * entry)

    def _slide(self, play: Play, step: Value) -> None:
        slot, leaves = (step - 1) % self.layout.window, where(step > self.layout.window, 1, 0)
        oldest = Play(self.layout.arms, whole(self.history[slot].to(REAL)))
        self.history[slot] = play.number.to(WORD).to(BYTE)
        self._count(oldest, -leaves)
        self._count(play, 1)
        self._give_plays_left_over(play, smaller(self.rows[Row.STEP], real(self.layout.window)))

        def exchange_columns() -> None:
            for index, entering, leaving in self.entries(play.number, oldest.number):
                self.sums.exchange(index, entering, leaves * leaving)

        when(self.layout.products > 0, exchange_columns)

    def _discount(self, play: Play) -> None:
        rate, counts = self.rows[Row.RATE], Sums(self.counts, self.layout.arms)
        for arm in each(self.layout.arms):
            counts.move_towards(arm, play.if_arm(arm, 1), rate)

        def follow_column() -> None:
            for index, entry in self.entries(play.number):
                self.sums.move_towards(index, entry, rate)

        when(self.layout.products > 0, follow_column)
