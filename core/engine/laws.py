"""The chances with which a strategy plays each arm, where they depend on x̄ alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core.engine.expansion import block
from core.engine.payoffs import Payoffs
from core.engine.situation import ScenarioSituation
from core.formula.tree import Node, symbols
from core.game import Game, build_game
from core.game.model import evaluator
from core.result import Floats
from core.scenario import Scenario
from core.scenario.strategies import Strategy
from core.strategies import terms
from core.strategies.definition import HUGE, TIE, Choice, Definition
lazy from core.analysis import analyze
lazy from core.analysis.report import Analysis


@dataclass(frozen=True, eq=False)
class ChoiceLaw:
    """A definition's choice in NumPy. Points, scores and chances all have shape (..., arms)."""

    definition: Definition
    game: Game

    @property
    def choice(self) -> Choice:
        return self.definition.choice

    @property
    def beta(self) -> float:
        return self.definition.beta

    @property
    def epsilon(self) -> float:
        return self.definition.epsilon

    @property
    def is_smooth(self) -> bool:
        """Whether the chances are as smooth as the scores. Otherwise they jump where the best arm changes."""
        is_uniform = self.choice == Choice.EXPLORE and self.epsilon == 1
        return is_uniform or self.choice in (Choice.SOFTMAX, Choice.PROPORTIONAL, Choice.MIX)

    @property
    def trees(self) -> tuple[Node, ...] | None:
        """Each arm's score in x0, x1, … and `numbers`. None for a mix, a rule, or scores from a matrix."""
        score = self.definition.score
        if isinstance(score, tuple):
            return None if Payoffs(self.game).from_matrix else score
        return self.game.trees if score is terms.PAYOFF else self._marginal_trees(score)

    @property
    def numbers(self) -> dict[str, float]:
        return Payoffs(self.game).numbers

    def _marginal_trees(self, score: Node) -> tuple[Node, ...] | None:
        return self.game.marginal_trees if score is terms.MARGINAL else None

    def scores(self, points: ArrayLike) -> Floats:
        points, score, game = np.asarray(points, np.float64), self.definition.score, self.game
        arms = points.shape[-1]
        if isinstance(score, tuple):
            columns = {"x": points} | ({"product ": game.payoffs(points)} if self.trees is None else {})
            names = {
                node.name: values[..., arm]
                for prefix, values in columns.items()
                for arm, node in enumerate(block(prefix, arms))
            }
            return evaluator(score).stacked({**self.numbers, **names}, points.shape[:-1])
        values: dict[Node, ArrayLike] = {terms.SHARE: points, terms.ARM: np.arange(arms), terms.ARMS: arms}
        for name, value in (*self.definition.params.items(), *self.definition.state.items()):
            values[terms.own(name)] = value
        for node, at_points in ((terms.PAYOFF, game.payoffs), (terms.MARGINAL, game.marginals)):
            if node.name in symbols([score]):
                values[node] = at_points(points)
        return terms.evaluate(score, values, points.shape)

    def chances(self, points: ArrayLike) -> Floats:
        scores = self.scores(points)
        if self.choice == Choice.MIX:
            return np.diff(scores, prepend=0)
        with np.errstate(all="ignore"):
            odds = self._odds(scores)
            chances = odds / odds.sum(axis=-1, keepdims=True)
        return (1 - self.epsilon) * chances + self.epsilon / scores.shape[-1]

    def _odds(self, scores: Floats) -> Floats:
        if self.choice == Choice.PROPORTIONAL:
            return np.where(scores >= 0, scores, np.nan)
        best = scores.max(axis=-1, keepdims=True)
        if self.choice == Choice.SOFTMAX:
            return np.exp(self.beta * (scores - best))
        grown = np.minimum(np.abs(best), HUGE) if self.definition.slack_grows else 0
        is_best = scores >= best - TIE * np.maximum(self.definition.scale, grown)
        if self.choice != Choice.RANDOM_BEST:
            order = slice(None, None, 1 if self.choice == Choice.LOWEST_BEST else -1)
            is_best &= is_best[..., order].cumsum(axis=-1)[..., order] == 1
        return is_best.astype(np.float64)


def choice_law(scenario: Scenario, strategy: Strategy, analysis: Analysis | None = None) -> ChoiceLaw | None:
    """None if the strategy learns, follows a schedule, or has scores that read the step or a random draw."""

    def optimal() -> Floats:
        return (analysis or analyze(scenario)).optimal_mix

    game = build_game(scenario.game)
    definition = strategy.definition(ScenarioSituation(scenario, game, optimal))
    read = symbols(definition.score if isinstance(definition.score, tuple) else [definition.score])
    changing = (
        terms.STEP,
        terms.WEIGHT,
        terms.TOTAL_WEIGHT,
        terms.NORMAL,
        *map(terms.own, definition.update),
    )
    if definition.schedule or not read.isdisjoint(node.name for node in changing):
        return None
    return ChoiceLaw(definition, game)
