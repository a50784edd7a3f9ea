"""Points of the simplex: tidying, ordering and sampling them."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from math import comb

import numpy as np

# Tolerances on payoffs are fractions of a game's `unit`.
TIE = 1e-11  # values this close are equal
CERTIFIED = 1e-6  # Q* is certified when its upper bound is this close
FEW_ARMS = 8  # up to here, every face of a matrix game is solved, for many games at once
LISTED = 256  # the most maximisers or equilibria that a report holds

_SMALL = 0.01  # smaller payoffs may be mere rounding, so they set no tolerance
_DENOMINATOR = 2**10 * 3**2 * 5**3 * 7 * 11 * 13


@dataclass(frozen=True, eq=False)
class Found:
    """Maximisers or equilibria, as `points` of shape (k, arms). For maximisers, `upper` bounds Q*."""

    points: np.ndarray
    continuum: bool = False
    complete: bool = False
    upper: float | None = None


def unit_of(payoffs: np.ndarray) -> np.ndarray:
    """Half the range of `payoffs` (..., k, arms), with a floor that keeps `TIE` above their rounding."""
    low, high = payoffs.min(axis=(-2, -1)), payoffs.max(axis=(-2, -1))
    return np.maximum(np.maximum((high - low) / 2, 2e-4 * np.maximum(high, -low)), 1e-290)


def reach(payoffs: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The largest payoff that may widen the unit, given the payoffs (..., k, arms) at the best `points`."""
    return 100 * np.abs(payoffs * points).sum(axis=-1).max(axis=-1, initial=_SMALL)


def normalised(matrices: np.ndarray) -> np.ndarray:
    """The same games, with payoffs shifted and scaled into [−1, 1]."""
    middle = (matrices.max(axis=(-2, -1)) + matrices.min(axis=(-2, -1))) / 2
    return (matrices - middle[..., None, None]) / unit_of(matrices)[..., None, None]


def softened(matrix: np.ndarray) -> np.ndarray:
    """`matrix` with a mild penalty for any arm that a huge one closes, which would blur the other arms.

    No maximiser or equilibrium uses such an arm, before or after.
    """
    tops = matrix.max(axis=1)
    order = np.argsort(-tops)
    sizes = np.maximum.accumulate(np.abs(matrix).max(axis=1)[order].clip(_SMALL))[:-1]
    cuts = np.flatnonzero(tops[order[1:]] < -1e4 * sizes)
    if not len(cuts):
        return matrix
    return np.where(tops[:, None] < -1e4 * sizes[cuts[0]], -10 * sizes[cuts[0]], matrix)


def separated(matrix: np.ndarray) -> np.ndarray:
    """A matrix with the same maximisers and Q*, and a mild penalty for any pair that a huge one keeps apart.

    Between such arms q is convex, before and after, so no maximiser uses both.
    """
    form = symmetric(matrix)
    size = max(np.abs(form.diagonal()).max(), form.max(), _SMALL)
    return np.where(form < -1e4 * size, -10 * size, form) if form.min() < -1e4 * size else matrix


def symmetric(matrices: np.ndarray) -> np.ndarray:
    return (matrices + matrices.swapaxes(-1, -2)) / 2


def premium(points: np.ndarray, payoffs: np.ndarray) -> np.ndarray:
    """φ: how much more the best arm pays than the mix does."""
    return (points * (payoffs.max(axis=-1, keepdims=True) - payoffs)).sum(axis=-1)


def clipped(points: np.ndarray) -> np.ndarray:
    """`points` with negative and rounding-sized shares set to zero, and the rest scaled to sum to 1."""
    points = np.where(points > 1e-14, points, 0.0)
    return points / points.sum(axis=-1, keepdims=True)


def projected(points: np.ndarray) -> np.ndarray:
    """The nearest points of the simplex."""
    levels = (np.cumsum(-np.sort(-points), axis=-1) - 1) / np.arange(1, points.shape[-1] + 1)
    return np.maximum(points - levels.max(axis=-1, keepdims=True), 0.0)


def cleaned(points: np.ndarray) -> np.ndarray:
    """`points`, with each that is within rounding of simple fractions moved onto them."""
    fractions = np.rint(points * _DENOMINATOR) / _DENOMINATOR
    return np.where((np.abs(fractions - points) < 5e-14).all(axis=-1, keepdims=True), fractions, points)


def preferred(points: np.ndarray, eligible: np.ndarray) -> np.ndarray:
    """The order of `points` (..., k, arms) in which the first is "optimal".

    Eligible points come first, then those nearest the uniform mix, then those with most on the last arms.
    """
    shares = -np.moveaxis(points.round(7), -1, 0)
    return np.lexsort((*shares, (points**2).sum(axis=-1).round(7), ~eligible))


def distinct(points: np.ndarray, radius: float | np.ndarray = 1e-9) -> np.ndarray:
    """The indices of the points (k, arms) that are outside the radius of every earlier one kept.

    It stops one past `LISTED`.
    """
    radii = np.broadcast_to(radius, len(points))
    if len(points) <= LISTED:  # most lists repeat nothing, which one projection shows
        shadow = np.sort(points @ np.sin(np.arange(points.shape[1]) ** 2 + 1.0))
        if (np.diff(shadow) > radii.max(initial=0) * points.shape[1]).all():
            return np.arange(len(points))
    kept: list[int] = []
    left = np.arange(len(points))
    while len(left) and len(kept) <= LISTED:
        kept.append(int(left[0]))
        left = left[np.abs(points[left] - points[left[0]]).max(axis=1) > radii[left[0]]]
    return np.array(kept, dtype=int)


@lru_cache(maxsize=32)
def tangents(arms: int) -> np.ndarray:
    """An orthonormal basis (arms, arms − 1) of the directions that stay on the simplex."""
    sizes = np.arange(1, arms)
    return (np.triu(np.ones((arms, arms - 1))) - np.eye(arms, arms - 1, -1) * sizes) / np.sqrt(
        sizes**2 + sizes
    )


def curvatures(matrices: np.ndarray) -> np.ndarray:
    """The eigenvalues, ascending, of the quadratic forms (..., k, k) along the simplex."""
    basis = tangents(matrices.shape[-1])
    return np.linalg.eigvalsh(basis.T @ symmetric(matrices) @ basis)


@lru_cache(maxsize=64)
def faces(arms: int, size: int) -> np.ndarray:
    """Every set of `size` arms, as rows of arm numbers."""
    return np.array(list(combinations(range(arms), size)), dtype=int).reshape(comb(arms, size), size)


@lru_cache(maxsize=16)
def samples(arms: int, count: int) -> np.ndarray:
    """About `count` fixed points: the centre, a lattice, and random ones if the lattice is coarse."""
    steps = 1
    while comb(steps + arms, arms - 1) <= count:
        steps += 1
    bars = faces(steps + arms - 1, arms - 1)
    lattice = (np.diff(bars, prepend=-1, append=steps + arms - 1) - 1) / steps
    spare = max(count - len(lattice), count // 4) if steps < 2 * arms else 0
    scattered = np.random.default_rng(arms).exponential(size=(spare, arms)) ** 2 if spare else lattice[:0]
    return np.vstack([np.full(arms, 1 / arms), lattice, clipped(scattered)])


@lru_cache(maxsize=16)
def neighbours(arms: int, count: int) -> np.ndarray:
    """For each of `samples(arms, count)`, the indices of the few nearest to it."""
    points = samples(arms, count)
    distances = (points**2).sum(axis=1) - 2 * points @ points.T
    nearest = min(2 * arms, 12, len(points) - 2) + 1
    return np.argpartition(distances, nearest, axis=1)[:, :nearest].copy()
