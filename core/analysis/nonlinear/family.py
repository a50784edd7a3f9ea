"""Nonlinear games that differ only in their params, evaluated together."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from core.analysis.simplex import reach, samples, unit_of
from core.formula import Node
from core.formula.tree import in_order
from core.game import Game
from core.game.model import evaluator

Field = Callable[[np.ndarray, np.ndarray], np.ndarray]

_STEP = 2.0**-21
_ORDINARY = 400  # operations in a game's formulas


class Linear(NamedTuple):
    """`levels` (k, arms) are measured from the best arm's, and column j of `slopes` is towards vertex j.

    Both are in `units` (k,).
    """

    levels: np.ndarray
    slopes: np.ndarray
    units: np.ndarray


@lru_cache(maxsize=32)
def _is_kinked(trees: tuple[Node, ...]) -> bool:
    return any(node.op in ("abs", "min", "max", "select") for node in in_order(trees))


class Family:
    """Points have shape (k, ..., arms), and `owners` (k,) says whose they are.

    A game's numbers are the same to the last bit whichever games are beside it. `effort` multiplies the
    work allowed for large games.
    """

    def __init__(self, games: Sequence[Game], effort: int = 1) -> None:
        self.game, self.count, self.effort = games[0], len(games), effort
        self.trees = self.game.trees or ()
        self.arms, self.kinked = len(self.trees), _is_kinked(self.trees)
        self.size = len(evaluator(self.trees).steps)
        self._cost = self.size + self.arms**2 // 64
        self.seed_count = max(2, min(32, 400 // self.arms, 40_000 * effort // self.size))
        self.sample_count = 513 if self.arms == 2 else 700 if self.arms <= 16 else 200
        self.samples = samples(self.arms, self.sample_count)
        self._params = {name: np.array([game.params[name] for game in games]) for name in self.game.params}

    def afford(self, most: int) -> int:
        """`most` rounds or points for an ordinary game, and fewer for a large one."""
        return max(1, min(most, most * _ORDINARY * self.effort // self._cost))

    @property
    def jacobians(self) -> int:
        """At how many solutions the slopes can be examined."""
        return 400_000 * self.effort // (self._cost * self.arms)

    @property
    def is_large(self) -> bool:
        """Whether a quick search may run out of rounds."""
        return self._cost > _ORDINARY

    @property
    def is_huge(self) -> bool:
        """Whether the formulas are too long to differentiate."""
        return self.size > 2_500 * self.effort

    @cached_property
    def sampled(self) -> np.ndarray:
        """The payoffs at the samples, shape (games, samples, arms)."""
        points = np.broadcast_to(self.samples, (self.count, *self.samples.shape))
        return self.payoffs(points, np.arange(self.count))

    @cached_property
    def spans(self) -> np.ndarray:
        """The size of each game's payoff differences over the whole simplex."""
        return unit_of(self.sampled)

    @cached_property
    def _relevant(self) -> np.ndarray:
        """`sampled`, cut off far beyond what the best mixes earn, so that one steep cost blurs nothing."""
        best = np.argsort(-(self.sampled * self.samples).sum(axis=-1), kind="stable")[:, :12]
        limits = reach(np.take_along_axis(self.sampled, best[..., None], axis=1), self.samples[best])
        return self.sampled.clip(-limits[:, None, None], limits[:, None, None])

    @cached_property
    def units(self) -> np.ndarray:
        return unit_of(self._relevant)

    @cached_property
    def noise(self) -> np.ndarray:
        """The rounding error of each game's payoffs."""
        return 2e-15 * np.abs(self._relevant).max(axis=(1, 2))

    def payoffs(self, points: np.ndarray, owners: np.ndarray) -> np.ndarray:
        return self._evaluate(self.trees, points, owners)

    def marginals(self, points: np.ndarray, owners: np.ndarray) -> np.ndarray:
        return self._evaluate(self.game.marginal_trees or (), points, owners)

    def values(self, points: np.ndarray, owners: np.ndarray) -> np.ndarray:
        values = (self.payoffs(points, owners) * points).sum(axis=-1)
        return np.where(np.isfinite(values), values + 0.0, -np.inf)

    def linearised(self, field: Field, points: np.ndarray, owners: np.ndarray) -> Linear:
        """`field` near `points` (k, arms)."""
        nudged = points[:, None] + _STEP * (np.eye(self.arms) - points[:, None])
        both, units = field(np.concatenate([points[:, None], nudged], axis=1), owners), self.spans[owners]
        with np.errstate(all="ignore"):
            tops = both.max(axis=-1, keepdims=True)
            both = np.fmax((both - tops) / units[:, None, None], -1e6)  # also if infinite or undefined
        slopes = (both[:, 1:] - both[:, :1]).swapaxes(1, 2) / _STEP
        # Where a game is far flatter than elsewhere, as costs are away from capacity, zoom in.
        zoom = np.fmax(np.abs(slopes).max(axis=(1, 2)), 2e-4 * np.abs(tops[:, 0, 0]) / units)
        zoom = zoom.clip(1e-4 * self.units[owners] / units, 1)
        return Linear(both[:, 0] / zoom[:, None], slopes / zoom[:, None, None], units * zoom)

    def _evaluate(self, trees: tuple[Node, ...], points: np.ndarray, owners: np.ndarray) -> np.ndarray:
        flat = points.reshape(-1, self.arms)
        each = len(flat) // max(len(owners), 1)
        bindings = {name: values[owners].repeat(each) for name, values in self._params.items()}
        bindings |= {f"x{arm}": shares for arm, shares in enumerate(flat.T.copy())}
        return evaluator(trees).stacked(bindings, flat.shape[:1]).reshape(points.shape)
