"""One varied number, and the values that it takes."""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from core import limits
from core.errors import InputError, at, quoted
from core.result import Floats
from core.scenario.fields import read_number, show_number


@dataclass(frozen=True)
class Axis:
    """`count` evenly spaced values from `first` to `last`, of a param or of the number at a dotted path."""

    path: str
    first: float
    last: float
    count: int

    def __post_init__(self) -> None:
        if not 1 <= self.count <= limits.SWEEP_POINTS or self.count != int(self.count):
            raise InputError("vary.count", f"This must be a whole number from 1 to {limits.SWEEP_POINTS:,}.")
        for field, end in (("vary.from", self.first), ("vary.to", self.last)):
            if not abs(end) <= limits.PAYOFF:
                raise InputError(field, f"This must be a number of size at most {limits.PAYOFF:g}.")
        if (self.first == self.last) != (self.count == 1):
            raise InputError(
                "vary.count", "Give two different ends and a count above 1, or equal ends and 1."
            )

    @classmethod
    def of(cls, path: str, first: Any, last: Any, count: Any) -> Self:
        """The axis of these entries, which may be text as typed."""
        numbers = []
        for field, entry in (("from", first), ("to", last), ("count", count)):
            with at("vary", field):
                numbers.append(read_number(entry))
        return cls(path.strip(), numbers[0], numbers[1], int(numbers[2]) if numbers[2].is_integer() else 0)

    @classmethod
    def parse(cls, text: str) -> Self:
        """The axis written as name=from:to:count."""
        if not (parts := re.fullmatch(r"([^=]+)=([^:]*):([^:]*):([^:]*)", text)):
            raise InputError(
                "vary", f"{quoted(text)} is not of the form name=from:to:count, as a=0.1:5:50 is."
            )
        return cls.of(*parts.groups())

    def __str__(self) -> str:
        return f"{self.path}={show_number(self.first)}:{show_number(self.last)}:{self.count}"

    def values(self, whole: bool = False) -> Floats:
        """The values as one would type them: 0.3, not 0.30000000000000004. `whole` ones drop repeats."""
        values = np.linspace(self.first, self.last, int(self.count))
        decimals = 13 - int(np.floor(np.log10(max(abs(self.first), abs(self.last), 1e-300))))
        between = [round(value, decimals) + 0.0 for value in values[1:-1].tolist()]
        if abs(self.last - self.first) / self.count > 10.0 ** (3 - decimals):
            values[1:-1] = between
        return np.array(list(dict.fromkeys(values.round() if whole else values)))
