"""What a sweep gives, for all its points or for some."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.display import Tabular
from core.result import Floats, Integers, with_id
from core.scenario.games import share_names
from core.sweeps.grid import Sweep
from core.tables import Table


def row_width(sweep: Sweep) -> int:
    """How many numbers say where one run ended: the shares, the average, `played` and `received`."""
    return 2 * (sweep.scenario.game.arm_count + 1)


def means_of(finals: Floats) -> Floats:
    """The means over the replicas of `finals` (P, replicas, width), to the last bit those of a single run."""
    return np.sort(np.ascontiguousarray(finals.transpose(0, 2, 1))).mean(axis=-1)


@dataclass(frozen=True, eq=False)
class StrategyEnds:
    """Where one strategy ends at each of P points. Everything is NaN at an invalid point.

    `shares` and `played` (P, arms), and `average`, `gap` and `received` (P,), are means over the replicas.
    Those named `final_…` have each replica's own along axis 1. All are read from `means` (P, width) and
    `finals` (P, replicas, width).
    """

    id: str
    name: str
    q_star: Floats
    means: Floats
    finals: Floats

    def __repr__(self) -> str:
        return f"<StrategyEnds {self.id!r}: shares, average, gap, played, received, and their final_…>"

    @property
    def shares(self) -> Floats:
        return self.means[:, : self._arms]

    @property
    def average(self) -> Floats:
        return self.means[:, self._arms]

    @property
    def gap(self) -> Floats:
        return self.q_star - self.average

    @property
    def played(self) -> Floats:
        return self.means[:, self._arms + 1 : -1]

    @property
    def received(self) -> Floats:
        return self.means[:, -1]

    @property
    def final_shares(self) -> Floats:
        return self.finals[..., : self._arms]

    @property
    def final_average(self) -> Floats:
        return self.finals[..., self._arms]

    @property
    def final_played(self) -> Floats:
        return self.finals[..., self._arms + 1 : -1]

    @property
    def final_received(self) -> Floats:
        return self.finals[..., -1]

    @property
    def _arms(self) -> int:
        return self.means.shape[-1] // 2 - 1


@dataclass(frozen=True, eq=False)
class SweepResult(Tabular):
    """The `points` (P,) of `sweep` that have been computed.

    Each has its Q*, whether that is `certified` by a proved bound, and its error, if any.
    """

    sweep: Sweep
    points: Integers
    q_star: Floats
    certified: NDArray[np.bool_]
    errors: tuple[str | None, ...]
    strategies: tuple[StrategyEnds, ...]
    mix_is_best: bool  # whether the mix "optimal" is known to be the best one at every point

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

    def table(self) -> Table:
        """A row for each point and strategy, with means over the replicas."""
        return self._table(by_replica=False)

    def finals(self) -> Table:
        """A row for each point, strategy and replica."""
        return self._table(by_replica=True)

    def _table(self, by_replica: bool) -> Table:
        """A number that does not exist is None."""
        arms = self.sweep.scenario.game.arm_count
        header = ["strategy", "q_star", "average", "gap", *share_names(arms), "error", "certified", "id"]
        header += [*(f"played{arm}" for arm in range(arms)), "received"]
        header += ["replica"] if by_replica else []
        varied = [f"params.{path}" if path in header else path for path in self.sweep.paths]

        def rows() -> Iterator[list[Any]]:
            q_stars, certified = _cells(self.q_star), self.certified.tolist()
            for index, (values, error) in enumerate(zip(self.values.tolist(), self.errors, strict=True)):
                q_star, status = q_stars[index], (error, None if error else certified[index])
                for ends in self.strategies:
                    runs = ends.finals[index] if by_replica else [ends.means[index]]
                    for replica, run in enumerate(runs):
                        cells = _cells(run)
                        shares, average, rest = cells[:arms], cells[arms], cells[arms + 1 :]
                        gap = None if average is None or q_star is None else q_star - average
                        row = [*values, ends.name, q_star, average, gap, *shares, *status, ends.id, *rest]
                        yield [*row, replica] if by_replica else row

        return Table([*varied, *header], rows())

    @classmethod
    def join(cls, pieces: Sequence[SweepResult]) -> SweepResult:
        """One or more pieces of a sweep as one result."""

        def joined(parts: Sequence[object], *fields: str) -> dict:
            return {field: np.concatenate([getattr(part, field) for part in parts]) for field in fields}

        sweep, mix_is_best = pieces[0].sweep, all(piece.mix_is_best for piece in pieces)
        strategies = tuple(
            StrategyEnds(
                name, label, **joined([piece[name] for piece in pieces], "q_star", "means", "finals")
            )
            for name, label in sweep.names(mix_is_best).items()
        )
        errors = tuple(error for piece in pieces for error in piece.errors)
        arrays = joined(pieces, "points", "q_star", "certified")
        return cls(sweep, errors=errors, strategies=strategies, mix_is_best=mix_is_best, **arrays)


def _cells(numbers: Floats) -> list[float | None]:
    return [None if isnan(number) else number for number in numbers.tolist()]
