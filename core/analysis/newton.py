"""The search for equilibria in nonlinear games of three or more arms."""

import numpy as np

from core.analysis.family import Family, Field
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
from core.analysis.supports import bordered

_STEPS = 3.0 ** -np.arange(6)[:, None]


def seeds(family: Family) -> np.ndarray:
    """Where to start in one game: samples that are nearest to equilibrium, and some from all over."""
    premiums = premium(family.samples, family.sampled[0])
    lows = np.flatnonzero(premiums <= premiums[neighbours(family.arms, family.sample_count)].min(axis=1))
    count = max(2, min(32, 400 // family.arms))
    lows = lows[np.argsort(premiums[lows], kind="stable")[:count]]
    return np.vstack([family.samples[lows], samples(family.arms, 15)[:count]])


def solved(family: Family, starts: np.ndarray) -> np.ndarray:
    """The equilibria that Newton's method reaches from `starts`, on x = the mix nearest to x + f(x)."""
    points, moving, own = starts.copy(), np.arange(len(starts)), np.zeros(len(starts), dtype=int)
    for _ in range(family.rounds(30)):
        if not len(moving):
            break
        here = points[moving]
        payoffs, slopes = family.linearised(family.payoffs, here, own[moving])
        target = projected(here + payoffs)
        miss = ((target - here) ** 2).sum(axis=1)
        # Arms in the target must pay the same, and the others must fall to zero.
        used = target > 0
        system = bordered(np.where(used[..., None], slopes, np.eye(family.arms)))
        system[:, :-1, -1] *= used
        side = np.zeros((*system.shape[:2], 1))
        side[:, :-1, 0] = np.where(used, (payoffs * target).sum(axis=1, keepdims=True) - payoffs, -here)
        across = system.swapaxes(1, 2)
        normal = across @ system
        damping = 1e-3 * miss + 1e-15 * normal.max(axis=(1, 2))
        move = np.linalg.solve(normal + damping[:, None, None] * np.eye(family.arms + 1), across @ side)[
            :, :-1, 0
        ]
        move = np.where(used, move, -here)
        moves = np.concatenate([move[:, None] * _STEPS, (target - here)[:, None] * _STEPS[1::2]], axis=1)
        tried = projected(here[:, None] + moves - 1e3 * (~used[:, None] & (here[:, None] + moves <= 0)))
        tried = clipped(tried)
        misses = _misses(family, tried)
        better = misses.min(axis=1) < 0.98 * miss
        points[moving[better]] = tried[better, misses[better].argmin(axis=1)]
        moving = moving[better & (misses.min(axis=1) > 1e-30)]
    misses = _misses(family, points[:, None])[:, 0]
    return cleaned(points[np.argsort(misses, kind="stable")[: (misses < (10 * TIE) ** 2).sum()]])


def _misses(family: Family, points: np.ndarray) -> np.ndarray:
    payoffs = family.payoffs(points, np.zeros(len(points), dtype=int))
    payoffs = (payoffs - payoffs.max(axis=-1, keepdims=True)) / family.units[0]
    return ((projected(points + payoffs) - points) ** 2).sum(axis=-1)


def drifted(family: Family, starts: np.ndarray) -> np.ndarray:
    """`starts` after a while of moving towards the better arms, each step corrected by looking ahead."""
    points, own = starts, np.zeros(len(starts), dtype=int)
    rates = np.full((len(starts), 1), 1 / family.units[0])
    for _ in range(family.rounds(150)):
        payoffs = family.payoffs(points, own)
        ahead = projected(points + rates * (payoffs - payoffs.max(axis=1, keepdims=True)))
        later = family.payoffs(ahead, own)
        change, move = (
            np.linalg.norm(d - d.mean(axis=1)[:, None], axis=1) for d in (later - payoffs, ahead - points)
        )
        safe = (rates[:, 0] * change <= 0.9 * move)[:, None]
        points = np.where(
            safe, projected(points + rates * (later - later.max(axis=1, keepdims=True))), points
        )
        rates = np.minimum(rates * np.where(safe, 1.2, 0.4), 10 / family.units[0])
    return clipped(points)


def merged(family: Family, field: Field, points: np.ndarray) -> Found:
    """Equilibria of `field` without repeats. Many at which some direction is free suggest a continuum."""
    points = points[distinct(points, 1e-7)]
    if len(points) < 2:
        return Found(points)
    loose = (points > 0).sum(axis=1) > 1
    for part in np.array_split(np.flatnonzero(loose), 1 + len(points) * family.arms**2 // 2**20):
        slopes = family.linearised(field, points[part], np.zeros(len(part), dtype=int))[1]
        used = points[part] > 0
        system = bordered(np.where(used[..., None], slopes, np.eye(family.arms)))
        system[:, :-1, -1] *= used
        loose[part] = np.linalg.svd(system, compute_uv=False)[:, -1] < 1e-4
    kept = distinct(points, np.where(loose, 0.02, 1e-5))
    return Found(points[kept][:LISTED], continuum=bool(loose[kept].sum() >= 4))
