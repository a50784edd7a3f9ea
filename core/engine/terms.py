"""The symbols that payoffs and scores are written in. Names with a space cannot clash with a user's."""

from dataclasses import dataclass
from functools import cache, lru_cache

from core.formula.tree import Node, in_order, symbol, total
from core.game import Game

STEP = symbol("the step")
TOTAL = symbol("the total")  # Wₙ, this step's weight included
KNOB = symbol("the knob")
TOLERANCE = symbol("the tolerance")

_LARGEST_MATRIX_ON_TAPE = 4


@lru_cache(maxsize=64)
def block(name: str, size: int) -> tuple[Node, ...]:
    """The symbols of a block of rows: `x`, `mix `, `tally `, `product ` or `entry `."""
    return tuple(symbol(f"{name}{index}") for index in range(size))


@dataclass(frozen=True)
class Payoffs:
    """How the loop gets a game's payoffs: from the tape, or in O(arms) a step from its matrix."""

    game: Game

    @property
    def from_matrix(self) -> bool:
        game = self.game
        is_large = game.matrix is not None and len(game.matrix) > _LARGEST_MATRIX_ON_TAPE
        return is_large and (game.trees is None or _are_long(game.trees))

    @property
    def trees(self) -> tuple[Node, ...]:
        arms = self.game.spec.arm_count
        return block("product ", arms) if self.from_matrix else self.game.trees or _products(arms, False)

    @property
    def marginals(self) -> tuple[Node, ...]:
        arms = self.game.spec.arm_count
        if self.from_matrix:
            return block("product ", 2 * arms)[arms:]
        return self.game.marginal_trees or _products(arms, True)


@lru_cache(maxsize=32)
def _are_long(trees: tuple[Node, ...]) -> bool:
    return sum(bool(node.args) for node in in_order(trees)) > 6 * len(trees)


@cache
def _products(arms: int, with_transpose: bool) -> tuple[Node, ...]:
    entries, shares = block("entry ", arms * arms), block("x", arms)

    def entry(i: int, j: int) -> Node:
        return entries[i * arms + j] + entries[j * arms + i] if with_transpose else entries[i * arms + j]

    return tuple(total(entry(i, j) * shares[j] for j in range(arms)) for i in range(arms))
