"""Upper bounds on Q* that need only functions of one variable, for many games at once.

With two arms q itself is such a function. If q is a sum of one function gₗ a link, then for any prices λ,

    Q* ≤ Σₗ max over y of (gₗ(y) − λₗ·y) + the price of the dearest arm's links,

by Lagrangian duality. When every gₗ is concave, the right prices make this an equality.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
lazy from scipy import sparse
lazy from scipy.optimize import linprog

from core import progress
from core.analysis.nonlinear.stack import GameStack
from core.analysis.simplex import cleaned, clipped
from core.analysis.tolerances import CERTIFIED
from core.formula import Node, gradient
from core.formula.interval import enclose
from core.game import Game
from core.game.links import LOAD, Links
from core.game.model import evaluator, value_tree

# Where the first cuts lie, from the known top. The pieces widen with their distance from it, where the slope
# is further from 0, so that most are dropped at once for holding no turning point.
_OFFSETS = np.r_[-(4.0 ** -np.arange(7)), 4.0 ** -np.arange(7)[::-1]]
_QUARTERS = np.arange(5) / 4
_ROUNDS = 20
_MOST_PIECES = 512  # of one function at a time
_SLACK = CERTIFIED / 16  # units, shared among the links

_PRICING_ROUNDS, _MOST_PIVOTS = 25, 40_000  # linear programs, and the steps of all together
_SHUNNED = -1e6  # units: a worse load is never chosen, and would spoil the linear program's scaling
_PRECISION: Any = {
    "presolve": False,
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
}


def line_bounds(stack: GameStack, tops: np.ndarray) -> np.ndarray:
    """A bound on Q* for each continuous game of two arms, given a good mix for each, (games, 2)."""
    tree, free = value_tree(stack.game.trees or ()), np.zeros(stack.count)
    return _highest(tree, stack.params, free, tops[:, 1], _SLACK * stack.units) + stack.noise


def link_bounds(
    stack: GameStack, links: Links, tops: np.ndarray, prices: np.ndarray | None = None
) -> np.ndarray:
    """A bound on Q* for each continuous game. The prices (games, links) default to the slopes at `tops`."""
    loads = np.einsum("la,ga->gl", links.uses, tops).clip(0, 1)
    if prices is None:
        prices = links.marginals({name: values[:, None] for name, values in stack.params.items()}, loads)
    prices = np.nan_to_num(prices, posinf=0, neginf=0)
    highest = np.empty_like(loads)
    for group in links.payoffs.totals.groups:
        count = len(group.links)
        numbers = {name: values.repeat(count) for name, values in stack.params.items()}
        numbers |= {name: np.tile(values, stack.count) for name, values in group.numbers.items()}
        slack = (_SLACK * stack.units / len(links.trees)).repeat(count)
        own = prices[:, group.links].ravel(), loads[:, group.links].ravel()
        highest[:, group.links] = _highest(group.tree, numbers, *own, slack).reshape(-1, count)
    dearest = np.einsum("gl,la->ga", prices, links.uses).max(axis=1)
    rounding = np.finfo(float).eps * len(links.trees) * (np.abs(prices) + np.abs(highest)).sum(axis=1)
    return highest.sum(axis=1) + dearest + rounding


def _highest(
    tree: Node, numbers: Mapping[str, np.ndarray], prices: np.ndarray, tops: np.ndarray, slack: np.ndarray
) -> np.ndarray:
    """For each of k functions tree(x1) − price·x1, a bound on [0, 1], by interval branch and bound.

    The other arguments hold k entries each. A bound is within `slack` of the maximum, unless work runs out.
    """
    falling, rising = gradient(tree, ["x0", LOAD.name])
    height, slope = evaluator((tree,)), evaluator((rising - falling,))

    def bindings(pieces: np.ndarray, owners: np.ndarray) -> dict[str, np.ndarray]:
        return {name: values[owners] for name, values in numbers.items()} | {
            "x0": 1 - pieces[::-1],
            LOAD.name: pieces,
        }

    def ceilings(pieces: np.ndarray, owners: np.ndarray) -> np.ndarray:
        return enclose(height, bindings(pieces, owners))[1] - (prices[owners] * pieces).min(axis=0)

    count = len(tops)
    known = np.concatenate([tops, np.zeros(count), np.ones(count)])
    best = ceilings(np.stack([known, known]), np.tile(np.arange(count), 3)).reshape(3, count).max(axis=0)
    upper, cuts, owners = best.copy(), (tops[:, None] + _OFFSETS).clip(0, 1), np.arange(count)
    for turn in range(_ROUNDS):
        pieces, owners = (
            np.stack([cuts[:, :-1].ravel(), cuts[:, 1:].ravel()]),
            owners.repeat(cuts.shape[1] - 1),
        )
        pieces, owners = pieces[:, wide := pieces[0] < pieces[1]], owners[wide]
        low, high = enclose(slope, bindings(pieces, owners)) - prices[owners]
        turning = (low <= 0) & (high >= 0)  # elsewhere the top is at an end, which another piece shares
        pieces, owners, steepness = pieces[:, turning], owners[turning], np.maximum(-low, high)[turning]
        middles = pieces.mean(axis=0)
        overall, central = ceilings(np.hstack([pieces, [middles, middles]]), np.tile(owners, 2)).reshape(
            2, -1
        )
        with np.errstate(invalid="ignore"):
            bounds = np.fmin(overall, central + steepness * (pieces[1] - middles))
        np.maximum.at(best, owners, central)
        is_open = bounds > (best + slack)[owners]
        is_open &= 4 * np.bincount(owners[is_open], minlength=count)[owners] <= _MOST_PIECES
        is_open &= turn < _ROUNDS - 1 and progress.goes_on("Proving Q*", turn / _ROUNDS)
        np.maximum.at(upper, owners[~is_open], bounds[~is_open])
        if not is_open.any():
            break
        (left, right), owners = pieces[:, is_open, None], owners[is_open]
        cuts = left * (1 - _QUARTERS) + right * _QUARTERS
    return np.maximum(upper, best)


def priced_top(
    game: Game, links: Links, start: np.ndarray, unit: float
) -> tuple[np.ndarray, np.ndarray] | None:
    """The prices (links,) that give the lowest bound, after a mix that attains it if each gₗ is concave.

    Slopes give no prices at a kink or in a dent. This is column generation instead: a linear program mixes
    a few loads of each link, its dual solution gives prices, and the loads that those favour are added.
    """
    count, arms = links.uses.shape
    totals, first = links.payoffs.totals, (links.uses @ start).clip(0, 1)
    base, eye = totals(game.params, first), sparse.identity(count)
    tried, result = np.vstack([first, np.linspace(0, 1, 9)[:, None].repeat(count, axis=1)]), None
    pivots = 0
    for turn in range(_PRICING_ROUNDS):
        if not progress.goes_on("Pricing the links", turn / _PRICING_ROUNDS):
            break
        worth = ((totals(game.params, tried) - base) / unit).clip(_SHUNNED)
        sums = sparse.hstack([eye] * len(tried))
        # The rows: each link's load is its arms' shares, its tried loads mix to 1, and so do the shares.
        blocks: Any = [[-links.uses, sums.multiply(tried.ravel())], [None, sums], [np.ones((1, arms)), None]]
        system = sparse.bmat(blocks)
        sides = np.r_[np.zeros(count), np.ones(count + 1)]
        solved = linprog(np.r_[np.zeros(arms), -worth.ravel()], A_eq=system, b_eq=sides, options=_PRECISION)
        if not solved.success or solved.x is None:
            break
        pivots += solved.nit
        point, prices = clipped(solved.x[:arms]), -unit * solved.eqlin.marginals[:count]
        result, loads = (cleaned(point), prices), links.uses @ point
        favoured = _favoured_loads(game, links, prices)
        bound = (totals(game.params, favoured) - base - prices * favoured).sum() + (prices @ links.uses).max()
        if bound / unit + solved.fun < _SLACK or pivots > _MOST_PIVOTS:
            break
        tried = np.vstack(
            [tried, (loads + (favoured - loads) * np.array([[1], [0.5], [0.2], [-0.2]])).clip(0, 1)]
        )
    return result


def _favoured_loads(game: Game, links: Links, prices: np.ndarray) -> np.ndarray:
    """The load at which each link's gₗ(y) − λₗ·y is highest, on ever finer grids."""
    loads, offsets = np.full(len(prices), 0.5), np.linspace(-0.5, 0.5, 129)[:, None]
    for _ in range(7):
        tried = (loads + offsets).clip(0, 1)
        surplus = links.payoffs.totals(game.params, tried) - prices * tried
        loads, offsets = tried[surplus.argmax(axis=0), np.arange(len(prices))], offsets / 64
    return loads
