"""What depends on the game alone: Q*, its maximisers and the equilibria."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from core.analysis.affine.equilibria import matrix_equilibria
from core.analysis.affine.maxima import face_maxima, form_of, matrix_maxima
from core.analysis.affine.supports import values
from core.analysis.nonlinear.climb import listed_maxima, searched
from core.analysis.nonlinear.family import Family
from core.analysis.nonlinear.line import line_equilibria, line_stabilities
from core.analysis.nonlinear.monotone import concave_maximum, only_equilibrium
from core.analysis.nonlinear.newton import drifted, merged, seeds, solved
from core.analysis.nonlinear.proof import highest_payoff, highest_top, proved_equilibria, proved_maxima
from core.analysis.report import Equilibrium, Stability
from core.analysis.simplex import (
    CERTIFIED,
    FEW_ARMS,
    LISTED,
    TIE,
    Found,
    normalised,
    reach,
    separated,
    softened,
    symmetric,
    unit_of,
)
from core.analysis.stability import stabilities
from core.game import Game


@dataclass(frozen=True, eq=False)
class Solution:
    """`unit` is the size of the game's payoff differences, of which tolerances are fractions."""

    q_star: float
    maxima: Found
    equilibria: Found
    stability: list[Stability]
    unit: float

    @property
    def certified(self) -> bool:
        return self.maxima.upper is not None and self.maxima.upper - self.q_star <= CERTIFIED * self.unit

    def ranked_equilibria(self, game: Game) -> tuple[Equilibrium, ...]:
        points = self.equilibria.points
        points.flags.writeable = False
        worth = game.value(points) + 0.0
        order = np.lexsort((*-points.T[::-1], ((self.q_star - worth) / self.unit).round(10)))
        return tuple(Equilibrium(points[k], float(worth[k]), self.stability[k]) for k in order)


@lru_cache(maxsize=32)
def solve(game: Game, prove: bool) -> Solution:
    quick = solve(game, False) if prove else None
    if game.matrix is not None:
        return _solve_matrix(softened(game.matrix), quick)
    return _solve_formulas(Family([game], effort=4 if prove else 1), quick)


def _solve_matrix(matrix: np.ndarray, quick: Solution | None) -> Solution:
    """The quick solution, or given that, the proved one."""
    form = separated(matrix)
    prove, unit = quick is not None, float(unit_of(form))
    maxima = quick.maxima if quick and quick.maxima.complete else matrix_maxima(form, prove)
    q_star = float(values(form, maxima.points[:1])[0])
    if quick and q_star <= quick.q_star + 10 * TIE * unit:
        kept = quick.maxima.points[0]
        others = maxima.points[np.abs(maxima.points - kept).max(axis=1) > 1e-6]
        q_star, maxima = quick.q_star, replace(maxima, points=np.vstack([kept, others])[:LISTED])
    found = quick.equilibria if quick and quick.equilibria.complete else matrix_equilibria(matrix, prove)
    slopes = normalised(matrix)
    payoffs = found.points @ slopes.T
    best = payoffs >= payoffs.max(axis=1, keepdims=True) - 100 * TIE
    slopes = np.broadcast_to(slopes, (len(best), *slopes.shape))
    stability = stabilities(found.points, best, slopes, 100 * TIE, found.complete and not found.continuum)
    # Other huge entries blur the search: then claim only what holds at the size of the best mix's payoffs.
    fine = min(unit, float(reach(maxima.points[:1] @ np.abs(symmetric(form)), maxima.points[:1])))
    if maxima.upper is not None and TIE * unit > CERTIFIED * fine:
        maxima = replace(maxima, complete=False, upper=maxima.upper + 100 * TIE * unit)
    found = replace(found, complete=found.complete and bool(TIE * unit_of(matrix) <= CERTIFIED * fine))
    return Solution(q_star, maxima, found, stability, fine)


def _solve_formulas(family: Family, quick: Solution | None) -> Solution:
    """The quick solution, or given that, the proved one."""
    if quick:
        maxima, found = quick.maxima, quick.equilibria
        if family.is_large:
            better, found = _maxima(family), _equilibria(family)
            maxima = _better(family.game, maxima, better.points, quick.unit)
        maxima = _better(family.game, maxima, found.points, quick.unit)
        if family.is_huge:
            maxima = replace(maxima, upper=highest_payoff(family))
        else:
            maxima = concave_maximum(family, maxima) or proved_maxima(family, maxima)
            found = only_equilibrium(family, found) or proved_equilibria(family, found)
    else:
        maxima, found = _maxima(family), _equilibria(family)
    q_star = float(family.values(maxima.points[:1], np.zeros(1, dtype=int))[0])
    unit = max(float(family.units[0]), (q_star - quick.q_star) / 2 if quick else 0)
    return Solution(q_star, maxima, found, _stabilities(family, found.points), unit)


def _better(game: Game, maxima: Found, points: np.ndarray, unit: float) -> Found:
    """`maxima`, unless one of `points` is really worth more."""
    gains = game.value(points) - game.value(maxima.points[0])
    return Found(points[[gains.argmax()]]) if (gains > 10 * TIE * unit).any() else maxima


def _maxima(family: Family) -> Found:
    tops, heights = searched(family)
    return listed_maxima(family, tops[0, heights[0] > -np.inf])


def _equilibria(family: Family) -> Found:
    if family.arms == 2:
        return line_equilibria(family, np.empty(0))
    starts = seeds(family)
    points = solved(family, starts)
    if not len(points):
        points = solved(family, drifted(family, starts))
    vertices = np.eye(family.arms)
    payoffs = family.game.payoffs(vertices)
    pure = vertices[payoffs.diagonal() >= payoffs.max(axis=1) - family.noise[0]]
    return merged(family, family.payoffs, np.vstack([pure, points]))


def _stabilities(family: Family, points: np.ndarray) -> list[Stability]:
    if family.arms == 2:
        return line_stabilities(family, points)
    payoffs = family.game.payoffs(points)
    tops = payoffs.max(axis=1, keepdims=True)
    margins = 1e-8 * np.maximum(family.units[0], 2e-4 * np.abs(tops))
    strict = ((payoffs >= tops - margins) | (points > 0)).sum(axis=1) == 1
    result = np.where(strict, "stable", "undecided")
    if len(mixed := np.flatnonzero(~strict)[: family.jacobians]):
        levels, slopes, _ = family.linearised(family.payoffs, points[mixed], 0 * mixed)
        best = (levels > -1e-8) | (points[mixed] > 0)
        # On a smooth spot the slopes towards the vertices, weighted by the shares, cancel.
        uneven = np.ptp(slopes @ points[mixed, :, None], axis=(1, 2))
        smooth = uneven < 1e-3 * (1 + np.abs(slopes).max(axis=(1, 2)))
        result[mixed] = np.where(smooth, stabilities(points[mixed], best, slopes, 1e-5, False), "undecided")
    return result.tolist()


def is_checked_in_sweeps(game: Game) -> bool:
    """Whether a proof is quick enough to look for missed peaks at every point."""
    return game.matrix is None and len(game.arms) <= 4 and not Family([game]).is_large


def optima(games: Sequence[Game]) -> list[tuple[float, np.ndarray]]:
    """Q* and the mix "optimal" of each game, from the search and, where that is quick, the proof."""
    kinds = defaultdict(list)
    for index, game in enumerate(games):
        kinds[game.trees if game.matrix is None else len(game.matrix)].append(index)
    results: dict[int, tuple[float, np.ndarray]] = {}
    for indices in kinds.values():
        size = max(1, 512 // games[indices[0]].spec.arm_count ** 2)
        for start in range(0, len(indices), size):
            batch = indices[start : start + size]
            results.update(zip(batch, _optima([games[index] for index in batch]), strict=True))
    return [results[index] for index in range(len(games))]


def _optima(games: list[Game]) -> list[tuple[float, np.ndarray]]:
    if games[0].matrix is None:
        family = Family(games)
        tops = searched(family)[0][:, :1]
        if is_checked_in_sweeps(games[0]):
            tops = np.array(
                [[highest_top(Family([g], effort=4), top[0])] for g, top in zip(games, tops, strict=True)]
            )
        heights = family.values(tops, np.arange(len(games)))
    else:
        matrices = np.array([separated(softened(game.matrix)) for game in games if game.matrix is not None])
        if matrices.shape[-1] <= FEW_ARMS:
            tops = face_maxima(form_of(matrices))[0][:, :1]
        else:
            tops = np.array([matrix_maxima(matrix, prove=False).points[:1] for matrix in matrices])
        heights = values(matrices, tops)
    return list(zip(heights[:, 0].tolist(), tops[:, 0].copy(), strict=True))
