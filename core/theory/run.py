"""One run with every step kept, short enough for the proof to be computed along it at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core import engine
from core.analysis.report import Analysis
from core.formula.tree import in_order
from core.game import Game, build_game
from core.result import Floats, Trace
from core.scenario import Scenario
from core.scenario.strategies import Blocks, Strategy
from core.theory.tail import DECADE, Tail, tail

# A run is followed for the first of these at which steps × the size of the game is within the budget.
MOST_STEPS = (100_000, 50_000, 20_000, 10_000, 5_000, 2_000, 1_000, 500, 200, 100, 50, 20)
_BUDGET = 1_500_000
_OPERATIONS_PER_ARM = 4  # so many operations of a formula cost about what one more arm does


def followed_steps(scenario: Scenario) -> int:
    """How many of the scenario's steps a `Run` follows."""
    size = _size(build_game(scenario.game))
    return min(scenario.steps, next((most for most in MOST_STEPS if most * size <= _BUDGET), MOST_STEPS[-1]))


def work(scenario: Scenario) -> float:
    """Roughly the nanoseconds that it takes to follow a run and compute the proof along it."""
    game = build_game(scenario.game)
    return followed_steps(scenario) * _size(game) * (200 if game.matrix is None else 60)


def _size(game: Game) -> float:
    operations = len(in_order(game.trees or ())) if game.matrix is None else 0
    return len(game.arms) + operations / _OPERATIONS_PER_ARM


@dataclass(frozen=True, eq=False)
class Run:
    """The first n steps of a strategy's first replica."""

    scenario: Scenario
    strategy: Strategy
    trace: Trace

    @property
    def game(self) -> Game:
        return build_game(self.scenario.game)

    @property
    def steps(self) -> int:
        return len(self.trace.plays)

    @cached_property
    def payoffs(self) -> Floats:
        """f at x̄₀ to x̄ₙ, shape (n + 1, arms)."""
        return self.game.payoffs(self.trace.shares)

    @cached_property
    def values(self) -> Floats:
        """q at x̄₀ to x̄ₙ, shape (n + 1,)."""
        return np.einsum("ki,ki->k", self.trace.shares, self.payoffs)

    @cached_property
    def total_weights(self) -> Floats:
        """W₁ to Wₙ."""
        return np.cumsum(self.trace.weights)

    def per_weight(self, factors: Floats, payoffs: Floats) -> Floats:
        """Σ factors·payoffs / Wₙ at each n, NaN while Wₙ = 0. All have shape (n,)."""
        with np.errstate(invalid="ignore"):
            return np.cumsum(factors * payoffs) / self.total_weights

    @property
    def limits(self) -> Tail | None:
        """Estimates of liminf and limsup of Aₙ, from the last decade or the last round of growing blocks."""
        span = DECADE
        if isinstance(self.strategy, Blocks):
            blocks = len(self.strategy.order or self.game.arms)
            span = max(span, np.exp(min(blocks * np.log(self.strategy.ratio), np.log(self.steps))))
        return tail(self.trace.average, span)


def follow(scenario: Scenario, strategy: Strategy, analysis: Analysis | None = None) -> Run:
    """Play `strategy` for `followed_steps(scenario)`."""
    return Run(scenario, strategy, engine.trace(scenario, strategy, analysis, followed_steps(scenario)))
