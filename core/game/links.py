"""Payoffs that are sums over links, where each link's payoff depends on its own load alone.

A congestion game is one. So is a game in which each payoff depends on its arm's own share: there each arm
is a link. Working in the loads costs as much as the links' formulas, however many arms share them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.caches import cached
from core.formula import Evaluator, Node, gradient
from core.formula.evaluate import Array
from core.formula.tree import ONE, apply, fold, in_order, substitute, symbol, symbols
from core.scenario.games import share_names

LOAD = symbol("x1")  # a link's part of all plays, from 0 to 1. Named so that it is bounded like a share.
SLOPE_FLOOR = 1e-200  # where the infinite slope of sqrt at 0 is read instead
NODE_BYTES = 500  # what a cache counts for each operation of a formula


class LinkFormulas:
    """Formulas in `LOAD`, one a link. Those that differ only in their numbers are evaluated as one."""

    def __init__(self, groups: Sequence[FormulaGroup]) -> None:
        self.groups = tuple(groups)
        self.size = sum(len(group.evaluator.steps) for group in self.groups)

    @classmethod
    def of(cls, trees: Sequence[Node]) -> LinkFormulas:
        members: dict[Node, list[tuple[int, dict[str, float]]]] = {}
        shapes = {tree: _shape(tree) for tree in set(trees)}
        for link, tree in enumerate(trees):
            shape, numbers = shapes[tree]
            members.setdefault(shape, []).append((link, numbers))
        groups = []
        for shape, rows in members.items():
            links, table = zip(*rows, strict=True)
            names = symbols([shape]) & table[0].keys()
            columns = {name: np.array([numbers[name] for numbers in table]) for name in names}
            groups.append(FormulaGroup(shape, np.array(links), columns))
        return cls(groups)

    def __call__(self, params: Mapping[str, float | Array], loads: Array) -> Array:
        """The values at `loads` (..., links). A param may be an array that broadcasts against them."""
        values = np.empty(loads.shape)
        for group in self.groups:
            bindings = {**params, **group.numbers, LOAD.name: loads[..., group.links]}
            values[..., group.links] = group.evaluator(bindings)[0]
        return values

    @cached_property
    def slopes(self) -> LinkFormulas:
        """The derivatives, finite at the ends too."""
        return LinkFormulas([g.with_tree(gradient(g.tree, [LOAD.name], SLOPE_FLOOR)[0]) for g in self.groups])

    @cached_property
    def totals(self) -> LinkFormulas:
        """Each formula times its load."""
        return LinkFormulas([group.with_tree(LOAD * group.tree) for group in self.groups])


@dataclass(frozen=True, eq=False)
class FormulaGroup:
    """The formula of several `links`. Its symbols in `numbers` have one value for each."""

    tree: Node
    links: np.ndarray
    numbers: Mapping[str, Array]

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator([self.tree])

    def with_tree(self, tree: Node) -> FormulaGroup:
        return FormulaGroup(tree, self.links, self.numbers)


def _shape(tree: Node) -> tuple[Node, dict[str, float]]:
    """`tree` with a symbol for each number, and the numbers. Whole exponents stay, as they are special."""
    numbers: dict[str, float] = {}

    def visit(node: Node, args: list[Node]) -> Node:
        if node.op == "number":
            name = f"number {len(numbers)}"
            numbers[name] = node.value
            return symbol(name)
        if node.op == "pow" and (node.args[1].op != "number" or node.args[1].value.is_integer()):
            return apply("pow", args[0], node.args[1])
        return apply(node.op, *args) if args else node

    return fold([tree], visit)[0], numbers


@dataclass(frozen=True, eq=False)
class Links:
    """`uses` (links, arms) is 1 where an arm uses a link, and `trees` holds each link's payoff in `LOAD`."""

    uses: Array
    trees: tuple[Node, ...]
    names: tuple[str, ...] = ()

    @cached_property
    def payoffs(self) -> LinkFormulas:
        return LinkFormulas.of(self.trees)

    @property
    def marginals(self) -> LinkFormulas:
        """What one more play of a link adds to q."""
        return self.payoffs.totals.slopes

    @cached_property
    def nbytes(self) -> int:
        return self.uses.nbytes + 4 * NODE_BYTES * len(in_order(self.trees))

    def summed(self, formulas: LinkFormulas, params: Mapping[str, float | Array], points: Array) -> Array:
        """For each arm, the sum of `formulas` over its links at the mixes `points` (..., arms)."""
        with np.errstate(invalid="ignore", over="ignore"):
            return formulas(params, points @ self.uses.T) @ self.uses


@cached(megabytes=4, size=lambda links: 3 * links.nbytes)
def road_links(
    costs: tuple[tuple[str, Node], ...], routes: tuple[tuple[str, ...], ...], demand: Node
) -> Links:
    """The links that some route uses, from each link's name and its cost in x."""
    rows = {name: row for row, (name, _) in enumerate(costs)}
    uses = np.zeros((len(costs), len(routes)))
    for arm, route in enumerate(routes):
        uses[[rows[name] for name in route], arm] = 1
    used = np.flatnonzero(uses.any(axis=1))
    # A link on every route is always full, so its cost need not be defined at other loads.
    loads = [demand * (ONE if uses[row].all() else LOAD) for row in used]
    trees = tuple(-substitute([costs[row][1]], {"x": load})[0] for row, load in zip(used, loads, strict=True))
    return Links(uses[used], trees, tuple(costs[row][0] for row in used))


@cached(megabytes=2, size=lambda links: links.nbytes if links else 20_000)
def own_links(payoffs: tuple[Node, ...]) -> Links | None:
    """One link an arm, if each payoff depends on no share but its own."""
    names = share_names(len(payoffs))
    shares = set(names)
    if any(symbols([tree]) & shares - {name} for name, tree in zip(names, payoffs, strict=True)):
        return None
    trees = tuple(substitute([tree], {name: LOAD})[0] for name, tree in zip(names, payoffs, strict=True))
    return Links(np.eye(len(payoffs)), trees)
