"""One strategy in one scenario, turned into a program and the numbers that its lanes start from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from hashlib import shake_128
from typing import NamedTuple

import numpy as np

from core.engine.kernel.layout import Memory, Row
from core.engine.program import Program, write_program
from core.engine.schedules import Schedule
from core.engine.strategies import POLICIES, TIE, Situation
from core.engine.terms import Payoffs, block
from core.errors import InputError
from core.formula import Node
from core.game import Game, build_game
from core.result import Floats, Integers
from core.scenario import Scenario
from core.scenario.strategies import Strategy


class Course(NamedTuple):
    """What players must share to run in one batch."""

    program: Program
    steps: int
    start_weight: float
    weights: Node | None
    schedule: Schedule | None


@dataclass(eq=False)
class Player:
    """`optimal` gives the mix of that name, and is called only if the strategy plays it."""

    scenario: Scenario
    strategy: Strategy
    optimal: Callable[[], Floats]
    game: Game

    def __post_init__(self) -> None:
        scenario, game, memory = self.scenario, self.game, self.scenario.memory
        payoffs = Payoffs(game)
        policy = POLICIES[self.strategy.kind](self.strategy, Situation(scenario, payoffs, self.optimal))
        self.policy, self.replicas = policy, scenario.replicas if policy.is_random else 1
        self._numbers = dict(game.params)
        if game.matrix is not None and not (game.trees or payoffs.from_matrix):
            names = (entry.name for entry in block("entry ", game.matrix.size))
            self._numbers |= dict(zip(names, game.matrix.flat, strict=True))
        choosing = policy.scores, policy.slack, policy.rule, policy.tally
        remembering = Memory[memory.kind.upper()], memory.size if memory.kind == "window" else 0
        program = write_program(payoffs.trees, tuple(self._numbers), *choosing, *remembering)
        weights = memory.tree if memory.kind == "weighted" else None
        self.course = Course(program, scenario.steps, scenario.start_weight, weights, policy.schedule)

    @cached_property
    def matrix(self) -> Floats:
        """From x̄ to the payoffs, then to the marginals if they are read: shape (layout.line, arms)."""
        layout, payoffs = self.course.program.layout, self.game.matrix
        matrix = np.zeros((layout.line, layout.arms))
        if payoffs is not None and layout.line:
            matrix[: layout.arms] = payoffs
            if layout.line >= 2 * layout.arms:
                matrix[layout.arms : 2 * layout.arms] = payoffs + payoffs.T
        return matrix

    @property
    def lines(self) -> Floats:
        """The line that the loop reads for each arm played, shape (arms, layout.line)."""
        line, arms = self.matrix.shape
        if self.course.program.layout.products == line:
            return self.matrix.T
        return np.hstack([self.matrix[:arms], np.zeros((arms, line - arms))])

    @cached_property
    def first_rows(self) -> Floats:
        """The stored rows of each lane before step 1."""
        layout, policy, memory = self.course.program.layout, self.policy, self.scenario.memory
        rows, start = np.zeros(layout.shares), np.array(self.scenario.start_mix)
        rows[Row.START_WEIGHT] = self.scenario.start_weight
        rows[Row.KNOB], rows[Row.TOLERANCE] = policy.knob, TIE * policy.scale
        rows[layout.start : layout.mix], rows[layout.numbers :] = start, list(self._numbers.values())
        if policy.mix is not None:
            rows[layout.mix : layout.start_products] = policy.mix
        if layout.line:  # not `@`, whose last digit depends on the processor
            rows[layout.start_products : layout.numbers] = (self.matrix * start).sum(axis=1)
        if memory.kind == "discounted":
            rows[Row.RATE], rows[layout.counts : layout.counts + layout.arms] = memory.rate, start
        weight = 1 if memory.kind == "discounted" else self.scenario.start_weight
        rows[layout.sums :][: layout.products] = weight * rows[layout.start_products :][: layout.products]
        return rows

    @cached_property
    def keys(self) -> Integers:
        """The key of each replica's random stream. More replicas leave the first ones as they were."""
        stream = shake_128(f"{self.scenario.seed} {self.strategy.id}".encode())
        return np.frombuffer(stream.digest(8 * self.replicas), "<i8")

    def blame(self, fault: int, step: int) -> InputError:
        """The error for the loop's `Row.FAULT`."""
        is_score, arm = divmod(fault, self.scenario.game.arm_count)
        when = f"for arm {arm} at step {step:,} of {self.strategy.label}"
        if not is_score:
            cause = f"The payoff is not finite {when}. A payoff must be a finite number for every mix."
            return InputError(f"game.payoffs.{arm}" if self.game.spec.kind == "formula" else "game", cause)
        strategies = self.scenario.strategies
        field = f"strategies.{strategies.index(self.strategy)}" if self.strategy in strategies else "strategy"
        field += f".scores.{arm}" if self.strategy.kind == "score" else ""
        return InputError(field, f"The score is undefined {when}. Look for 0/0, or a root or log below 0.")


def players_of(scenario: Scenario, optimal: Callable[[], Floats], game: Game | None = None) -> list[Player]:
    game = game or build_game(scenario.game)
    return [Player(scenario, strategy, optimal, game) for strategy in scenario.strategies]
