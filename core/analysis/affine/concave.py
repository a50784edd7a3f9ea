"""Matrix games whose q is concave. Their equilibria form one convex set, and so do their maximisers."""

from typing import Any

import numpy as np
lazy from scipy.optimize import linprog

from core.analysis.affine.supports import bordered
from core.analysis.found import Found
from core.analysis.simplex import cleaned, clipped, premium
from core.analysis.tolerances import EQUAL, NEARLY_TO_THE_EDGE, SAME_ROOT

_ROUNDS = 60
_SOLVED = 1e-15  # a duality gap that is rounding
_DAMPING = 1e-13  # makes Newton's equations regular where the equilibria form a continuum
_MOST_SHRINKING = 1e-3  # of the gap, in one step
# An arm is in use if its share is this many times its shortfall. For an unused best reply both are tiny, so
# the ratios are tried in turn.
_MARGINS = (1e3, 1.0, 1e-3)


def central_equilibrium(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centre of the equilibria of a normalised game, and how far each arm falls short of the best there.

    An interior-point method follows xᵢ·shortfallᵢ = μ down to 0, with Mehrotra's predictor and corrector.
    """
    arms = len(matrix)
    point = np.full(arms, 1 / arms)
    level = (matrix @ point).max() + 1
    shortfall = level - matrix @ point
    system, diagonal = bordered(matrix), np.arange(arms)

    def step(target: np.ndarray | float) -> tuple[np.ndarray, np.ndarray, float, float]:
        side = np.append(level - matrix @ point - target / point, 1 - point.sum())
        solution = np.linalg.solve(system, side)
        move = solution[:-1]
        change = (target - shortfall * move) / point - shortfall
        return move, change, solution[-1], 1 / max(1.0, (-move / point).max(), (-change / shortfall).max())

    for _ in range(_ROUNDS):
        gap = point @ shortfall
        if gap < _SOLVED:
            break
        system[diagonal, diagonal] = matrix.diagonal() - shortfall / point - _DAMPING
        move, change, _, reach = step(0.0)
        shrinking = (point + reach * move) @ (shortfall + reach * change) / gap
        move, change, rise, reach = step(
            max(shrinking**3, _MOST_SHRINKING) * gap / arms - reach * move * change
        )
        reach *= NEARLY_TO_THE_EDGE
        point, shortfall, level = point + reach * move, shortfall + reach * change, level + reach * rise
    return point, shortfall


def concave_equilibria(matrix: np.ndarray) -> Found:
    """The centre of the equilibria; if they differ in value, also the best and the worst."""
    point, shortfall = central_equilibrium(matrix)
    for margin in _MARGINS:
        used, best = point > margin * shortfall, shortfall < margin * point
        system = bordered(matrix[np.ix_(best | used, used)])
        left, sizes, right = np.linalg.svd(system, full_matrices=False)
        guess = np.append(point[used], point @ matrix @ point)
        miss = np.eye(len(system))[-1] - system @ guess
        exact = np.zeros(len(matrix))
        exact[used] = (guess + (miss @ left / np.where(sizes > EQUAL, sizes, np.inf)) @ right)[:-1]
        exact = cleaned(clipped(exact))
        if premium(exact, matrix @ exact) <= EQUAL:
            free = right[sizes <= EQUAL]
            ends = _extremes(system, used, matrix) if np.abs(free[:, -1]).max(initial=0) > SAME_ROOT else []
            return Found(np.array([exact, *ends]), len(free) > 0, complete=True)
    return Found(clipped(point)[None])


def _extremes(system: np.ndarray, used: np.ndarray, matrix: np.ndarray) -> list[np.ndarray]:
    """The equilibria of lowest and highest value among the solutions of `system`."""
    ends = np.zeros((2, len(matrix)))
    replies = bordered(matrix[:, used])[:-1]
    bounds: Any = [(0, None)] * used.sum() + [(None, None)]  # SciPy's stubs omit this form
    value, side = np.eye(system.shape[1])[-1], np.eye(len(system))[-1]
    for end, sign in zip(ends, (1, -1), strict=True):
        solution = linprog(sign * value, replies, np.zeros(len(matrix)), system, side, bounds=bounds).x
        if solution is not None:
            end[used] = solution[:-1]
    return [cleaned(clipped(end)) for end in ends if end.any()]
