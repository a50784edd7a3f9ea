"""The equilibria of a game with affine payoffs."""

from math import comb

import numpy as np

from core.analysis.affine.concave import concave_equilibria
from core.analysis.affine.supports import ascended, in_equilibrium, listing, on_faces, polished
from core.analysis.simplex import (
    FEW_ARMS,
    TIE,
    Found,
    clipped,
    curvatures,
    faces,
    normalised,
    samples,
    symmetric,
)

QUICK_FACES, PROOF_FACES = 600, 100_000


def matrix_equilibria(matrix: np.ndarray, prove: bool) -> Found:
    """Every isolated equilibrium and the corners of each continuum, as far as the work allows."""
    matrix, arms = normalised(matrix), len(matrix)
    if arms > FEW_ARMS and curvatures(matrix)[-1] <= TIE * arms:
        return concave_equilibria(matrix)
    points, complete = _enumerated(matrix, PROOF_FACES if prove else QUICK_FACES)
    if not complete and arms > FEW_ARMS:
        points = np.vstack([_searched(matrix, prove), points])
    return listing(matrix, points, complete)


def _enumerated(matrix: np.ndarray, work: int) -> tuple[np.ndarray, bool]:
    """The equilibria on each face, smallest faces first, and whether all were examined."""
    arms = len(matrix)
    found: list[np.ndarray] = []
    loose: list[tuple[np.ndarray, int]] = []

    def examine(supports: np.ndarray, rows: np.ndarray) -> np.ndarray:
        freedoms = []
        for start in range(0, len(supports), 2048):
            points, inside, freedom = on_faces(
                matrix, supports[start : start + 2048], rows[start : start + 2048]
            )
            points = points[inside & (freedom == 0)]
            found.append(points[in_equilibrium(matrix, points)])
            freedoms.append(freedom)
        return np.concatenate(freedoms)

    for size in range(1, arms + 1):
        if (work := work - comb(arms, size) * (1 + arms // 32)) < 0 and size > 1:
            return np.vstack(found), False
        supports = faces(arms, size)
        freedom = examine(supports, supports)
        loose += [(supports[freedom == k], k) for k in range(1, min(freedom.max(), arms - size) + 1)]
    # Where a face's own equations leave k directions free, a corner is where k unused arms tie as well.
    for supports, free in loose:
        count, size = supports.shape
        choices = faces(arms - size, free)
        if (work := work - count * len(choices) * (3 + arms // 32)) < 0:
            return np.vstack(found), False
        if count:
            unused = np.nonzero((supports[..., None] != np.arange(arms)).all(axis=1))[1].reshape(count, -1)
            supports = supports.repeat(len(choices), axis=0)
            examine(supports, np.hstack([supports, unused[:, choices].reshape(-1, free)]))
    return np.vstack(found), True


def _searched(matrix: np.ndarray, prove: bool) -> np.ndarray:
    """Some equilibria of a large game: the tops of its potential, if it has one, and ends of pivot paths."""
    arms = len(matrix)
    offsets = matrix.mean(axis=1) - matrix.mean(axis=0)
    starts = samples(arms, arms + 8)[:: 1 if prove else 1 + arms // 8]
    guesses = [ascended(symmetric(matrix + offsets), starts[:64], 200 + 2 * arms)]
    guesses += [_lemke_howson(matrix, arm) for arm in range(0, arms, 1 + arms // (16 if prove else 2))]
    points = polished(matrix, np.vstack(guesses))
    return points[in_equilibrium(matrix, points)]


def _lemke_howson(matrix: np.ndarray, dropped: int) -> np.ndarray:
    """The end of the path of complementary pivots that starts by playing one arm, cut off if it is long."""
    arms = len(matrix)
    nudged = 1 + 1e-10 * np.random.default_rng(0).random((arms, 1))  # so that no two rows tie
    tableau = np.hstack([matrix + 2, np.eye(arms), nudged])
    basis, entering = np.arange(arms, 2 * arms), dropped
    for _ in range(100 + arms):
        column = tableau[:, entering].copy()
        row = np.argmax(np.where(column > 1e-9, column, 0) / np.maximum(tableau[:, -1], 1e-30))
        if column[row] <= 1e-9:
            break
        pivot = tableau[row] / column[row]
        tableau -= column[:, None] * pivot
        tableau[row] = pivot
        leaving, basis[row] = basis[row], entering
        if leaving % arms == dropped:
            break
        entering = int(leaving + arms) % (2 * arms)
    solution = np.zeros(2 * arms)
    solution[basis] = tableau[:, -1]
    return clipped(solution[:arms] + 1e-13)
