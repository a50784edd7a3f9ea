"""Sums and quotients whose error does not grow with the length of a run, so that rounding breaks no tie."""

from typing import NamedTuple

from core.engine.kernel.layout import NEGLIGIBLE
from core.engine.native.fused import exact_sum, fma
from core.engine.native.values import Array, Operand, Value, where, whole


def flushed(value: Value) -> Value:
    return whole(where(abs(value) < NEGLIGIBLE, 0, value))


class Sums:
    """`size` rows of sums, followed by as many rows of what their rounding lost."""

    def __init__(self, rows: Array, size: int) -> None:
        self.values, self.errors = rows, rows.at(size)

    def add(self, index: int, term: Operand) -> None:
        """Kahan's summation."""
        before, term = self.values[index], term + self.errors[index]
        after = before + term
        self.values[index], self.errors[index] = after, term - (after - before)

    def move_towards(self, index: int, target: Value, rate: Value) -> None:
        self.add(index, rate * (target - self.values[index]))
        self.values[index] = flushed(self.values[index])

    def exchange(self, index: int, entering: Value, leaving: Value) -> None:
        """Add one term and take back another, in twice the precision: this sum never outgrows its errors."""
        change, lost = exact_sum(entering, -leaving)
        total, also_lost = exact_sum(self.values[index], change)
        error = self.errors[index] + (lost + also_lost)
        self.values[index] = total + error
        self.errors[index] = error - (self.values[index] - total)


class Divisor(NamedTuple):
    """Divides by multiplying with an inverse of twice the precision. It rounds as `/` does, at less cost."""

    inverse: Value
    rest: Value

    @classmethod
    def of(cls, number: Value) -> Divisor:
        inverse = 1 / number
        return cls(inverse, fma(-number, inverse, 1) * inverse)

    def divide(self, value: Value) -> Value:
        return fma(value, self.inverse, value * self.rest)
