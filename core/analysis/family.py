"""Nonlinear games that differ only in their params, evaluated together."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from core.analysis.simplex import samples, unit_of
from core.formula import Node
from core.formula.tree import in_order
from core.game import Game
from core.game.model import evaluator

Field = Callable[[np.ndarray, np.ndarray], np.ndarray]

_STEP = 2.0**-21


@lru_cache(maxsize=32)
def is_kinked(trees: tuple[Node, ...]) -> bool:
    return any(node.op in ("abs", "min", "max", "select") for node in in_order(trees))


class Family:
    """Points have shape (k, ..., arms), and `owners` (k,) says whose they are.

    A game's numbers are the same to the last bit whichever games are beside it.
    """

    def __init__(self, games: Sequence[Game], effort: int = 1) -> None:
        self.game, self.count, self.effort = games[0], len(games), effort
        self.trees = self.game.trees or ()
        self.arms, self.kinked = len(self.trees), is_kinked(self.trees)
        self.size = len(evaluator(self.trees).steps)
        self.sample_count = 513 if self.arms == 2 else 700 if self.arms <= 16 else 200
        self.samples = samples(self.arms, self.sample_count)
        self._params = {name: np.array([game.params[name] for game in games]) for name in self.game.params}

    def rounds(self, most: int) -> int:
        """How many rounds of a search a game of this size can afford."""
        return max(1, min(most, most * 400 * self.effort // (self.size + self.arms**2 // 64)))

    @property
    def is_large(self) -> bool:
        """Whether a quick search may run out of rounds."""
        return self.size + self.arms**2 // 64 > 400

    @cached_property
    def sampled(self) -> np.ndarray:
        """The payoffs at the samples, shape (games, samples, arms)."""
        points = np.broadcast_to(self.samples, (self.count, *self.samples.shape))
        return self.payoffs(points, np.arange(self.count))

    @cached_property
    def units(self) -> np.ndarray:
        return unit_of(self.sampled)

    @cached_property
    def noise(self) -> np.ndarray:
        """The rounding error of each game's payoffs."""
        return 2e-15 * np.abs(self.sampled).max(axis=(1, 2))

    def payoffs(self, points: np.ndarray, owners: np.ndarray) -> np.ndarray:
        return self._evaluate(self.trees, points, owners)

    def marginals(self, points: np.ndarray, owners: np.ndarray) -> np.ndarray:
        return self._evaluate(self.game.marginal_trees or (), points, owners)

    def values(self, points: np.ndarray, owners: np.ndarray) -> np.ndarray:
        values = (self.payoffs(points, owners) * points).sum(axis=-1)
        return np.where(np.isfinite(values), values + 0.0, -np.inf)

    def linearised(
        self, field: Field, points: np.ndarray, owners: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """`field` at `points` (k, arms), and in column j its slope towards vertex j, both in units."""
        nudged = points[:, None] + _STEP * (np.eye(self.arms) - points[:, None])
        both = field(np.concatenate([points[:, None], nudged], axis=1), owners)
        with np.errstate(all="ignore"):
            both = (both - both.max(axis=-1, keepdims=True)) / self.units[owners, None, None]
        both = np.where(both > -1e6, both, -1e6)  # also where a slope is infinite or undefined
        return both[:, 0], (both[:, 1:] - both[:, :1]).swapaxes(1, 2) / _STEP

    def _evaluate(self, trees: tuple[Node, ...], points: np.ndarray, owners: np.ndarray) -> np.ndarray:
        flat = points.reshape(-1, self.arms)
        each = len(flat) // max(len(owners), 1)
        bindings = {name: values[owners].repeat(each) for name, values in self._params.items()}
        bindings |= {f"x{arm}": shares for arm, shares in enumerate(flat.T.copy())}
        return evaluator(trees).stacked(bindings, flat.shape[:1]).reshape(points.shape)
