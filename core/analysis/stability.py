"""Whether best-reply dynamics, dx/dt = BR(x) − x, return to an equilibrium."""

import numpy as np

from core.analysis.report import Stability
from core.analysis.simplex import curvatures, tangents

_WORK = 2**19  # entries in all the Jacobians


def stabilities(
    points: np.ndarray, best: np.ndarray, slopes: np.ndarray, tolerance: float, neutral_attracts: bool
) -> list[Stability]:
    """The stability of each equilibrium (k, arms), whose best replies are marked in `best`.

    `slopes` (k, arms, arms) are the payoffs' Jacobians. `neutral_attracts` says that the game is affine and
    the equilibria isolated, so that zero curvature, as in rock-paper-scissors, still attracts.
    """
    result = np.full(len(points), "stable", dtype=object)
    counts = best.sum(axis=1)
    affordable = np.cumsum(counts**2) <= _WORK
    result[(counts > 1) & ~affordable] = "undecided"
    for count in set(counts[affordable].tolist()) - {1}:
        group = np.flatnonzero((counts == count) & affordable)
        # Near an equilibrium only its best replies are played: the other arms just fade.
        arms = np.nonzero(best[group])[1].reshape(-1, count)
        local = slopes[group[:, None, None], arms[..., None], arms[:, None]]
        shares = points[group[:, None], arms]
        bends = curvatures(local)
        attracts = bends[:, -1] < (tolerance if neutral_attracts else -tolerance)
        repels = bends[:, 0] > tolerance
        escapes = repels | _escapes(local, shares, bends[:, -1] > tolerance, tolerance)
        if count == 3:
            spin = np.where((shares > 0).all(axis=1), _spin(local, tolerance), 0)
            attracts, repels, escapes = attracts | (spin > 0), repels | (spin < 0), escapes | (spin < 0)
        everywhere = repels & (count == points.shape[1])
        result[group] = np.select(
            [attracts, everywhere, escapes], ["stable", "unstable", "saddle"], "undecided"
        )
    return result.tolist()


def _escapes(local: np.ndarray, shares: np.ndarray, curves_up: np.ndarray, tolerance: float) -> np.ndarray:
    """Whether some path surely leaves."""
    count = local.shape[-1]
    # Column j is how the payoffs change while arm j is played. If arm j gains most, it is played for good.
    drifts = local - local @ shares[..., None]
    leads = drifts.diagonal(axis1=1, axis2=2)[:, None] - drifts + np.diag(np.full(count, np.inf))
    runaway = (leads > tolerance).all(axis=1).any(axis=1)
    along = tangents(count).T @ local @ tangents(count)
    has_potential = np.abs(along - along.swapaxes(1, 2)).max(axis=(1, 2)) <= tolerance
    wrong_index = np.linalg.slogdet(tolerance * np.eye(count - 1) - along).sign < 0
    return runaway | ((shares > 0).all(axis=1) & ((has_potential & curves_up) | wrong_index))


def _spin(local: np.ndarray, tolerance: float) -> np.ndarray:
    """Where three arms beat each other in a cycle: 1 if play spirals in, −1 if out. Elsewhere 0.

    Each turn multiplies the distance by the product of the losses over the product of the wins.
    """
    gains = local - local.diagonal(axis1=1, axis2=2)[:, None]
    forward, backward = gains[:, [1, 2, 0], [0, 1, 2]], gains[:, [2, 0, 1], [0, 1, 2]]
    cyclic = np.abs((np.sign(forward) - np.sign(backward)).sum(axis=1)) == 6
    balance = np.cbrt(forward.prod(axis=1)) + np.cbrt(backward.prod(axis=1))
    return np.where(cyclic & (np.abs(balance) > tolerance), np.sign(balance), 0)
