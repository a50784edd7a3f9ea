"""What the end of a finite run suggests of a liminf and a limsup."""

import math
from dataclasses import dataclass

import numpy as np

from core.result import Floats

DECADE = 10.0


@dataclass(frozen=True)
class Tail:
    """The lowest and highest term from step `first` to step `last`: estimates, never proofs."""

    first: int
    last: int
    low: float
    high: float


def tail(values: Floats, span: float = DECADE) -> Tail | None:
    """The range of terms 1 to n, shape (n,), over the steps n/span to n. None if all are undefined."""
    first = max(math.ceil(len(values) / span), 1)
    terms = values[first - 1 :]
    if np.isnan(terms).all():
        return None
    return Tail(first, len(values), float(np.nanmin(terms)), float(np.nanmax(terms)))
