"""Which strategy a person's plays are most like."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.result import Floats, Integers

CLOSE = 0.2
_TIE = 0.01


@dataclass(frozen=True)
class Resemblance:
    """`distances` is by strategy id. `nearest` holds the ids that are nearest, or within 0.01 of it."""

    distances: Mapping[str, float]
    nearest: tuple[str, ...]

    @property
    def close(self) -> bool:
        return min(self.distances.values()) <= CLOSE


def running_counts(plays: Integers, arms: int) -> Floats:
    """How often each arm has been played by each step, shape (steps, arms)."""
    return np.cumsum(plays[:, None] == np.arange(arms), axis=0, dtype=np.float64)


def resemblance(counts: Floats, strategies: Mapping[str, Floats]) -> Resemblance:
    """Compare running counts, of which a strategy's may be longer.

    The distance is the share of the plays so far that would have to change for the counts to agree, averaged
    over the steps with step k weighing k. It runs from 0 to 1, and does not depend on the memory.
    """
    n = len(counts)
    distances = {
        id: float(np.abs(counts - other[:n]).sum()) / (n * (n + 1)) for id, other in strategies.items()
    }
    least = min(distances.values())
    return Resemblance(distances, tuple(id for id, distance in distances.items() if distance <= least + _TIE))
