"""Interval arithmetic: bounds on a formula that hold at every point of a box.

An interval is an array of shape (2, boxes): its lower ends, then its upper ends. Each result is widened by
more than its rounding error. A part of a formula without shares counts as the float that it evaluates to.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from core.formula.boxes import linear_maximum
from core.formula.evaluate import OPERATIONS, Evaluator
from core.formula.tree import ROUNDING, Node

_EPSILON = np.finfo(float).eps
_LARGEST = np.finfo(float).max
_OUTWARD = np.array([[-1.0], [1.0]])
_ANYTHING = _OUTWARD * np.inf
_SUM_ERROR, _OTHER_ERROR = _OUTWARD * _EPSILON, _OUTWARD * 8 * _EPSILON  # as parts of the result
_COSTS = {"number": 0, "mul": 2, "mul0": 2, "div": 3, "pow": 4, "sin": 4, "cos": 4, "tan": 4, "xlogx": 3}
_EXACT = {"neg", "abs", "min", "max", "select"}


def _hull(values: np.ndarray) -> np.ndarray:
    return np.array([values.min(axis=0), values.max(axis=0)])


def _times(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if _is_number(a):
        a, b = b, a
    if _is_number(b) and 0 < abs(factor := b[0, 0]) < np.inf:
        return (a if factor > 0 else a[::-1]) * factor
    products = (a[:, None] * b).reshape(4, -1)
    products[np.isnan(products)] = 0
    return _hull(products)


def _reciprocal(a: np.ndarray) -> np.ndarray:
    if a[0].min(initial=1) > 0:
        return 1 / a[::-1]
    ends = np.where(a[::-1] == 0, _ANYTHING, 1 / a[::-1])
    return np.where((a[0] < 0) & (a[1] > 0), _ANYTHING, ends)


def _abs(a: np.ndarray) -> np.ndarray:
    return np.array([np.maximum(np.maximum(a[0], -a[1]), 0), np.maximum(-a[0], a[1])])


def _power(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if not _is_whole(b):
        return _hull((np.maximum(a, 0)[:, None] ** b).reshape(4, -1))
    power = (a if b[0, 0] % 2 else _abs(a)) ** abs(b[0, 0])
    return _reciprocal(power) if b[0, 0] < 0 else power


def _is_number(a: np.ndarray) -> bool:
    return a.shape[1] == 1 and a[0, 0] == a[1, 0]


def _is_whole(a: np.ndarray) -> bool:
    return _is_number(a) and a[0, 0] == np.rint(a[0, 0])


def _meets(a: np.ndarray, phase: float, period: float) -> np.ndarray:
    turns = (a - phase) / period
    turns = turns + _OUTWARD * 4 * _EPSILON * (1 + np.abs(turns))
    return ~(np.ceil(turns[0]) > turns[1])


def _wave(function: np.ufunc, crest: float) -> Callable[[np.ndarray], np.ndarray]:
    def bounds(a: np.ndarray) -> np.ndarray:
        turning = np.array([_meets(a, crest + np.pi, 2 * np.pi), _meets(a, crest, 2 * np.pi)])
        return np.where(np.isfinite(a).all(axis=0), np.where(turning, _OUTWARD, _hull(function(a))), np.nan)

    return bounds


def _xlogx(a: np.ndarray) -> np.ndarray:
    a = np.maximum(a, 0)
    return _hull(OPERATIONS["xlogx"](np.array([a[0], a[1], np.clip(np.exp(-1), a[0], a[1])])))


def _select(condition: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    # A box that only touches a kink gets both slopes, since a maximum may sit on the kink.
    both = np.array([np.minimum(a[0], b[0]), np.maximum(a[1], b[1])])
    return np.where(condition[0] > 0, a, np.where(condition[1] < 0, b, both))


_RULES: dict[str, Callable[..., np.ndarray]] = {
    "add": np.add,
    "sub": lambda a, b: a - b[::-1],
    "neg": lambda a: -a[::-1],
    "mul": _times,
    "mul0": _times,
    "div": lambda a, b: _times(a, _reciprocal(b)),
    "pow": _power,
    "abs": _abs,
    "min": np.minimum,
    "max": np.maximum,
    "sqrt": lambda a: np.sqrt(np.maximum(a, 0)),
    "exp": np.exp,
    "log": lambda a: np.log(np.maximum(a, 0)),
    "sin": _wave(np.sin, np.pi / 2),
    "cos": _wave(np.cos, 0),
    "tan": lambda a: np.where(_meets(a, np.pi / 2, np.pi), _ANYTHING, np.tan(a)),
    "tanh": np.tanh,
    "xlogx": _xlogx,
    "select": _select,
}


def operate(op: str, *args: np.ndarray) -> np.ndarray:
    """Bounds on `op` wherever it is defined within `args`. Call it with NumPy's warnings off."""
    return _operate(op, args)[0]


def _operate(op: str, args: Sequence[np.ndarray]) -> tuple[np.ndarray, bool]:
    """The bounds, and whether they are surely far from overflow."""
    result = widened = _RULES[op](*args)
    if op not in _EXACT:
        widened = result + np.abs(result) * (_SUM_ERROR if op in ("add", "sub") else _OTHER_ERROR)
    if np.vdot(widened, widened) < np.inf:  # NumPy's quickest test of a whole array
        return widened, True
    lost = np.isnan(widened)
    if not lost.any():
        return widened, False
    # A lower end that overflowed upwards still says that the value is huge, and likewise an upper one.
    return np.where(result == -_ANYTHING, -_OUTWARD * _LARGEST / 2, np.where(lost, _ANYTHING, widened)), False


def _only_overflows(op: str, args: Sequence[np.ndarray]) -> np.ndarray | bool:
    """Where any infinity in `op` is overflow that floats carry on correctly: no pole, ∞ − ∞, 0·∞ or ∞/∞."""
    a, b = args[0], args[-1]
    a_finite, b_finite = np.isfinite(a).all(axis=0), np.isfinite(b).all(axis=0)
    a_nonzero, b_nonzero = (a[0] > 0) | (a[1] < 0), (b[0] > 0) | (b[1] < 0)
    match op:
        case "add" | "sub":
            return ~(np.isinf(a) & np.isinf(b[::-1] if op == "add" else b)).any(axis=0)
        case "mul":
            return (a_finite | b_nonzero) & (b_finite | a_nonzero)
        case "div":
            return b_nonzero & (a_finite | b_finite)
        case "pow":
            return b_finite & (a_nonzero | (b[0] >= 0))
        case "log":
            return a[0] > 0
    return op in ("exp", "tanh", "sqrt", "mul0", *_EXACT)


def _in_domain(op: str, args: Sequence[np.ndarray]) -> np.ndarray | bool:
    """Where `op` is surely defined and continuous, poles aside."""
    a = args[0]
    if op in ("sqrt", "xlogx"):
        return a[0] >= -ROUNDING
    if op == "pow" and not _is_whole(args[1]):
        return (a[0] > 0) | ((a[0] >= -ROUNDING) & (args[1][0] > 0))
    return (a[0] >= 0) | (a[1] < 0) if op == "select" else True


def enclose(formula: Evaluator, bindings: Mapping[str, Any]) -> np.ndarray:
    """Bounds (2, k) on one formula in k cases. A symbol is an interval (2, k), k numbers, or one number.

    Unlike `Bounds`, this lets the params differ from case to case, and knows nothing of the simplex.
    """
    values: dict[Node, Any] = {}
    with np.errstate(all="ignore"):
        for node, finished in formula.steps:
            args = [values[arg] for arg in node.args]
            if not args:
                values[node] = np.asarray(bindings[node.name] if node.op == "symbol" else node.value, float)
            elif all(arg.ndim < 2 for arg in args):
                values[node] = np.asarray(OPERATIONS[node.op](*args))
            else:
                ends = [arg if arg.ndim == 2 else np.array([arg, arg]).reshape(2, -1) for arg in args]
                values[node] = operate(node.op, *ends)
                if node.op == "pow" and args[1].ndim:  # a negative base is valid where the exponent is whole
                    values[node] = np.where(ends[0][0] < -ROUNDING, _ANYTHING, values[node])
            for arg in finished:
                del values[arg]
    cases = next(np.shape(value)[1] for value in bindings.values() if np.ndim(value) == 2)
    return np.broadcast_to(values[formula.roots[0]], (2, cases))


class Enclosure(NamedTuple):
    """`low` and `high` have shape (boxes, formulas). In a `regular` box all are finite and continuous."""

    low: np.ndarray
    high: np.ndarray
    regular: np.ndarray


class Bounds:
    """Formulas in the shares x0, x1, … and fixed params, ready to be bounded on boxes of the simplex.

    `size` is what that costs for each box, counted in additions.
    """

    def __init__(self, roots: Sequence[Node], arms: int, params: Mapping[str, float]) -> None:
        self._formulas = Evaluator(roots)
        steps = self._formulas.steps
        self._constants: dict[Node, Any] = {}
        # Interval arithmetic forgets that the shares sum to 1, so affine sums of them are bounded apart.
        mentions: dict[Node, int] = {}
        with np.errstate(all="ignore"):
            for node, _ in steps:
                if node.op == "symbol" and node.name not in params:
                    mentions[node] = 1
                elif not node.args:
                    self._constants[node] = np.float64(params.get(node.name, node.value))
                elif all(arg in self._constants for arg in node.args):
                    self._constants[node] = OPERATIONS[node.op](*map(self._constants.get, node.args))
                elif self._is_affine(node, mentions):
                    mentions[node] = min(2, sum(mentions.get(arg, 0) for arg in node.args))
        used = [arg for node, _ in steps if node not in mentions for arg in node.args]
        sums = list({node for node in (*used, *roots) if mentions.get(node) == 2})
        self._sums: dict[Node, np.ndarray] = {}
        if sums:
            at_vertices = self._run(Evaluator(sums), np.stack([np.eye(arms)] * 2))[0]
            pairs = zip(sums, np.moveaxis(at_vertices, -1, 0), strict=True)
            self._sums = {node: ends for node, ends in pairs if np.isfinite(ends).all()}
        self.size = sum(_COSTS.get(node.op, 1) for node, _ in steps) + len(self._sums) * (4 + arms // 2)

    def _is_affine(self, node: Node, affine: Mapping[Node, int]) -> bool:
        varying = [arg in affine for arg in node.args]
        scales = (node.op in ("mul", "mul0") and not all(varying)) or (node.op == "div" and not varying[1])
        known = all(arg in affine or arg in self._constants for arg in node.args)
        return known and (scales or node.op in ("add", "sub", "neg"))

    def on(self, boxes: np.ndarray) -> Enclosure:
        """Bounds on each formula over the part of each box (2, boxes, arms) that lies on the simplex."""
        ends, regular = self._run(self._formulas, boxes)
        return Enclosure(ends[0], ends[1], regular)

    def _run(self, formulas: Evaluator, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values: dict[Node, np.ndarray] = {}
        regular = np.ones(boxes.shape[1], dtype=bool)
        extreme: set[Node] = set()  # those that may be infinite in some box
        with np.errstate(all="ignore"):
            for node, finished in formulas.steps:
                if node in self._constants:
                    values[node] = np.full((2, 1), self._constants[node])
                    if not np.isfinite(self._constants[node]):
                        extreme.add(node)
                elif not node.args:
                    values[node] = np.ascontiguousarray(boxes[:, :, int(node.name[1:])])
                else:
                    args = [values[arg] for arg in node.args]
                    result, is_ordinary = _operate(node.op, args)
                    sums = self._sums.get(node)
                    values[node] = result if sums is None else _narrowed(result, sums, boxes)
                    if (is_inside := _in_domain(node.op, args)) is not True:
                        regular &= is_inside
                    if not is_ordinary:
                        extreme.add(node)
                    if not extreme.isdisjoint((node, *node.args)):
                        finite = np.isfinite(result[1] - result[0])
                        for arg_bounds in args:
                            finite = finite & np.isfinite(arg_bounds).all(axis=0)
                        regular &= finite | _only_overflows(node.op, args)
                for arg in finished:
                    del values[arg]
        ends = np.empty((2, boxes.shape[1], len(formulas.roots)))
        for index, root in enumerate(formulas.roots):
            ends[..., index] = values[root]
        return ends, regular & np.isfinite(ends).all(axis=(0, 2))


def _narrowed(bounds: np.ndarray, vertices: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    error = 2 * vertices.shape[1] * _EPSILON * np.abs(vertices).max()
    low, high = -linear_maximum(boxes, -vertices[0]) - error, linear_maximum(boxes, vertices[1]) + error
    return np.array([np.maximum(bounds[0], low), np.minimum(bounds[1], high)])
