"""What the searches and proofs hand to each other."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from core.analysis.tolerances import CERTIFIED


@dataclass(frozen=True, eq=False)
class Found:
    """Maximisers or equilibria, as `points` of shape (k, arms). For maximisers, `upper` bounds Q*."""

    points: np.ndarray
    continuum: bool = False
    complete: bool = False
    upper: float | None = None


class Peak(NamedTuple):
    """The best `value` found, at each of `maxima`, which may repeat. `unit` is what tolerances are parts of.

    `settled` says that no proof could change the value, the first mix or `certified`. `boxes` is where a
    proof has left off: all maximisers lie in them.
    """

    value: float
    maxima: Found
    unit: float
    settled: bool = False
    boxes: np.ndarray | None = None

    @property
    def mix(self) -> np.ndarray:
        return self.maxima.points[0]

    @property
    def certified(self) -> bool:
        return self.maxima.upper is not None and self.maxima.upper - self.value <= CERTIFIED * self.unit

    def below(self, upper: float) -> Peak:
        """This peak with one more bound, which may be ∞."""
        if not upper < (np.inf if self.maxima.upper is None else self.maxima.upper):
            return self
        peak = self._replace(maxima=replace(self.maxima, upper=max(upper, self.value)))
        return peak._replace(settled=peak.certified)

    def raised(self, value: float, points: np.ndarray) -> Peak:
        """A higher peak of the same game. The samples missed it, so they may have set too small a unit."""
        return Peak(value, Found(points, upper=self.maxima.upper), max(self.unit, (value - self.value) / 2))
