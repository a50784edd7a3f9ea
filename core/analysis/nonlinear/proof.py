"""Branch and bound on nonlinear games: an upper bound on Q*, and that nothing is missing from a list."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from core.analysis.nonlinear.climb import climbed, listed_maxima
from core.analysis.nonlinear.family import Family
from core.analysis.nonlinear.line import line_equilibria
from core.analysis.nonlinear.newton import merged, solved
from core.analysis.simplex import CERTIFIED, TIE, Found, distinct, preferred
from core.formula import Node, gradient
from core.formula.boxes import centres, halved, linear_maximum, whole, widths
from core.formula.interval import Bounds
from core.game.model import value_tree
from core.scenario.games import share_names

WORK = 80_000_000  # operations times boxes, for each of the two proofs
RESOLUTION = 1e-4  # in a complete list, every solution is this close to a listed one
_OVERHEAD = 600  # an operation on no boxes costs as much as this many boxes add
_BATCH = 2048


class _Proof:
    """Splits the boxes that are still open, the most urgent first, until none is or the work is done."""

    def __init__(self, family: Family, found: Found) -> None:
        self.family, self.found, self.unit = family, found, float(family.units[0])
        self.payoffs = self.bounds(list(family.trees))
        self.work, self.cost = WORK, self.payoffs.size + 8 * family.arms

    @property
    def search_cost(self) -> int:
        return self.family.afford(20) * (self.cost * _OVERHEAD + 16 * self.family.arms**2)

    def bounds(self, trees: list[Node]) -> Bounds:
        return Bounds(trees, self.family.arms, self.family.game.params)

    def urgency(self, boxes: np.ndarray) -> np.ndarray:
        """A number for each box, and −∞ if the box holds no solution."""
        raise NotImplementedError

    def is_open(self, boxes: np.ndarray, urgency: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def search(self, boxes: np.ndarray) -> None:
        """Look for solutions in a few boxes that no known one explains."""
        raise NotImplementedError

    def explained(self, boxes: np.ndarray) -> np.ndarray:
        near = np.zeros(boxes.shape[1], dtype=bool)
        small = np.flatnonzero(widths(boxes) <= RESOLUTION)
        self.work -= len(small) * len(self.found.points)
        for point in self.found.points if len(small) else ():
            near[small] |= np.abs(boxes[:, small] - point).max(axis=(0, 2)) <= RESOLUTION
        return near

    def run(self) -> tuple[np.ndarray, np.ndarray]:
        """The boxes that may still hold a solution, and their urgency."""
        boxes, arms = whole(self.family.arms), self.family.arms
        urgency, searches = self.urgency(boxes), 0
        batch = min(_BATCH, 2**19 // arms**2 + 1, WORK // (16 * self.cost) + 1)
        while len(waiting := np.flatnonzero(self.is_open(boxes, urgency))) and self.work > 0:
            waiting = waiting[np.argsort(-urgency[waiting], kind="stable")[:batch]]
            parts = boxes[:, waiting]
            narrow = widths(parts) < RESOLUTION / 4 ** (searches % 6)
            if narrow.any() and searches < 12:
                self.search(parts[:, narrow])
                searches += 1
            parts = halved(parts)
            while parts.shape[1] < batch // 16:
                parts = halved(parts)
            self.work -= self.cost * (parts.shape[1] + _OVERHEAD) + len(urgency) * arms
            urgency[waiting] = -np.inf
            boxes, urgency = np.hstack([boxes, parts]), np.append(urgency, self.urgency(parts))
            boxes, urgency = boxes[:, urgency > -np.inf], urgency[urgency > -np.inf]
        if len(waiting) and not self.family.is_large:
            self.search(boxes[:, waiting[np.argsort(-urgency[waiting], kind="stable")[:batch]]])
        return boxes, urgency

    def starts(self, boxes: np.ndarray) -> np.ndarray:
        points = centres(boxes)
        return points[distinct(points, 2 * RESOLUTION)[: max(2, 256 // self.family.arms)]]


def _outpaid(boxes: np.ndarray, low: np.ndarray, high: np.ndarray, margin: float) -> np.ndarray:
    """Whether some arm that is surely in use surely gets less than another."""
    worst = np.where(boxes[0] > 0, high, np.inf).min(axis=1)
    return np.minimum(worst, np.where(boxes[1] > 0, high, -np.inf).max(axis=1)) < low.max(axis=1) - margin


def _largest_change(boxes: np.ndarray, points: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """How far a function can rise from `points` in each box, when its gradient lies in [low, high]."""
    with np.errstate(all="ignore"):
        # Moves sum to zero, so a level common to all slopes changes nothing. Any level gives a bound.
        levels = np.nan_to_num((low + high) / 2, nan=0, posinf=0, neginf=0)
        levels = levels.T[..., None] if low.shape[1] <= 6 else (levels * points).sum(axis=1)[None, :, None]
        ends = np.array([(high - levels) * (boxes[1] - points), (low - levels) * (boxes[0] - points)])
        rises = np.where(np.isnan(ends), 0, ends).max(axis=0)
        return rises.sum(axis=2).min(axis=0) * (1 + 1e-12)


class _Maxima(_Proof):
    """A box's urgency is its upper bound on q."""

    def __init__(self, family: Family, found: Found) -> None:
        super().__init__(family, found)
        self.slopes = self.bounds(gradient(value_tree(family.trees), share_names(family.arms)))
        self.cost += self.payoffs.size + self.slopes.size
        self.best = float(family.values(found.points[:1], np.zeros(1, dtype=int))[0])

    @property
    def tolerance(self) -> float:
        return CERTIFIED * self.unit / 2

    def urgency(self, boxes: np.ndarray) -> np.ndarray:
        points, count = centres(boxes), boxes.shape[1]
        _, high, regular = self.payoffs.on(np.hstack([boxes, [points, points]]))
        high, at_centres, regular = high[:count], high[count:], regular[:count]
        finite = np.isfinite(high).all(axis=1)
        upper = np.where(finite, linear_maximum(boxes, np.where(finite[:, None], high, 0)), np.inf)
        slopes = self.slopes.on(boxes)
        heights = linear_maximum(np.stack([points, points]), at_centres.clip(-1e300, 1e300))
        tangent = heights + _largest_change(boxes, points, slopes.low, slopes.high)
        upper = np.where(regular, np.fmin(upper, tangent), upper) + self.family.noise[0]
        heights = self.family.values(points, np.zeros(count, dtype=int))
        if heights.max() > self.best + self.tolerance / 4:
            self.search(boxes[:, [heights.argmax()]])
        return np.where(regular & _outpaid(boxes, slopes.low, slopes.high, 0), -np.inf, upper)

    def is_open(self, boxes: np.ndarray, urgency: np.ndarray) -> np.ndarray:
        urgency[urgency < self.best - TIE * self.unit] = -np.inf
        high = urgency > self.best + self.tolerance
        if not high.any() and not self.found.continuum:  # Q* is proved: now for the list
            high = (urgency > -np.inf) & ~self.explained(boxes)
        return high & (widths(boxes) > 1e-13)

    def search(self, boxes: np.ndarray) -> None:
        starts = self.starts(boxes)
        own = np.zeros(len(starts), dtype=int)
        tops = climbed(self.family, starts, own, float(widths(boxes).max()))
        values = self.family.values(tops, own)
        self.work -= self.search_cost
        if values.max() > self.best + 10 * TIE * self.unit:
            self.unit = max(self.unit, float(values.max() - self.best) / 2)  # the samples missed a peak
            order = preferred(tops, values >= values.max() - TIE * self.unit)
            self.best, self.found = float(values[order[0]]), listed_maxima(self.family, tops[order])
        else:
            more = listed_maxima(self.family, np.vstack([self.found.points, tops]))
            self.found = replace(more, continuum=more.continuum or self.found.continuum)


class _MissedPeak(_Maxima):
    """The start of the same proof: it ends once Q* is settled, or after a fraction of the work."""

    def is_open(self, boxes: np.ndarray, urgency: np.ndarray) -> np.ndarray:
        unsettled = (urgency > self.best + self.tolerance).any() and self.work > 0.95 * WORK
        return super().is_open(boxes, urgency) & unsettled


def highest_top(family: Family, top: np.ndarray) -> np.ndarray:
    """`top` (arms,), or a better mix if a short proof finds one."""
    proof = _MissedPeak(family, Found(top[None]))
    proof.run()
    return proof.found.points[0]


def highest_payoff(family: Family) -> float | None:
    """A crude bound on Q* that needs no slopes."""
    upper = Bounds(family.trees, family.arms, family.game.params).on(whole(family.arms)).high.max()
    return float(upper) if np.isfinite(upper) else None


def proved_maxima(family: Family, found: Found) -> Found:
    """`found`, or better, with an upper bound on Q*."""
    proof = _Maxima(family, found)
    boxes, uppers = proof.run()
    upper = float(uppers.max(initial=proof.best))
    boxes = boxes[:, uppers >= proof.best - TIE * proof.unit]
    complete = upper <= proof.best + proof.tolerance and not proof.found.continuum
    complete = complete and bool(proof.explained(boxes).all())
    return replace(proof.found, complete=complete, upper=upper if np.isfinite(upper) else None)


class _Equilibria(_Proof):
    """The widest boxes are split first."""

    @cached_property
    def leads(self) -> tuple[np.ndarray, Bounds]:
        """Pairs of arms, and the gradients of their payoffs' differences, in which shared terms cancel."""
        trees, names = self.family.trees, share_names(self.family.arms)
        pairs = np.transpose(np.triu_indices(len(trees), 1))
        slopes = self.bounds([slope for i, j in pairs for slope in gradient(trees[i] - trees[j], names)])
        self.cost += self.payoffs.size + slopes.size + 8 * len(pairs) * len(trees)
        return pairs, slopes

    def urgency(self, boxes: np.ndarray) -> np.ndarray:
        low, high, regular = self.payoffs.on(boxes)
        empty = _outpaid(boxes, low, high, self.family.noise[0])
        left = np.flatnonzero(~empty & regular)
        if len(left) and self.family.arms <= 4 and self.payoffs.size < 2000:
            empty[left] = self._outpaid_nearby(boxes[:, left])
        return np.where(empty, -np.inf, widths(boxes))

    def _outpaid_nearby(self, boxes: np.ndarray) -> np.ndarray:
        pairs, slopes = self.leads
        points = centres(boxes)
        centre = self.payoffs.on(np.stack([points, points]))
        low, high = (end.reshape(len(points), len(pairs), -1) for end in slopes.on(boxes)[:2])
        empty = np.zeros(len(points), dtype=bool)
        for pair, (i, j) in enumerate(pairs):
            least, most = low[:, pair], high[:, pair]
            for loser, winner, ends in ((i, j, (least, most)), (j, i, (-most, -least))):
                lead = centre.high[:, loser] - centre.low[:, winner] + _largest_change(boxes, points, *ends)
                empty |= (boxes[0, :, loser] > 0) & (lead < -self.family.noise[0])
        return empty

    def is_open(self, boxes: np.ndarray, urgency: np.ndarray) -> np.ndarray:
        if self.found.continuum and self.work < 0.9 * WORK:  # no list can be complete
            return np.zeros(len(urgency), dtype=bool)
        return ~self.explained(boxes) & (urgency > 1e-10)

    def search(self, boxes: np.ndarray) -> None:
        self.work -= self.search_cost
        if self.family.arms == 2:
            shares = [self.found.points[:, 1], centres(boxes)[:, 1], *boxes[..., 1]]
            more = line_equilibria(self.family, np.concatenate(shares))
        else:
            points = np.vstack([self.found.points, solved(self.family, self.starts(boxes))])
            more = merged(self.family, self.family.payoffs, points)
        self.found = replace(more, continuum=more.continuum or self.found.continuum)


def proved_equilibria(family: Family, found: Found) -> Found:
    """`found` with any equilibria that it missed, marked complete if the rest of the simplex has none."""
    proof = _Equilibria(family, found)
    boxes, _ = proof.run()
    return replace(proof.found, complete=not proof.found.continuum and bool(proof.explained(boxes).all()))
