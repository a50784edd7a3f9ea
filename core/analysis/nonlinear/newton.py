"""The search for equilibria in nonlinear games of three or more arms."""

import numpy as np

from core.analysis.affine.supports import bordered
from core.analysis.nonlinear.family import Family, Field
from core.analysis.simplex import (
    LISTED,
    TIE,
    Found,
    cleaned,
    clipped,
    distinct,
    neighbours,
    premium,
    projected,
    samples,
)

_STEPS = 3.0 ** -np.arange(6)[:, None]


def seeds(family: Family) -> np.ndarray:
    """Where to start in one game: samples that are nearest to equilibrium, and some from all over."""
    premiums = premium(family.samples, family.sampled[0])
    lows = np.flatnonzero(premiums <= premiums[neighbours(family.arms, family.sample_count)].min(axis=1))
    count = family.seed_count
    lows = lows[np.argsort(premiums[lows], kind="stable")[:count]]
    return np.vstack([family.samples[lows], samples(family.arms, 15)[:count]])


def solved(family: Family, starts: np.ndarray) -> np.ndarray:
    """The equilibria that Newton's method reaches from `starts`, on x = the mix nearest to x + f(x)."""
    points, moving, misses = starts.copy(), np.arange(len(starts)), np.ones(len(starts))
    for _ in range(family.afford(30)):
        if not len(moving):
            break
        here, own = points[moving], 0 * moving
        payoffs, slopes, units = family.linearised(family.payoffs, here, own)
        misses[moving] = miss = _miss(here, payoffs)
        tried = _steps(here, payoffs, slopes, miss)
        payoffs = family.payoffs(tried, own)
        after = _miss(tried, (payoffs - payoffs.max(axis=-1, keepdims=True)) / units[:, None, None])
        better = after.min(axis=1) < 0.98 * miss
        moving, tried, after = moving[better], tried[better], after[better]
        points[moving], misses[moving] = (
            tried[np.arange(len(moving)), after.argmin(axis=1)],
            after.min(axis=1),
        )
        # On a steep cost, the units are so large that a real miss looks like none.
        moving = moving[(misses[moving] > 1e-30) | (units[better] > family.units[0])]
    points = cleaned(points[np.argsort(misses, kind="stable")[: (misses < (10 * TIE) ** 2).sum()]])
    payoffs = family.game.payoffs(points)
    return points[premium(points, payoffs) <= 1e-8 * np.maximum(family.units[0], np.abs(payoffs.max(axis=1)))]


def _miss(points: np.ndarray, payoffs: np.ndarray) -> np.ndarray:
    return ((projected(points + payoffs) - points) ** 2).sum(axis=-1)


def _system(slopes: np.ndarray, used: np.ndarray) -> np.ndarray:
    """The linear equations which say that the used arms pay the same, and that the others are given."""
    system = bordered(np.where(used[..., None], slopes, np.eye(used.shape[1])))
    system[:, :-1, -1] *= used
    return system


def _steps(points: np.ndarray, payoffs: np.ndarray, slopes: np.ndarray, miss: np.ndarray) -> np.ndarray:
    """Points to try (k, steps, arms): along the damped Newton step, and towards the better arms."""
    target = projected(points + payoffs)
    used = target > 0
    system = _system(slopes, used)
    side = np.where(used, (payoffs * target).sum(axis=1, keepdims=True) - payoffs, -points)
    across = system.swapaxes(1, 2)
    normal = across @ system
    normal += (1e-3 * miss + 1e-15 * normal.max(axis=(1, 2)))[:, None, None] * np.eye(normal.shape[1])
    newton = np.where(used, np.linalg.solve(normal, across[..., :-1] @ side[..., None])[:, :-1, 0], -points)
    tried = points[:, None] + np.hstack([newton[:, None] * _STEPS, (target - points)[:, None] * _STEPS[1::2]])
    return clipped(projected(np.where(used[:, None] | (tried > 0), tried, -1e3)))


def drifted(family: Family, starts: np.ndarray) -> np.ndarray:
    """`starts` after a while of moving towards the better arms, each step corrected by looking ahead."""

    def leads(points: np.ndarray) -> np.ndarray:
        payoffs = family.payoffs(points, np.zeros(len(points), dtype=int))
        return (payoffs - payoffs.max(axis=1, keepdims=True)) / family.spans[0]

    points, rates = starts, np.ones((len(starts), 1))
    for _ in range(family.afford(150)):
        now = leads(points)
        ahead = projected(points + rates * now)
        later = leads(ahead)
        safe = rates * (later - now).std(axis=1)[:, None] <= 0.9 * (ahead - points).std(axis=1)[:, None]
        points = np.where(safe, projected(points + rates * later), points)
        rates = np.minimum(rates * np.where(safe, 1.2, 0.4), 1e4)
    return clipped(points)


def merged(family: Family, field: Field, points: np.ndarray) -> Found:
    """Equilibria of `field` without repeats. Many at which some direction is free suggest a continuum."""
    points = points[distinct(points, 1e-7)]
    free, vague = np.zeros((2, len(points)), dtype=bool)
    mixed = np.flatnonzero((points > 0).sum(axis=1) > 1)[: family.jacobians]
    if len(points) > 1 and len(mixed) and not family.is_huge:
        _, slopes, units = family.linearised(field, points[mixed], 0 * mixed)
        firmness = np.linalg.svd(_system(slopes, points[mixed] > 0), compute_uv=False)[:, -1]
        free[mixed], vague[mixed] = firmness < 1e-4, firmness * units < 1e-4 * family.units[0]
    kept = distinct(points, np.where(free, 0.02, np.where(vague, 1e-3, 1e-5)))
    return Found(points[kept][:LISTED], continuum=bool(free[kept].sum() >= 4))
