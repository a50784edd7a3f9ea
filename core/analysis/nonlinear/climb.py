"""The search for Q* in nonlinear games: climb from every sample that is a local best."""

import numpy as np

from core.analysis.nonlinear.family import Family
from core.analysis.nonlinear.line import flat_runs, line_tops
from core.analysis.nonlinear.newton import merged
from core.analysis.simplex import TIE, Found, cleaned, clipped, neighbours, preferred, premium, symmetric

_NEWTON_STEPS = 3.0 ** -np.arange(7)
_SLOPE_STEPS = 6.0 ** -np.arange(10)


def searched(family: Family) -> tuple[np.ndarray, np.ndarray]:
    """The local tops of each game (games, k, arms), "optimal" first, and their values; −∞ pads the rows."""
    heights = (family.sampled * family.samples).sum(axis=-1)
    around = heights[:, neighbours(family.arms, family.sample_count)].max(axis=-1)
    peaks = np.where(heights >= around - family.noise[:, None], heights, -np.inf)
    # Rounded, so that on a plateau the samples nearest the centre are taken.
    levels = ((peaks.max(axis=1, keepdims=True) - peaks) / family.units[:, None]).round(10)
    outwards = np.broadcast_to((family.samples**2).sum(axis=1), peaks.shape)
    seeds = np.lexsort((outwards, levels))[:, : family.seed_count]
    live = np.take_along_axis(peaks, seeds, axis=1) > -np.inf
    owners = np.nonzero(live)[0]
    tops, values = family.samples[seeds], np.full(seeds.shape, -np.inf)
    tops[live] = climbed(family, tops[live], owners, 1 / (family.sample_count - 1))
    values[live] = family.values(tops[live], owners)
    order = preferred(tops, values >= values.max(axis=1, keepdims=True) - TIE * family.units[:, None])
    return np.take_along_axis(tops, order[..., None], axis=1), np.take_along_axis(values, order, axis=1)


def listed_maxima(family: Family, tops: np.ndarray) -> Found:
    """Those of one game's `tops` that tie with the first, without repeats."""
    values = family.values(tops, np.zeros(len(tops), dtype=int))
    level = values[0] - TIE * family.units[0]
    found = merged(family, family.marginals, tops[values >= level])
    if family.arms > 2:
        return found
    line = family.samples[:0:-1]
    runs, real = flat_runs(family, line[:, 1], family.game.value(line) >= values[0] - family.noise[0])
    ends = line[runs[real], 1]
    shares = found.points[1:, 1:]
    apart = found.points[1:][~((ends[:, 0] <= shares) & (shares <= ends[:, 1])).any(axis=1)]
    corners = [point for point in line[runs[real].ravel()] if (point != tops[0]).any()]
    return Found(np.vstack([tops[0], *corners, apart]), bool(real.any()))


def climbed(family: Family, starts: np.ndarray, owners: np.ndarray, reach: float) -> np.ndarray:
    """The local top above each start (k, arms). With two arms it is sought within `reach`."""
    if family.is_huge:
        return cleaned(_pattern_search(family, starts.copy(), owners, 0.3))
    if family.arms == 2:
        return cleaned(line_tops(family, starts, owners, reach))
    points, moving = starts.copy(), np.arange(len(starts))
    for _ in range(family.afford(40)):
        before = points[moving]
        points[moving] = _uphill(family, before, owners[moving])
        moving = moving[np.abs(points[moving] - before).max(axis=1) > 1e-10]
        if not len(moving):
            break
    if family.kinked:
        slopes = family.linearised(family.marginals, points, owners).levels
        stuck = premium(points, slopes) > TIE
        points[stuck] = _pattern_search(family, points[stuck], owners[stuck], 0.01)
    return cleaned(points)


def _uphill(family: Family, points: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """The best of several steps along Newton's direction and along the slope."""
    slopes, bends, _ = family.linearised(family.marginals, points, owners)
    slopes = slopes - (slopes * points).sum(axis=1, keepdims=True)
    free = (points > 0) | (slopes > TIE)
    slopes = slopes * free
    onto = free[:, None] * (np.eye(family.arms) - free[..., None] / free.sum(axis=1)[:, None, None])
    sizes, axes = np.linalg.eigh(symmetric(onto @ bends @ onto))
    along = (onto @ slopes[..., None] * axes).sum(axis=1) / np.maximum(np.abs(sizes), 1e-7)
    newton = (onto @ axes @ along[..., None])[..., 0]
    newton /= np.maximum(np.abs(newton).max(axis=1, keepdims=True), 1)
    slopes /= np.maximum(2 * np.abs(slopes).max(axis=1, keepdims=True), 1e-300)
    steps = [
        newton[:, None] * _NEWTON_STEPS[:, None],
        0 * points[:, None],
        slopes[:, None] * _SLOPE_STEPS[:, None],
    ]
    tried = clipped(points[:, None] + np.concatenate(steps, axis=1))
    values = family.values(tried, owners)
    # Near the top, values differ only by rounding, and the first step is the one to trust.
    good = values >= values.max(axis=1, keepdims=True) - family.noise[owners, None]
    return tried[np.arange(len(points)), good.argmax(axis=1)]


def _pattern_search(family: Family, points: np.ndarray, owners: np.ndarray, radius: float) -> np.ndarray:
    """Climb without slopes, which mislead at kinks, by exchanges between arms and random directions."""
    random, eye = np.random.default_rng(0), np.eye(family.arms)
    values, radii = family.values(points, owners), np.full(len(points), radius)
    drifts = np.zeros_like(points)
    for _ in range(family.afford(120)):
        if not len(moving := np.flatnonzero(radii > 1e-14)):
            break
        pairs = random.integers(family.arms, size=(2, 32))
        directions = np.vstack([eye[pairs[0]] - eye[pairs[1]], random.normal(size=(32, family.arms))])
        steps = (directions - directions.mean(axis=1, keepdims=True)) * radii[moving, None, None]
        tried = clipped(
            points[moving, None] + np.hstack([steps, steps / 8, steps / 4 + drifts[moving, None]])
        )
        heights = family.values(tried, owners[moving])
        best, better = (
            tried[np.arange(len(moving)), heights.argmax(axis=1)],
            heights.max(axis=1) > values[moving],
        )
        moves = np.where(better[:, None], best - points[moving], 0)
        radii[moving] = np.maximum(np.abs(moves).max(axis=1), radii[moving] / 6).clip(0, 0.3)
        drifts[moving] = (drifts[moving] / 2 + moves).clip(-0.1, 0.1)
        points[moving[better]], values[moving[better]] = best[better], heights.max(axis=1)[better]
    return points
