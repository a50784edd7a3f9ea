"""The numbers that depend on the step alone. They are worked out a block ahead, once for all lanes."""

from enum import IntEnum

from core.engine.kernel.layout import Layout, Memory, Row
from core.engine.kernel.randomness import STEPS_AHEAD, shared_bits
from core.engine.kernel.sums import Divisor, Sums
from core.engine.native.control import each, when
from core.engine.native.values import (
    INTEGER,
    REAL,
    Array,
    Value,
    larger,
    local,
    pack_of,
    real,
    smaller,
    where,
)

BLOCK = 512  # steps. A pack's rows are copied in and out once a block, but the table must stay small
_AT_ONCE = 4
_COMMON_STREAMS = 2  # of random numbers: for the choice and for the noise
_Column = IntEnum("_Column", "STEP TOTAL PRIOR SIZE_INVERSE SIZE_REST TOTAL_INVERSE TOTAL_REST", start=0)
_LENGTH = BLOCK + STEPS_AHEAD + _AT_ONCE


class Moment:
    """A time between two steps, at which x̄ = (prior·x̄₀ + counts) / size."""

    def __init__(self, table: Array) -> None:
        def read(column: int, ahead: int = 0) -> Value:
            return table[column * _LENGTH + ahead]

        self.prior, self.total_weight = read(_Column.PRIOR), read(_Column.TOTAL)
        self.size = Divisor(read(_Column.SIZE_INVERSE), read(_Column.SIZE_REST))
        self.total = Divisor(read(_Column.TOTAL_INVERSE), read(_Column.TOTAL_REST))
        self.next_step, self.next_total = read(_Column.STEP), read(_Column.TOTAL, ahead=1)


class Clock:
    """`lane` holds the stored rows of any one lane."""

    def __init__(self, layout: Layout, lane: Array) -> None:
        self.layout, self.start_weight = layout, lane[Row.START_WEIGHT]
        self._table, self.totals = local(len(_Column) * _LENGTH), local(2)
        self.shared_bits = [local(_LENGTH, kind=INTEGER) for _ in range(_COMMON_STREAMS)]
        self.totals[0], self.totals[1] = lane[Row.TOTAL], lane[Row.TOTAL_LOST]

    def moment(self, steps_into_block: Value) -> Moment:
        return Moment(self._table.at(steps_into_block))

    def advance(self, done: Value, steps: Value, weights: Array) -> None:
        """Fill the table for a block of `steps` that follows step `done`."""
        is_weighted, totals = self.layout.memory == Memory.WEIGHTED, self._table.at(_Column.TOTAL * _LENGTH)

        def add_weights() -> None:
            totals[0] = self.totals[0]
            for index in each(steps):
                Sums(self.totals, 1).add(0, weights[index])
                totals[index + 1] = self.totals[0]

        when(is_weighted, add_weights)
        for index in each(steps + STEPS_AHEAD, by=_AT_ONCE):
            entries = self._table.at(index).packs(_AT_ONCE, stride=_LENGTH)
            step = real(done + index) + pack_of(range(_AT_ONCE), REAL)
            entries[_Column.STEP] = step + 1
            self._fill(entries, where(is_weighted, entries[_Column.TOTAL], step))
            steps_ahead = done + index + pack_of(range(1, _AT_ONCE + 1), INTEGER)
            for stream, bits in enumerate(self.shared_bits):
                bits.at(index).packs(_AT_ONCE)[0] = shared_bits(steps_ahead, stream)
        self.totals[0] = totals[steps]

    def _fill(self, entries: Array, total: Value) -> None:
        memory, window = self.layout.memory, real(self.layout.window)
        windowed, discounted = memory == Memory.WINDOW, memory == Memory.DISCOUNTED
        prior = where(windowed, larger(window - total, 0), self.start_weight)
        prior = where(discounted, 0, where(total > 0, prior, 1))
        size = Divisor.of(where(discounted, 1, prior + where(windowed, smaller(total, window), total)))
        entries[_Column.TOTAL], entries[_Column.PRIOR] = total, prior
        entries[_Column.SIZE_INVERSE], entries[_Column.SIZE_REST] = size
        entries[_Column.TOTAL_INVERSE], entries[_Column.TOTAL_REST] = Divisor.of(total)
