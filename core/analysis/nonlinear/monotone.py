"""Proofs for any number of arms, when crowding never helps.

If q is concave, any top is the top. If the payoffs are monotone, (x − y)·(f(x) − f(y)) ≤ 0, the equilibria
form a convex set, so one that is isolated is the only one.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from core.analysis.nonlinear.family import Family, Field
from core.analysis.simplex import CERTIFIED, Found, curvatures, premium
from core.formula import Evaluator, Node, gradient
from core.formula.boxes import halved, whole
from core.formula.interval import Bounds
from core.formula.tree import in_order, number, substitute, symbol, symbols
from core.game.finite import proved_continuous
from core.game.model import value_tree
from core.scenario.games import CongestionGame, share_names

_WORK = 100_000  # operations in a Jacobian


def concave_maximum(family: Family, found: Found) -> Found | None:
    """`found` with a bound from the tangent plane, if q is proved concave and the bound is tight."""
    if family.kinked or not _is_monotone(family, marginal=True):
        return None
    point, own = found.points[:1], np.zeros(1, dtype=int)
    excess = premium(point, family.marginals(point, own))[0] + family.noise[0]
    if not excess <= CERTIFIED * family.units[0] / 2:
        return None
    only = _is_isolated(family, family.marginals, point)
    upper = float(family.values(point, own)[0] + excess)
    return Found(point if only else found.points, found.continuum and not only, only, upper)


def only_equilibrium(family: Family, found: Found) -> Found | None:
    """`found` marked complete, if it is proved to hold the only equilibrium."""
    if len(found.points) != 1 or not _is_isolated(family, family.payoffs, found.points):
        return None
    return Found(found.points, complete=True) if _is_monotone(family, marginal=False) else None


def _is_isolated(family: Family, field: Field, point: np.ndarray) -> bool:
    payoffs, slopes, _ = family.linearised(field, point, np.zeros(1, dtype=int))
    best = np.flatnonzero(payoffs[0] > -1e-8)
    return len(best) == 1 or (not family.kinked and curvatures(slopes[0][np.ix_(best, best)])[-1] < -1e-4)


def _is_monotone(family: Family, marginal: bool) -> bool:
    """Whether the payoffs, or else the gradient of q, are proved monotone on the whole simplex."""
    game, names = family.game, share_names(family.arms)
    if not proved_continuous(game):
        return False
    if (costs := _separate_costs(family)) and _never_fall(costs, marginal):
        return True
    if isinstance(game.spec, CongestionGame):
        return False
    field = gradient(value_tree(family.trees), names) if marginal else family.trees
    if any(size > _WORK // 4 for size in accumulate(len(in_order([tree])) for tree in field)):
        return False
    slopes = Bounds([slope for tree in field for slope in gradient(tree, names)], family.arms, game.params)
    boxes = whole(family.arms)
    for _ in range(int(np.log2(1 + _WORK // (slopes.size + family.arms**2))) - 2):
        boxes = halved(boxes)
    low, high = (end.reshape(-1, family.arms, family.arms) for end in slopes.on(boxes)[:2])
    eye = np.eye(family.arms, dtype=bool)
    low = np.where(eye, high, low)  # a lower diagonal only helps
    if not (np.isfinite(low).all() and np.isfinite(high).all()):
        return False
    doubt = ((high - low).sum(axis=1) + (high - low).sum(axis=2)) / 4  # by Gershgorin's theorem
    return bool(curvatures((low + high) / 2 + doubt[..., None] * eye).max() <= 1e-9 * family.units[0])


def _separate_costs(family: Family) -> Sequence[Node]:
    """The costs of the links, or of arms that each depend on their own share alone, as formulas in x1."""
    spec, params, share = family.game.spec, family.game.params, symbol("x1")
    # Params go in as numbers, since the bounds are taken without them.
    numbers = {name: number(value) for name, value in params.items()}
    if isinstance(spec, CongestionGame):
        load = number(float(Evaluator([spec.demand_tree()])(params)[0])) * share
        return substitute([spec.tree(text) for text in spec.links.values()], numbers | {"x": load})
    own = list(zip(share_names(family.arms), family.trees, strict=True))
    if any(symbols([tree]) - {name, *params} for name, tree in own):
        return ()
    return [-substitute([tree], numbers | {name: share})[0] for name, tree in own]


def _never_fall(costs: Sequence[Node], marginal: bool) -> bool:
    """Whether each cost, or else its marginal cost, never falls as x1 grows."""
    share = symbol("x1")
    if marginal:
        costs = [gradient(share * cost, ["x1"])[0] for cost in costs]
    boxes = whole(2)
    for _ in range(6):
        boxes = halved(boxes)
    return bool((Bounds([gradient(cost, ["x1"])[0] for cost in costs], 2, {}).on(boxes).low >= 0).all())
