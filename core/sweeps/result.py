"""What a sweep gives, for all its points or for some."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from core.result import Floats, Integers, with_id
from core.scenario.games import share_names

if TYPE_CHECKING:
    from core.sweeps.grid import Sweep


@dataclass(frozen=True, eq=False)
class StrategyEnds:
    """Where one strategy ends at each of P points. Everything is NaN at an invalid point.

    `shares` (P, arms), `average` (P,) and `gap` (P,) are means over the replicas. `final_shares`
    (P, replicas, arms) and `final_average` (P, replicas) are each replica's own.
    """

    id: str
    name: str
    shares: Floats
    average: Floats
    gap: Floats
    final_shares: Floats
    final_average: Floats

    def __repr__(self) -> str:
        return f"<StrategyEnds {self.id!r}: shares, average, gap, final_shares, final_average>"


@dataclass(frozen=True, eq=False)
class SweepResult:
    """The `points` (P,) of `sweep` that have been computed, each with its Q* and its error, if any."""

    sweep: Sweep
    points: Integers
    q_star: Floats
    errors: tuple[str | None, ...]
    strategies: tuple[StrategyEnds, ...]

    def __getitem__(self, strategy_id: str) -> StrategyEnds:
        return with_id(self.strategies, strategy_id)

    def __repr__(self) -> str:
        ids = ", ".join(strategy.id for strategy in self.strategies)
        return f"<SweepResult of {len(self.points):,} points over {', '.join(self.sweep.paths)}: {ids}>"

    @property
    def values(self) -> Floats:
        """The varied numbers, shape (P, axes)."""
        return self.sweep.values_at(self.points)

    def grid(self, quantity: Floats) -> Floats:
        """`quantity` (P, ...) laid out along the axes, with NaN at the points not computed."""
        whole = np.full((self.sweep.size, *quantity.shape[1:]), np.nan)
        whole[self.points] = quantity
        return whole.reshape(*self.sweep.shape, *quantity.shape[1:])

    @property
    def header(self) -> list[str]:
        shares = share_names(self.sweep.scenario.game.arm_count)
        return [*self.sweep.paths, "strategy", "q_star", "average", "gap", *shares, "error"]

    def rows(self) -> Iterator[list[float | str | None]]:
        """A row under `header` for each point and strategy. A number that does not exist is None."""
        for index, (values, error) in enumerate(zip(self.values.tolist(), self.errors, strict=True)):
            for ends in self.strategies:
                numbers = [self.q_star[index], ends.average[index], ends.gap[index], *ends.shares[index]]
                yield [*values, ends.name, *(None if np.isnan(n) else float(n) for n in numbers), error]

    @classmethod
    def join(cls, pieces: Sequence[SweepResult]) -> SweepResult:
        """One or more pieces of a sweep as one result."""

        def joined(parts: Sequence[object], *fields: str) -> dict:
            return {field: np.concatenate([getattr(part, field) for part in parts]) for field in fields}

        strategies = tuple(
            replace(parts[0], **joined(parts, "shares", "average", "gap", "final_shares", "final_average"))
            for parts in zip(*(piece.strategies for piece in pieces), strict=True)
        )
        errors = tuple(error for piece in pieces for error in piece.errors)
        return cls(
            pieces[0].sweep, errors=errors, strategies=strategies, **joined(pieces, "points", "q_star")
        )
