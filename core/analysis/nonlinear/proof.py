"""Branch and bound on nonlinear games: an upper bound on Q*, and that nothing is missing from a list."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from core import progress
from core.analysis.found import Found, Peak
from core.analysis.nonlinear.climb import climbed, listed_maxima
from core.analysis.nonlinear.line import line_equilibria
from core.analysis.nonlinear.newton import merged_equilibria, solved
from core.analysis.nonlinear.stack import GameStack
from core.analysis.simplex import distinct, preferred
from core.analysis.tolerances import BETTER, CERTIFIED, EQUAL, HUGE, RESOLUTION
from core.formula import Node, gradient
from core.formula.boxes import centres, halved, linear_maximum, whole, widths
from core.formula.interval import Bounds
from core.game.finite import proved_continuous
from core.game.model import value_tree
from core.scenario.games import share_names

WORK = 80_000_000  # operations times boxes, for each proof
_INCOMPLETE_LIST_WORK = WORK // 20  # for a list that cannot be proved complete, but may still grow
_OVERHEAD = 600  # NumPy's fixed cost for an operation, as a number of boxes
_BATCH = 2048  # boxes split at once
_MOST_SEARCHES = 12  # in boxes that have become narrow without a known solution
_KEPT_SHARES = 4096  # in the boxes that the bound on Q* hands on to the proof of the list
_NARROWEST_PEAK, _NARROWEST_ROOT = 1e-13, 1e-10  # boxes this narrow are split no further
_ROUNDED_UP = 1 + 1e-12  # covers the rounding of a sum of positive terms


class _Proof:
    """Splits the boxes that are still open, the most urgent first, until none is or the work is done."""

    task: str

    def __init__(self, stack: GameStack, found: Found) -> None:
        self.stack, self.found, self.unit = stack, found, float(stack.units[0])
        self.trees = stack.game.trees or ()
        self.payoffs = self.bounds(list(self.trees))
        self.work, self.cost = WORK, self.payoffs.size + 8 * stack.arms

    @property
    def search_cost(self) -> int:
        return self.stack.afford(20) * (self.cost * _OVERHEAD + 16 * self.stack.arms**2)

    def bounds(self, trees: list[Node]) -> Bounds:
        return Bounds(trees, self.stack.arms, self.stack.game.params)

    def urgency(self, boxes: np.ndarray) -> np.ndarray:
        """A number for each box, and −∞ if the box holds no solution."""
        raise NotImplementedError

    def is_open(self, boxes: np.ndarray, urgency: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def search(self, boxes: np.ndarray) -> None:
        """Look for solutions in a few boxes that no known one explains."""
        raise NotImplementedError

    def hurry_if_tied(self, ties: np.ndarray) -> None:
        """Leave little work if some of `ties`, which no bound can tell from solutions, are not listed.

        That happens on a flat top. The list then cannot be proved complete, however long we go on.
        """
        if not self.explained(_as_boxes(ties)).all():
            self.work = min(self.work, _INCOMPLETE_LIST_WORK)

    def explained(self, boxes: np.ndarray) -> np.ndarray:
        near = np.zeros(boxes.shape[1], dtype=bool)
        small = np.flatnonzero(widths(boxes) <= RESOLUTION)
        self.work -= len(small) * len(self.found.points)
        for point in self.found.points if len(small) else ():
            close = small[np.abs(boxes[0, small, 0] - point[0]) <= RESOLUTION]  # one share rules out most
            near[close] |= np.abs(boxes[:, close] - point).max(axis=(0, 2)) <= RESOLUTION
        return near

    def run(self, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The parts of `boxes` that may still hold a solution, and their urgency."""
        urgency, searches, arms = self.urgency(boxes), 0, self.stack.arms
        batch = min(_BATCH, 2**19 // arms**2 + 1, WORK // (16 * self.cost) + 1)
        while len(waiting := np.flatnonzero(self.is_open(boxes, urgency))) and self.work > 0:
            if not progress.goes_on(self.task, 1 - self.work / WORK):
                return boxes, urgency
            waiting = waiting[np.argsort(-urgency[waiting], kind="stable")[:batch]]
            parts = boxes[:, waiting]
            narrow = widths(parts) < RESOLUTION / 4 ** (searches % 6)
            if narrow.any() and searches < _MOST_SEARCHES:
                self.search(parts[:, narrow])
                searches += 1
            parts = halved(parts)
            while parts.shape[1] < batch // 8:  # or a round would be mostly NumPy's overhead
                parts = halved(parts)
            self.work -= self.cost * (parts.shape[1] + _OVERHEAD) + len(urgency) * arms
            urgency[waiting] = -np.inf
            boxes, urgency = np.hstack([boxes, parts]), np.append(urgency, self.urgency(parts))
            boxes, urgency = boxes[:, urgency > -np.inf], urgency[urgency > -np.inf]
        if len(waiting) and not self.stack.is_large:
            self.search(boxes[:, waiting[np.argsort(-urgency[waiting], kind="stable")[:batch]]])
        return boxes, urgency

    def starts(self, boxes: np.ndarray) -> np.ndarray:
        points = centres(boxes)
        return points[distinct(points, 2 * RESOLUTION)[: max(2, 256 // self.stack.arms)]]


def _as_boxes(points: np.ndarray) -> np.ndarray:
    return np.stack([points, points])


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
        return rises.sum(axis=2).min(axis=0) * _ROUNDED_UP


class _Bound(_Proof):
    """Ends once no box can beat the best value. A box's urgency is its upper bound on q."""

    task = "Proving Q*"

    def __init__(self, stack: GameStack, peak: Peak) -> None:
        super().__init__(stack, peak.maxima)
        self.gradient = gradient(value_tree(self.trees), share_names(stack.arms))
        self.slopes = self.bounds(self.gradient)
        self.cost += self.payoffs.size + self.slopes.size
        self.best, self.unit = peak.value, peak.unit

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
        heights = linear_maximum(_as_boxes(points), at_centres.clip(-HUGE, HUGE))
        tangent = heights + _largest_change(boxes, points, slopes.low, slopes.high)
        upper = np.where(regular, np.fmin(upper, tangent), upper) + self.stack.noise[0]
        heights = self.stack.values(points, np.zeros(count, dtype=int))
        if heights.max() > self.best + self.tolerance / 4:
            self.search(boxes[:, [heights.argmax()]])
        return np.where(regular & _outpaid(boxes, slopes.low, slopes.high, 0), -np.inf, upper)

    def is_open(self, boxes: np.ndarray, urgency: np.ndarray) -> np.ndarray:
        urgency[urgency < self.best - EQUAL * self.unit] = -np.inf
        return (urgency > self.best + self.tolerance) & (widths(boxes) > _NARROWEST_PEAK)

    def search(self, boxes: np.ndarray) -> None:
        starts = self.starts(boxes)
        own = np.zeros(len(starts), dtype=int)
        tops = climbed(self.stack, starts, own, float(widths(boxes).max()))
        values = self.stack.values(tops, own)
        self.work -= self.search_cost
        if values.max() > self.best + BETTER * self.unit:
            self.unit = max(self.unit, float(values.max() - self.best) / 2)  # the samples missed a peak
            order = preferred(tops, values >= values.max() - EQUAL * self.unit)
            self.best, self.found = float(values[order[0]]), Found(tops[order])
        else:
            self.consider(tops)

    def consider(self, tops: np.ndarray) -> None:
        """Take note of local tops that are no higher than the best."""


class _Maxima(_Bound):
    """Goes on until every box that can reach the best value lies beside a listed maximiser."""

    task = "Proving the list of best mixes"

    def is_open(self, boxes: np.ndarray, urgency: np.ndarray) -> np.ndarray:
        higher = super().is_open(boxes, urgency)
        if self.found.continuum:  # no list can be complete
            return np.zeros_like(higher)
        return (urgency > -np.inf) & ~self.explained(boxes) & (widths(boxes) > _NARROWEST_PEAK)

    def urgency(self, boxes: np.ndarray) -> np.ndarray:
        uppers, points = super().urgency(boxes), centres(boxes)
        ties = points[self.stack.game.value(points) >= self.best - EQUAL * self.unit / 2]
        ties = ties[~self.explained(_as_boxes(ties))]
        if len(ties) and self.work > _INCOMPLETE_LIST_WORK:
            self.search(_as_boxes(ties))
            self.hurry_if_tied(self.starts(_as_boxes(ties)))
        return uppers

    def consider(self, tops: np.ndarray) -> None:
        more = listed_maxima(self.stack, np.vstack([self.found.points, tops]))
        self.found = replace(more, continuum=more.continuum or self.found.continuum)


def highest_payoff(stack: GameStack) -> float:
    """A crude bound on Q* that needs no slopes."""
    return float(
        Bounds(stack.game.trees or (), stack.arms, stack.game.params).on(whole(stack.arms)).high.max()
    )


def bounded_peak(stack: GameStack, peak: Peak) -> Peak:
    """`peak`, or a higher one, with an upper bound on Q*."""
    proof, simplex = _Bound(stack, peak), whole(stack.arms)
    # Moving share between arms with the same slope changes nothing, so only the first of them is needed.
    twins = [arm for arm, slope in enumerate(proof.gradient) if slope in proof.gradient[:arm]]
    if twins and proved_continuous(stack.game):
        simplex[1, :, twins] = 0
    boxes, uppers = proof.run(simplex)
    if proof.best > peak.value:
        peak = peak.raised(proof.best, proof.found.points)._replace(unit=proof.unit)
    boxes = boxes[:, uppers > -np.inf]
    kept = boxes if 0 < boxes[0].size <= _KEPT_SHARES and not twins else None
    return peak.below(float(uppers.max(initial=proof.best)))._replace(boxes=kept)


def all_maxima(stack: GameStack, peak: Peak, found: Found) -> Found:
    """`found` with any maximisers that it missed, marked complete if the rest of the simplex has none."""
    proof = _Maxima(stack, peak._replace(maxima=found))
    boxes, uppers = proof.run(whole(stack.arms) if peak.boxes is None else peak.boxes)
    if proof.best > peak.value:  # by less than Q* is certified to, but enough to spoil the list
        return found
    explained = proof.explained(boxes[:, uppers >= proof.best - EQUAL * proof.unit])
    return replace(proof.found, complete=not proof.found.continuum and bool(explained.all()))


class _Equilibria(_Proof):
    """The widest boxes are split first."""

    task = "Proving the list of equilibria"

    @cached_property
    def leads(self) -> tuple[np.ndarray, Bounds]:
        """Pairs of arms, and the gradients of their payoffs' differences, in which shared terms cancel."""
        trees, names = self.trees, share_names(self.stack.arms)
        pairs = np.transpose(np.triu_indices(len(trees), 1))
        slopes = self.bounds([slope for i, j in pairs for slope in gradient(trees[i] - trees[j], names)])
        self.cost += self.payoffs.size + slopes.size + 8 * len(pairs) * len(trees)
        return pairs, slopes

    def urgency(self, boxes: np.ndarray) -> np.ndarray:
        low, high, regular = self.payoffs.on(boxes)
        empty = _outpaid(boxes, low, high, self.stack.noise[0])
        left = np.flatnonzero(~empty & regular)
        if len(left) and self.stack.arms <= 4 and self.payoffs.size < 2000:
            empty[left] = self._outpaid_nearby(boxes[:, left])
        return np.where(empty, -np.inf, widths(boxes))

    def _outpaid_nearby(self, boxes: np.ndarray) -> np.ndarray:
        pairs, slopes = self.leads
        points = centres(boxes)
        centre = self.payoffs.on(_as_boxes(points))
        low, high = (end.reshape(len(points), len(pairs), -1) for end in slopes.on(boxes)[:2])
        empty = np.zeros(len(points), dtype=bool)
        for pair, (i, j) in enumerate(pairs):
            least, most = low[:, pair], high[:, pair]
            for loser, winner, ends in ((i, j, (least, most)), (j, i, (-most, -least))):
                lead = centre.high[:, loser] - centre.low[:, winner] + _largest_change(boxes, points, *ends)
                empty |= (boxes[0, :, loser] > 0) & (lead < -self.stack.noise[0])
        return empty

    def is_open(self, boxes: np.ndarray, urgency: np.ndarray) -> np.ndarray:
        if self.found.continuum and self.work < 0.9 * WORK:  # no list can be complete
            return np.zeros(len(urgency), dtype=bool)
        return ~self.explained(boxes) & (urgency > _NARROWEST_ROOT)

    def search(self, boxes: np.ndarray) -> None:
        self.work -= self.search_cost
        if self.stack.arms == 2:
            shares = [self.found.points[:, 1], centres(boxes)[:, 1], *boxes[..., 1]]
            more = line_equilibria(self.stack, np.concatenate(shares))
        else:
            points = np.vstack([self.found.points, solved(self.stack, self.starts(boxes))])
            more = merged_equilibria(self.stack, points)
        self.found = replace(more, continuum=more.continuum or self.found.continuum)
        starts = self.starts(boxes)
        payoffs = self.stack.game.payoffs(starts)
        worst_used = np.where(starts > 0, payoffs, np.inf).min(axis=1)
        self.hurry_if_tied(starts[payoffs.max(axis=1) - worst_used <= self.stack.noise[0]])


def all_equilibria(stack: GameStack, found: Found) -> Found:
    """`found` with any equilibria that it missed, marked complete if the rest of the simplex has none."""
    proof = _Equilibria(stack, found)
    boxes, _ = proof.run(whole(stack.arms))
    return replace(proof.found, complete=not proof.found.continuum and bool(proof.explained(boxes).all()))
