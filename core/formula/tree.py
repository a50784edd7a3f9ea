"""Formulas as graphs of operations, in which equal subexpressions are one node."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from weakref import WeakValueDictionary

FUNCTIONS = ("abs", "min", "max", "sqrt", "exp", "log", "sin", "cos", "tan", "tanh", "xlogx")

# sqrt, xlogx and fractional powers read a negative argument this small as zero: on a face of the
# simplex, 1 - x0 - x1 is zero only up to rounding.
ROUNDING = 1e-12


@dataclass(frozen=True, eq=False, repr=False, slots=True, weakref_slot=True)
class Node:
    """One operation. Build nodes with `number`, `symbol`, `apply` and the arithmetic operators.

    `op` is `number` (see `value`), `symbol` (see `name`), `add`, `sub`, `mul`, `div`, `pow`, `neg`, one
    of `FUNCTIONS` (`min` and `max` take two arguments), or one of two that only derivatives use:
    `mul0(a, b)` is a·b but 0 where either is 0, even if the other is infinite, and `select(c, a, b)` is
    a where c ≥ 0 and b elsewhere. A formula as written may also hold those of `shorthands`.
    """

    op: str
    args: tuple[Node, ...] = ()
    value: float = 0.0
    name: str = ""

    def __add__(self, other: Node) -> Node:
        return self if other is ZERO else other if self is ZERO else apply("add", self, other)

    def __sub__(self, other: Node) -> Node:
        return self if other is ZERO else -other if self is ZERO else apply("sub", self, other)

    def __mul__(self, other: Node) -> Node:
        if ZERO in (self, other):
            return ZERO
        return self if other is ONE else other if self is ONE else apply("mul", self, other)

    def __truediv__(self, other: Node) -> Node:
        return self if other is ONE or self is ZERO else apply("div", self, other)

    def __pow__(self, other: Node) -> Node:
        return self if other is ONE else ONE if other is ZERO else apply("pow", self, other)

    def __neg__(self) -> Node:
        if self.op == "number":
            return number(-self.value)
        return self.args[0] if self.op == "neg" else apply("neg", self)


_nodes: WeakValueDictionary[tuple[object, ...], Node] = WeakValueDictionary()


def _node(op: str, args: tuple[Node, ...] = (), value: float = 0.0, name: str = "") -> Node:
    key = (op, value, name, *map(id, args))
    return _nodes.get(key) or _nodes.setdefault(key, Node(op, args, value, name))


def number(value: float) -> Node:
    return _node("number", value=float(value))


def symbol(name: str) -> Node:
    return _node("symbol", name=name)


def apply(op: str, *args: Node) -> Node:
    """`op` of `args`, exactly as given. The arithmetic operators also drop zeros and ones."""
    return _node(op, args)


ZERO, ONE = number(0), number(1)
CONSTANTS = {name: _node("number", value=getattr(math, name), name=name) for name in ("pi", "e")}


def total(terms: Iterable[Node]) -> Node:
    return reduce(Node.__add__, terms, ZERO)


def in_order(roots: Sequence[Node]) -> list[Node]:
    """Every node below `roots` once, arguments first. A long sum is deep, so this does not recurse."""
    done: dict[Node, None] = {}
    stack = list(reversed(roots))
    while stack:
        waiting = [arg for arg in stack[-1].args if arg not in done]
        if waiting:
            stack.extend(reversed(waiting))
        else:
            done[stack.pop()] = None
    return list(done)


def fold[T](roots: Sequence[Node], visit: Callable[[Node, list[T]], T]) -> list[T]:
    """The value of each root, where `visit(node, values of its arguments)` gives a node's value."""
    values: dict[Node, T] = {}
    for node in in_order(roots):
        values[node] = visit(node, [values[arg] for arg in node.args])
    return [values[root] for root in roots]


def symbols(roots: Sequence[Node]) -> set[str]:
    return {node.name for node in in_order(roots) if node.op == "symbol"}


def substitute(roots: Sequence[Node], replacements: Mapping[str, Node]) -> list[Node]:
    """`roots` with each named symbol replaced."""

    def visit(node: Node, args: list[Node]) -> Node:
        return apply(node.op, *args) if args else replacements.get(node.name, node)

    return fold(roots, visit)
