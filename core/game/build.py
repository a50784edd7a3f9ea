"""From each kind of description to a game."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from core.errors import InputError
from core.formula import Evaluator, Node, gradient, is_affine
from core.formula.evaluate import Array
from core.formula.tree import substitute, symbol, total
from core.game.finite import check_entries, check_finite
from core.game.model import Game
from core.scenario.games import (
    AnyGame,
    CongestionGame,
    ContinuumGame,
    FormulaGame,
    MatrixGame,
    PotentialGame,
    share_names,
)


@lru_cache(maxsize=32)
def build_game(spec: AnyGame) -> Game:
    """The game that `spec` describes. Raises `InputError` unless its payoffs are finite on the simplex."""
    params = {name: param.value for name, param in spec.params.items()}
    match spec:
        case MatrixGame():
            return Game(spec, params, matrix=_matrix(spec, params))
        case ContinuumGame():
            return Game(spec, params, matrix=_cell_matrix(spec, params))
        case FormulaGame():
            game = Game(spec, params, tuple(spec.tree(text) for text in spec.payoffs))
        case PotentialGame():
            phi = spec.tree(spec.phi)
            game = Game(spec, params, _slopes(phi, spec.tree(spec.base), spec.arm_count), potential_tree=phi)
        case CongestionGame():
            game = Game(spec, params, _route_payoffs(spec, params))

    if _is_affine(game.trees or ()):
        matrix = np.ascontiguousarray(game.payoffs(np.eye(spec.arm_count)).T)
        game = replace(game, matrix=matrix)
    check_finite(game)
    return game


@lru_cache(maxsize=32)
def _is_affine(trees: tuple[Node, ...]) -> bool:
    return is_affine(trees, set(share_names(len(trees))))


def _matrix(spec: MatrixGame, params: Mapping[str, float]) -> Array:
    texts = list({text for _, text in spec.formulas()})
    values = dict(zip(texts, Evaluator([spec.tree(text) for text in texts])(params), strict=True))
    rows = (*spec.matrix, spec.offset or (0.0,) * spec.arm_count)
    entries = np.array([[values[e] if isinstance(e, str) else e for e in row] for row in rows])
    check_entries(entries[:-1], lambda i, j: (f"game.matrix.{i}.{j}", ""))
    check_entries(entries[-1], lambda i: (f"game.offset.{i}", ""))
    return entries[:-1] + entries[-1][:, None]  # the shares sum to 1, so the offset joins every column


def _cell_matrix(spec: ContinuumGame, params: Mapping[str, float]) -> Array:
    s = np.array(spec.midpoints)
    formulas = Evaluator([spec.tree(spec.value), spec.tree(spec.kernel)])
    both = formulas.stacked({**params, "s": s[:, None], "t": s}, (spec.cells, spec.cells))
    value, kernel = both[..., 0], both[..., 1]
    check_entries(value[:, 0], lambda i: ("game.value", f" at s = {s[i]:.4g}"))
    check_entries(kernel, lambda i, j: ("game.kernel", f" at s = {s[i]:.4g}, t = {s[j]:.4g}"))
    return value + kernel


@lru_cache(maxsize=16)
def _slopes(phi: Node, base: Node, arms: int) -> tuple[Node, ...]:
    # Φ may also use x0, which falls as any other share rises.
    falling, *rising = gradient(phi, share_names(arms))
    return (base, *(base + (slope - falling) for slope in rising))


def _route_payoffs(spec: CongestionGame, params: Mapping[str, float]) -> tuple[Node, ...]:
    demand = spec.demand_tree()
    if not 0 < Evaluator([demand])(params)[0] < np.inf:
        raise InputError("game.demand", "The demand must be a finite number above 0.")
    users: dict[str, list[Node]] = {}
    for name, route in zip(share_names(spec.arm_count), spec.routes, strict=True):
        for link in route:
            users.setdefault(link, []).append(symbol(name))
    costs = {
        link: substitute([spec.tree(spec.links[link])], {"x": demand * total(shares)})[0]
        for link, shares in users.items()
    }
    return tuple(-total(costs[link] for link in route) for route in spec.routes)
