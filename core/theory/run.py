"""One run with every step kept, short enough for the proof to be computed along it at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core import engine
from core.analysis.report import Analysis
from core.formula.tree import in_order
from core.game import Game, build_game
from core.game.model import evaluator
from core.result import Floats, Trace
from core.scenario import Scenario
from core.scenario.memory import WeightedMemory
from core.scenario.strategies import Blocks, Strategy
from core.theory.tail import DECADE, Tail, tail

# A run is followed for the first of these at which steps × the size of the game is within the budget.
MOST_STEPS = (100_000, 50_000, 20_000, 10_000, 5_000, 2_000, 1_000, 500, 200, 100, 50, 20)
_BUDGET = 1_500_000
_HEAVIEST = 1e200  # a weight that can still be multiplied by any payoff and summed
_OPERATIONS_PER_ARM = 4  # so many operations of a formula cost about what one more arm does


def followed_steps(scenario: Scenario) -> int:
    """How many of the scenario's steps a `Run` follows."""
    steps = _affordable_steps(scenario)
    if isinstance(scenario.memory, WeightedMemory):
        # Weights such as 2ⁿ show how a hypothesis fails, so the run stops short of their overflow.
        weights = evaluator((scenario.memory.tree,)).stacked({"n": np.arange(1, steps + 1)}, (steps,))
        return int(np.argmax(np.isfinite(weights) & (weights > _HEAVIEST))) or steps
    return steps


def work(scenario: Scenario, strategy: Strategy) -> float:
    """Roughly the nanoseconds that it takes to follow a run and compute the proof along it."""
    steps = _affordable_steps(scenario)
    played = scenario.steps if strategy.kind == "best_sequence" else steps
    playing = engine.work(scenario.replace(steps=played, replicas=1, strategies=[strategy]))
    return playing + steps * _size(scenario) * (200 if build_game(scenario.game).matrix is None else 60)


def _affordable_steps(scenario: Scenario) -> int:
    size = _size(scenario)
    return min(scenario.steps, next((most for most in MOST_STEPS if most * size <= _BUDGET), MOST_STEPS[-1]))


def _size(scenario: Scenario) -> float:
    game = build_game(scenario.game)
    payoffs = game.trees or () if game.matrix is None else ()
    weights = [scenario.memory.tree] if isinstance(scenario.memory, WeightedMemory) else []
    return len(game.arms) + len(in_order([*payoffs, *weights])) / _OPERATIONS_PER_ARM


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
