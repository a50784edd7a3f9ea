"""The identity behind the proof, Aₙ = Mₙ + Kₙ − Rₙ, with each term from its own definition.

Over k = 0 to n − 1, and with Φₖ = Φ(x̄ₖ):

    Mₙ = Σ Δₖ₊₁·q(x̄ₖ) / Wₙ
    Kₙ = Σ Sₖ₊₁·(Φₖ₊₁ − Φₖ) / Wₙ
    Rₙ = Σ Sₖ₊₁·(Φₖ₊₁ − Φₖ − ∇Φ(x̄ₖ)·(x̄ₖ₊₁ − x̄ₖ)) / Wₙ
"""

from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis, potential_steps
from core.result import Floats
from core.theory.run import Run

_FAINT = 1e-7  # a step with Δ/S below this moves x̄ too little for a difference of two states to show it


@dataclass(frozen=True, eq=False)
class Identity:
    """Each term at steps 1 to n, shape (n,), NaN while Wₙ = 0.

    `kronecker` and `remainder` are None unless a potential is known and the memory is full or weighted.
    """

    average: Floats
    mixes: Floats
    kronecker: Floats | None = None
    remainder: Floats | None = None

    @property
    def rest(self) -> Floats:
        """Aₙ − Mₙ."""
        return self.average - self.mixes

    @property
    def mismatch(self) -> float | None:
        """The largest difference between the two sides, which rounding alone should explain."""
        if self.kronecker is None or self.remainder is None:
            return None
        return float(np.nanmax(np.abs(self.rest - self.kronecker + self.remainder), initial=0))


def identity(run: Run, analysis: Analysis) -> Identity:
    """The terms along a run."""
    path = run.trace
    mixes = run.per_weight(path.weights, run.values[:-1])
    if not analysis.has_potential or run.scenario.memory.kind not in ("full", "weighted"):
        return Identity(path.average, mixes)

    before, after = path.shares[:-1], path.shares[1:]
    slopes = run.payoffs[:, 1:] - run.payoffs[:, :1]
    factors = run.scenario.start_weight + run.total_weights
    climbs = potential_steps(run.game, before, after)
    tangents = np.einsum("ki,ki->k", slopes[:-1], (after - before)[:, 1:])

    # A faint step is Δ/S times the way to the arm played, and so short that the trapezoid rule gives Φ.
    faint = np.flatnonzero(path.weights < _FAINT * factors)
    ways = (np.eye(before.shape[1])[path.plays[faint]] - before[faint])[:, 1:]
    factors[faint] = path.weights[faint]
    tangents[faint] = np.einsum("ki,ki->k", slopes[faint], ways)
    climbs[faint] = (tangents[faint] + np.einsum("ki,ki->k", slopes[faint + 1], ways)) / 2

    return Identity(
        path.average, mixes, run.per_weight(factors, climbs), run.per_weight(factors, climbs - tangents)
    )
