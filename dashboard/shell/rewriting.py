"""The payoffs of one kind of game, written as another kind. Sliders stay names, so they go on working."""

from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from core.analysis.polynomial import Algebra, Polynomial, TooLarge
from core.errors import InputError
from core.formula import Node, as_written, is_affine
from core.formula.shorthands import expand
from core.formula.text import as_text
from core.formula.tree import ONE, ZERO, apply, fold, number, substitute, symbol, symbols, total
from core.game import build_game
from core.scenario.games import AnyGame, share_names

_MOST_ARMS = 64  # past this, the formulas would be longer than a game may be
_ALGEBRA_WORK = 100_000  # operations on terms: about a tenth of a second


class Rewritten(NamedTuple):
    keys: dict[str, Any]
    is_exact: bool = True


def rewritten(spec: AnyGame, kind: str) -> Rewritten | None:
    """The keys of a game of `kind` with the payoffs of `spec`. Only a matrix may be an approximation."""
    if "continuum" in (kind, spec.kind) or spec.arm_count > _MOST_ARMS:
        return None
    writers = {"formula": _as_formulas, "matrix": _as_matrix, "congestion": _as_routes}
    try:
        return writers.get(kind, _as_potential)(written_payoffs(spec))
    except InputError, TooLarge:
        return None


def written(spec: AnyGame, entry: float | str) -> Node:
    return as_written(entry, spec.variables, tuple(spec.params)) if isinstance(entry, str) else number(entry)


def written_payoffs(spec: AnyGame, first: int | None = None) -> list[Node]:
    """The payoffs of the `first` arms, or of all, as formulas in the shares. A continuum has none."""
    shares = [symbol(name) for name in share_names(spec.arm_count)]
    match spec.kind:
        case "formula":
            return [written(spec, text) for text in spec.payoffs[:first]]
        case "matrix":
            rows = zip(spec.matrix[:first], spec.offset or (0.0,) * spec.arm_count, strict=False)
            return [
                total(written(spec, entry) * share for entry, share in zip(row, shares, strict=True))
                + written(spec, offset)
                for row, offset in rows
            ]
        case "congestion":
            costs = {}
            for link in {link for route in spec.routes[:first] for link in route}:
                users = total(
                    share for share, route in zip(shares, spec.routes, strict=True) if link in route
                )
                load = written(spec, spec.demand) * users
                costs[link] = substitute([written(spec, spec.links[link])], {"x": load})[0]
            return [-total(costs[link] for link in route) for route in spec.routes[:first]]
    return list((build_game(spec).trees or ())[:first])


def _as_formulas(payoffs: list[Node]) -> Rewritten:
    return Rewritten({"payoffs": [as_text(payoff) for payoff in payoffs]})


def _as_matrix(payoffs: list[Node]) -> Rewritten:
    """Column j holds the payoffs when arm j has all the plays."""
    shares = share_names(len(payoffs))
    columns = [substitute(payoffs, dict.fromkeys(shares, ZERO) | {share: ONE}) for share in shares]
    rows = [[as_text(entry) for entry in row] for row in zip(*columns, strict=True)]
    return Rewritten({"matrix": rows}, is_affine([expand(payoff) for payoff in payoffs], shares))


def _as_routes(payoffs: list[Node]) -> Rewritten | None:
    """A link for each arm, if each payoff depends on the arm's own share alone, as it does with two arms."""
    shares, load, links = share_names(len(payoffs)), symbol("x"), {}
    for arm, payoff in enumerate(payoffs):
        in_load = {shares[arm]: load} | ({shares[1 - arm]: ONE - load} if len(shares) == 2 else {})
        cost = substitute([-payoff], in_load)[0]
        if not symbols([cost]).isdisjoint(shares):
            return None
        links[f"road {arm}"] = as_text(cost)
    return Rewritten({"links": links, "routes": [[link] for link in links], "demand": 1})


def _as_potential(payoffs: list[Node]) -> Rewritten | None:
    """Φ(u) = ∫₀¹ u·g(tu) dt, if the gains gᵢ = fᵢ − f₀ are polynomials and are that integral's slopes."""
    arms = len(payoffs)
    gains, factors = _as_polynomials([expand(payoff - payoffs[0]) for payoff in payoffs[1:]], arms)
    if any(factor < 0 for gain in gains for monomial in gain for factor in monomial):
        return None
    phi: Polynomial = {}
    for arm, gain in enumerate(gains, start=1):
        for monomial, coefficient in gain.items():
            raised = tuple(sorted((*monomial, arm)))
            phi[raised] = phi.get(raised, 0) + coefficient / sum(factor < arms for factor in raised)
    if any(_slope(phi, arm) != gain for arm, gain in enumerate(gains, start=1)):
        return None
    terms = (_term(phi[monomial], [factors[i] for i in monomial[::-1]]) for monomial in sorted(phi, key=len))
    return Rewritten({"phi": as_text(total(terms)), "base": as_text(payoffs[0]), "size": arms})


def _as_polynomials(trees: list[Node], arms: int) -> tuple[list[Polynomial], list[Node]]:
    """Each tree as a polynomial, and its factors: the shares, then params and parts such as 1/k."""
    shares = share_names(arms)
    factors = {symbol(name): name for name in shares}

    def with_named_factors(node: Node, args: list[Node]) -> Node:
        if node.op in ("add", "sub", "neg", "mul"):
            return apply(node.op, *args)
        if node.op == "div" and args[1].op != "number" and symbols(node.args[1:]).isdisjoint(shares):
            return args[0] * named(ONE / node.args[1])
        is_plain = node.op == "div" or (node.op == "number" and not node.name)
        if not is_plain and symbols([node]).isdisjoint(shares):
            return named(node)
        return apply(node.op, *args) if args else node

    def named(node: Node) -> Node:
        return symbol(factors.setdefault(node, f"#{len(factors)}"))

    trees = fold(trees, with_named_factors)
    bindings: dict[str, Polynomial] = {name: {(i,): Fraction(1)} for i, name in enumerate(factors.values())}
    bindings["x0"] = {(): Fraction(1)} | {(arm,): Fraction(-1) for arm in range(1, arms)}
    return Algebra(bindings, _ALGEBRA_WORK).expand(trees), list(factors)


def _slope(polynomial: Polynomial, arm: int) -> Polynomial:
    slope = {}
    for monomial, coefficient in polynomial.items():
        if arm in monomial and coefficient:
            place = monomial.index(arm)
            slope[monomial[:place] + monomial[place + 1 :]] = coefficient * monomial.count(arm)
    return slope


def _term(coefficient: Fraction, factors: list[Node]) -> Node:
    powers = (factor ** number(factors.count(factor)) for factor in dict.fromkeys(factors))
    return reduce(Node.__mul__, powers, number(coefficient.numerator) / number(coefficient.denominator))
