"""A game: the payoffs f, the value q, and the gradient of q."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core import progress
from core.caches import cached
from core.formula import Evaluator, Node, gradient
from core.formula.evaluate import Array
from core.formula.tree import in_order, substitute, symbol, total
from core.game.links import NODE_BYTES, SLOPE_FLOOR, Links, own_links, road_links
from core.game.overflow import without_overflow
from core.scenario.games import AnyGame, CongestionGame, FormulaGame, PotentialGame, share_names

FEW_ROUTES = 8  # with more, payoffs that are sums over links are evaluated in the links' loads
_NUMBERS_AN_ARM = 2_000  # numbers that a game and its analysis keep for each arm: samples, and lists of mixes


def _formula_bytes(trees: tuple[Node, ...]) -> int:
    return NODE_BYTES * len(in_order(trees))


@cached(megabytes=8, size=lambda evaluator: NODE_BYTES * (1 + len(evaluator.steps)))
def evaluator(trees: tuple[Node, ...]) -> Evaluator:
    """Games that differ only in their params share their formulas, and so the work done on them."""
    return Evaluator(trees)


def value_tree(payoffs: tuple[Node, ...]) -> Node:
    """q = Σ xᵢ·fᵢ, as a formula."""
    return total(symbol(name) * tree for name, tree in zip(share_names(len(payoffs)), payoffs, strict=True))


@cached(megabytes=4, size=_formula_bytes)
def _marginal_trees(payoffs: tuple[Node, ...]) -> tuple[Node, ...]:
    return tuple(gradient(value_tree(payoffs), share_names(len(payoffs)), SLOPE_FLOOR))


@cached(megabytes=2, size=_formula_bytes)
def _potential_payoffs(phi: Node, base: Node, arms: int) -> tuple[Node, ...]:
    # Φ may also use x0, which falls as any other share rises.
    falling, *rising = gradient(phi, share_names(arms))
    return (base, *(base + (slope - falling) for slope in rising))


def _route_payoffs(spec: CongestionGame, link_costs: Mapping[str, Node]) -> tuple[Node, ...]:
    users: dict[str, list[Node]] = {}
    for name, route in zip(share_names(spec.arm_count), spec.routes, strict=True):
        for link in route:
            users.setdefault(link, []).append(symbol(name))
    demand = spec.demand_tree()
    costs = {
        link: substitute([link_costs[link]], {"x": demand * total(shares)})[0]
        for link, shares in users.items()
    }
    return tuple(-total(costs[link] for link in route) for route in spec.routes)


@dataclass(frozen=True, eq=False)
class Game:
    """Points have shape (..., arms) and lie on the simplex.

    `matrix` is set when the payoffs are affine by their form, and then f = matrix @ x. Otherwise there are
    `trees`, which `formulas` may give in place of the spec's own. `results` keeps what has been worked out
    about the game, for as long as the game lives.
    """

    spec: AnyGame
    params: Mapping[str, float]
    matrix: Array | None = None
    formulas: tuple[Node, ...] | None = None
    rescaled: bool = False  # whether the spec's formulas go through `without_overflow`
    results: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def arms(self) -> tuple[str, ...]:
        """The arms' names."""
        return self.spec.arm_names

    @cached_property
    def trees(self) -> tuple[Node, ...] | None:
        """One formula an arm, in x0, x1, … and the params. Matrix and continuum games have none."""
        if self.formulas:
            return self.formulas
        match spec := self.spec:
            case FormulaGame():
                return tuple(map(self.tree_of, spec.payoffs))
            case PotentialGame():
                return _potential_payoffs(self.tree_of(spec.phi), self.tree_of(spec.base), spec.arm_count)
            case CongestionGame():
                return _route_payoffs(spec, self._costs(spec))
        return None

    def tree_of(self, text: str) -> Node:
        """One of the spec's formulas, as the game computes it."""
        return without_overflow(self.spec.tree(text)) if self.rescaled else self.spec.tree(text)

    def _costs(self, spec: CongestionGame) -> dict[str, Node]:
        return {name: self.tree_of(cost) for name, cost in spec.links.items()}

    @property
    def potential_tree(self) -> Node | None:
        """Φ, where the scenario gave it."""
        return self.spec.tree(self.spec.phi) if isinstance(self.spec, PotentialGame) else None

    @property
    def marginal_trees(self) -> tuple[Node, ...] | None:
        """The gradient of q, finite on the faces too."""
        return self.trees and _marginal_trees(self.trees)

    @cached_property
    def links(self) -> Links | None:
        """The payoffs as sums over links, if they have that form."""
        if isinstance(self.spec, CongestionGame):
            return road_links(
                tuple(self._costs(self.spec).items()), self.spec.routes, self.spec.demand_tree()
            )
        return own_links(self.trees) if self.trees else None

    @cached_property
    def network(self) -> Links | None:
        """`links`, if the arms are so many that their formulas are best left unexpanded."""
        return self.links if self.spec.arm_count > FEW_ROUTES else None

    @property
    def nbytes(self) -> int:
        """About the memory that the game keeps alive, `results` included."""
        arms = self.spec.arm_count
        if self.spec.kind in ("matrix", "continuum"):
            return 8_000 + 100 * arms**2
        additions = sum(map(len, self.spec.routes)) if isinstance(self.spec, CongestionGame) else 0
        operations = sum(len(text) for _, text in self.spec.formulas()) // 2 + 2 * additions
        return 8 * _NUMBERS_AN_ARM * arms + NODE_BYTES * operations

    def remembered[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, kept in `results` unless a budget may have cut it short."""
        if key in self.results:
            return self.results[key]
        result = compute()
        if not progress.is_over():
            self.results[key] = result
        return result

    @property
    def sampled_mixes(self) -> Array:
        """The vertices for an affine game, or else `sample_points`."""
        return sample_points(len(self.arms)) if self.matrix is None else np.eye(len(self.matrix))

    @cached_property
    def sampled(self) -> Array:
        """The payoffs (points, arms) at `sampled_mixes`."""
        return self.payoffs(self.sampled_mixes) if self.matrix is None else self.matrix.T

    @cached_property
    def scale(self) -> float:
        """The largest size of a sampled payoff."""
        return float(np.abs(self.sampled).max())

    @cached_property
    def contested_scale(self) -> float:
        """The size of the payoffs that compete to be best, which one prohibitive cost does not inflate."""
        best = sorted(filter(None, np.abs(self.sampled.max(axis=1)).tolist()))
        others = best or sorted(filter(None, np.abs(self.sampled).ravel().tolist())) or [0.0]
        return min(self.scale, 1000 * others[len(others) // 4])

    def evaluate(self, trees: tuple[Node, ...], points: ArrayLike) -> Array:
        """Formulas in this game's shares and params, shape (..., formulas)."""
        points = np.asarray(points, dtype=np.float64)
        shares = {f"x{arm}": points[..., arm] for arm in range(points.shape[-1])}
        return evaluator(trees).stacked({**self.params, **shares}, points.shape[:-1])

    def payoffs(self, points: ArrayLike) -> Array:
        """f, shape (..., arms)."""
        if self.matrix is not None:
            return np.asarray(points) @ self.matrix.T
        if links := self.network:
            return links.summed(links.payoffs, self.params, np.asarray(points))
        return self.evaluate(self.trees or (), points)

    def value(self, points: ArrayLike) -> Array:
        """q = Σ uᵢ·fᵢ(u), shape (...)."""
        return np.einsum("...i,...i->...", np.asarray(points), self.payoffs(points))

    def marginals(self, points: ArrayLike) -> Array:
        """∂q/∂uᵢ, shape (..., arms), up to a term common to all arms."""
        if self.matrix is not None:
            return np.asarray(points) @ (self.matrix + self.matrix.T)
        if links := self.network:
            return links.summed(links.marginals, self.params, np.asarray(points))
        return self.evaluate(self.marginal_trees or (), points)


@cached(megabytes=4)
def sample_points(arms: int) -> Array:
    """Fixed points spread over the simplex and its faces, vertices first, shape (points, arms)."""
    if arms == 2:
        x = np.r_[0, 1, np.arange(1, 240) / 240]
        return np.column_stack([1 - x, x])
    random = np.random.default_rng(0)
    weights = random.exponential(size=(600, arms))
    kept = random.permuted(np.arange(arms) < np.resize([2, 2, 3, arms // 2 + 1, arms], (600, 1)), axis=1)
    weights = np.vstack([np.eye(arms), np.ones(arms), kept[:100], weights * kept])
    return weights / weights.sum(axis=1, keepdims=True)
