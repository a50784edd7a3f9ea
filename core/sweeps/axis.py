"""One varied number, and the values that it takes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import floor, log10
from typing import Any, Self

import numpy as np

from core import limits
from core.errors import InputError, at, quoted
from core.scenario.fields import read_number, read_numbers, show_number

_FORMS = "a=0.1:5:50 (from:to:count), a=0.01:100:9:log or a=1,2,5"
_TYPED_DIGITS = 14  # beyond these, a computed value holds only rounding: 0.30000000000000004


@dataclass(frozen=True)
class Axis:
    """The values, all different, of a param or of the number at a dotted path."""

    path: str
    values: tuple[float, ...]
    is_logarithmic: bool = False

    @classmethod
    def spaced(cls, path: str, first: Any, last: Any, count: Any, logarithmic: bool = False) -> Self:
        """`count` values from `first` to `last`, with equal differences or, if `logarithmic`, equal ratios.

        The entries may be text as typed.
        """
        with at("vary", "from"):
            first = _read_end(first, logarithmic)
        with at("vary", "to"):
            last = _read_end(last, logarithmic)
        with at("vary", "count"):
            count = read_number(count)
            if not (count.is_integer() and 1 <= count <= limits.SWEEP_POINTS):
                raise InputError("", f"This must be a whole number from 1 to {limits.SWEEP_POINTS:,}.")
            if (first == last) != (count == 1):
                raise InputError("", "Give two different ends and a count above 1, or equal ends and 1.")
        values = (np.geomspace if logarithmic else np.linspace)(first, last, int(count)).tolist()
        return cls(path.strip(), tuple(dict.fromkeys(_as_typed(values, logarithmic))), logarithmic)

    @classmethod
    def listed(cls, path: str, values: Any) -> Self:
        """These values, in their order. They may be text as typed, such as "1, 2, 5"."""
        with at("vary", "values"):
            entries = read_numbers(values)
            if isinstance(entries, Mapping | bytes) or not isinstance(entries, Iterable):
                raise InputError("", f"{quoted(values)} is not a list of values, such as [1, 2, 5].")
            numbers = [_read_value(entry, place) for place, entry in enumerate(entries, 1)]
            if not numbers:
                raise InputError("", "This is empty. List some values, such as 1, 2, 5.")
            commonest, times = Counter(numbers).most_common(1)[0]
            if times > 1:
                advice = "Give each value once, and write decimals as 0.5."
                raise InputError("", f"{show_number(commonest)} is listed more than once. {advice}")
        return cls(path.strip(), tuple(numbers), _looks_logarithmic(numbers))

    @classmethod
    def parse(cls, text: str) -> Self:
        """The axis written as name=from:to:count, name=from:to:count:log or name=value,value,…"""
        path, _, values = text.partition("=")
        if path.strip() and values.strip():
            match values.split(":"):
                case [listed]:
                    return cls.listed(path, listed)
                case [first, last, count]:
                    return cls.spaced(path, first, last, count)
                case [first, last, count, scale] if scale.strip().lower() == "log":
                    return cls.spaced(path, first, last, count, logarithmic=True)
        raise InputError("vary", f"{quoted(text)} is not an axis. Write it like {_FORMS}.")

    def rounded(self) -> Axis:
        """The nearest whole numbers, without repeats."""
        whole = dict.fromkeys(float(round(value)) for value in self.values)
        return Axis(self.path, tuple(whole), self.is_logarithmic and min(whole) > 0)


Axes = str | Axis | Iterable[str | Axis] | Mapping[str, Any]


def read_axes(given: Axes) -> tuple[Axis, ...]:
    """One axis or several, as text or in a dictionary such as `{"a": [1, 2, 5], "b": "0:1:11"}`."""
    if isinstance(given, Mapping):
        given = [
            f"{path}={values}" if isinstance(values, str) else Axis.listed(str(path), values)
            for path, values in given.items()
        ]
    axes = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for axis in axes:
        if not isinstance(axis, str | Axis):
            advice = f'Give text like {_FORMS}, or a dictionary like {{"a": [1, 2, 5]}}.'
            raise InputError("vary", f"{quoted(axis)} is not an axis. {advice}")
    return tuple(axis if isinstance(axis, Axis) else Axis.parse(str(axis)) for axis in axes)


def _read_bounded(entry: Any) -> float:
    if abs(value := read_number(entry)) > limits.PAYOFF:
        raise InputError("", f"This must be a number of size at most {limits.PAYOFF:g}.")
    return value


def _read_end(entry: Any, logarithmic: bool) -> float:
    if (value := _read_bounded(entry)) <= 0 and logarithmic:
        raise InputError("", "Both ends of a logarithmic axis must be above 0.")
    return value


def _read_value(entry: Any, place: int) -> float:
    if place > limits.SWEEP_POINTS:
        raise InputError("", f"A list can have at most {limits.SWEEP_POINTS:,} values.")
    try:
        return _read_bounded(entry)
    except InputError as error:
        raise InputError("", f"Value {place} of the list: {error.cause}") from None


def _as_typed(values: list[float], logarithmic: bool) -> list[float]:
    """The values between the ends as one would type them, unless they are too close for that."""
    if len(values) < 3:
        return values
    first, *between, last = values
    if logarithmic:
        between = [float(f"{value:.{_TYPED_DIGITS - 1}g}") for value in between]  # powers lose one more
    else:
        decimals = _TYPED_DIGITS - 1 - floor(log10(max(abs(first), abs(last))))
        between = [round(value, decimals) + 0.0 for value in between]
    typed = [first, *between, last]
    moved_little = np.abs(np.subtract(typed, values))[1:] <= np.abs(np.diff(values)) / 1000
    return typed if moved_little.all() else values


def _looks_logarithmic(values: list[float]) -> bool:
    """Whether the values span a factor of 30 or more, and lie more evenly on a logarithmic axis."""
    ordered = np.sort(values)
    if len(ordered) < 3 or ordered[0] <= 0 or ordered[-1] < 30 * ordered[0]:
        return False
    linear, logarithmic = (np.diff(places).max() / np.ptp(places) for places in (ordered, np.log(ordered)))
    return bool(logarithmic < linear)
