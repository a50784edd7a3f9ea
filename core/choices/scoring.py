"""Plays scored by the engine, beside the strategies that they are measured against."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from core import engine, tables
from core.analysis.report import Analysis
from core.choices.resemblance import Resemblance, resemblance, running_counts
from core.engine import best_sequence
from core.engine.recording import summary
from core.errors import InputError
from core.result import Floats, Integers, Result, Series, StrategyResult
from core.scenario import Scenario
from core.scenario.strategies import BestSequence, Greedy, Iid

PLAYER_ARMS = 20_000  # players × arms, whose curves are all kept
_BEST_WORK = 5e8  # nanoseconds that the best sequence may take
_REPLICAS = 64


@dataclass(frozen=True, eq=False)
class Person:
    """Where one player ended. `shares` has shape (arms,). `average` is NaN if every weight was zero."""

    name: str
    plays: Integers
    shares: Floats
    average: float
    gap: float
    resemblance: Resemblance

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "steps": len(self.plays),
            "shares": self.shares.tolist(),
            "average": tables.or_none(self.average),
            "gap": tables.or_none(self.gap),
            "resembles": list(self.resemblance.nearest) if self.resemblance.close else [],
        }


@dataclass(frozen=True, eq=False)
class Replay:
    """Recorded plays in a game.

    `benchmarks` is the run, as long as the longest player's, of greedy, optimal i.i.d. play and, where it
    can be computed, the best sequence. `everyone` has the players as its replicas, at `benchmarks.steps`:
    its `runs` are all of them, NaN after their last play, and its band is over those still playing.
    """

    analysis: Analysis
    benchmarks: Result
    players: tuple[Person, ...]
    everyone: StrategyResult
    notes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """As plain lists, numbers and strings, with one entry of `strategies` a player."""
        return {
            "analysis": self.analysis.to_json(),
            "strategies": [player.to_json() for player in self.players],
            "benchmarks": tables.summary(self.benchmarks),
            "notes": list(self.notes),
        }


def benchmark_scenario(scenario: Scenario, steps: int) -> Scenario:
    """The same game and memory, played for `steps` by the strategies that people are compared with."""
    plain = scenario.replace(steps=steps, replicas=_REPLICAS, strategies=(Greedy(), Iid()))
    if best_sequence.refusal(plain) or best_sequence.work(plain) > _BEST_WORK:
        return plain
    return plain.replace(strategies=(*plain.strategies, BestSequence()))


def score(
    scenario: Scenario, analysis: Analysis, players: Mapping[str, Integers], notes: Sequence[str] = ()
) -> Replay:
    """Score each player's arms, of which there is at least one."""
    arms, lengths = scenario.game.arm_count, [len(plays) for plays in players.values()]
    if len(players) * arms > PLAYER_ARMS:
        raise InputError(
            "", f"With {arms} arms, at most {PLAYER_ARMS // arms:,} players can be replayed at once."
        )
    scenario = benchmark_scenario(scenario, max(lengths))
    counts = {
        strategy.id: np.outer(np.arange(1.0, scenario.steps + 1), analysis.maximizers[0])
        if strategy.kind == "iid"
        else running_counts(engine.trace(scenario, strategy, analysis).plays, arms)
        for strategy in scenario.strategies
    }
    benchmarks = engine.simulate(scenario, analysis)
    curves = np.full((len(players), len(benchmarks.steps), arms + 1), np.nan)
    people = []
    for curve, (name, plays) in zip(curves, players.items(), strict=True):
        trace, steps = engine.trace_plays(scenario, plays), benchmarks.steps[benchmarks.steps <= len(plays)]
        curve[: len(steps), :-1], curve[: len(steps), -1] = trace.shares[steps], trace.average[steps - 1]
        # The best sequence of one length says little about another.
        peers = {id: c for id, c in counts.items() if id != "best_sequence" or len(plays) == scenario.steps}
        average, like = float(trace.average[-1]), resemblance(running_counts(plays, arms), peers)
        people.append(Person(name, plays, trace.shares[-1].copy(), average, analysis.q_star - average, like))
    return Replay(
        analysis, benchmarks, tuple(people), _everyone(people, curves, analysis.q_star), tuple(notes)
    )


def _everyone(people: list[Person], curves: Floats, q_star: float) -> StrategyResult:
    playing = ~np.isnan(curves[..., 0])
    spread = np.empty((4, *curves.shape[1:]))
    for _, group in groupby(range(curves.shape[1]), key=playing.sum(axis=0).__getitem__):
        records = np.array(list(group))
        spread[:, records] = summary(np.moveaxis(curves[np.ix_(playing[:, records[0]], records)], 0, -1))

    def series(part: slice | int) -> Series:
        mean, median, low, high = spread[..., part]
        return Series(mean, median, low, high, *(curves[..., part],) * 3)

    shares, average = series(slice(-1)), series(-1)
    finals = np.array([person.shares for person in people]), np.array([person.average for person in people])
    return StrategyResult(
        "people", "Everyone", "people", len(people), shares, average, average.below(q_star), *finals
    )
