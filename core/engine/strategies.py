"""How each strategy plays: a rule of choice, and the scores or the mix that the rule reads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from core.engine.kernel.layout import Rule, Tally
from core.engine.schedules import BestPlays, GrowingBlocks, Repeat, Schedule
from core.engine.terms import KNOB, STEP, TOLERANCE, TOTAL, Payoffs, block
from core.formula.tree import Node, apply, number, substitute
from core.game.model import evaluator, sample_points
from core.result import Floats
from core.scenario import Scenario
from core.scenario import strategies as settings
from core.scenario.fields import normalized

TIE = 32 * 2.0**-52  # scores this close, relative to their scale, are tied
_HUGE = 1e300


@dataclass(frozen=True, eq=False)
class Policy:
    """`knob` is the strategy's one number (β, ε or c), and `scale` the size of its scores."""

    rule: Rule
    scores: tuple[Node, ...] = ()
    scale: float = 0.0
    knob: float = 0.0
    mix: Floats | None = None
    tally: Tally = Tally.NOTHING
    schedule: Schedule | None = None
    slack: Node = TOLERANCE  # TIE·scale

    @property
    def is_random(self) -> bool:
        return self.rule in (Rule.RANDOM_BEST, Rule.EXPLORE, Rule.SOFTMAX, Rule.MIX)


@dataclass(frozen=True, eq=False)
class Situation:
    """What a strategy may know. `optimal` is the mix of that name."""

    scenario: Scenario
    payoffs: Payoffs
    optimal: Callable[[], Floats]

    @property
    def arms(self) -> int:
        return self.scenario.game.arm_count

    @property
    def scale(self) -> float:
        return self.payoffs.game.contested_scale

    def mix(self, strategy: settings.Iid | settings.Tracking) -> Floats:
        return self.optimal() if strategy.mix == "optimal" else np.array(normalized(strategy.mix))


def greedy(strategy: settings.Greedy, known: Situation) -> Policy:
    rule = {"highest": Rule.HIGHEST_BEST, "lowest": Rule.LOWEST_BEST, "random": Rule.RANDOM_BEST}
    return Policy(rule[strategy.ties], known.payoffs.trees, known.scale)


def epsilon_greedy(strategy: settings.EpsilonGreedy, known: Situation) -> Policy:
    return Policy(Rule.EXPLORE, known.payoffs.trees, known.scale, knob=strategy.epsilon)


def logit(strategy: settings.Logit, known: Situation) -> Policy:
    return Policy(Rule.SOFTMAX, known.payoffs.trees, knob=strategy.beta)


def marginal(strategy: settings.Marginal, known: Situation) -> Policy:
    return Policy(Rule.HIGHEST_BEST, known.payoffs.marginals, 2 * known.scale)


def iid(strategy: settings.Iid, known: Situation) -> Policy:
    cumulative = np.cumsum(known.mix(strategy))
    return Policy(Rule.MIX, mix=cumulative / cumulative[-1])


def tracking(strategy: settings.Tracking, known: Situation) -> Policy:
    mix = known.mix(strategy)
    targets = np.where(mix > 0, mix, -np.inf)
    slack = apply("max", number(TIE) * TOTAL, number(1 / _HUGE))
    return Policy(Rule.HIGHEST_BEST, _shortfalls(known.arms), mix=targets, tally=Tally.WEIGHTS, slack=slack)


@lru_cache(maxsize=8)
def _shortfalls(arms: int) -> tuple[Node, ...]:
    total = apply("max", TOTAL, number(1 / _HUGE))  # never 0, which times −∞ is undefined
    counts = block("tally ", arms)
    return tuple(share * total - count for count, share in zip(counts, block("mix ", arms), strict=True))


def ucb(strategy: settings.Ucb, known: Situation) -> Policy:
    scores, scale = _upper_bounds(known.arms), known.scale + strategy.c
    return Policy(Rule.HIGHEST_BEST, scores, scale, knob=strategy.c, tally=Tally.PLAYS)


@lru_cache(maxsize=8)
def _upper_bounds(arms: int) -> tuple[Node, ...]:
    def bound(arm: int, plays: Node, rewards: Node) -> Node:
        untried = number(_HUGE * (arms - arm))  # so arm 0 is tried first
        return apply("select", -plays, untried, rewards / plays + KNOB * apply("sqrt", log_step / plays))

    tallies, log_step = block("tally ", 2 * arms), apply("log", STEP)
    return tuple(map(bound, range(arms), tallies[:arms], tallies[arms:]))


def score(strategy: settings.Score, known: Situation) -> Policy:
    typed = tuple(strategy.trees(known.scenario.game))
    scores, slack = _own_scores(typed, known.payoffs.trees)
    if strategy.beta is not None:
        finite = tuple(apply("max", apply("min", tree, number(_HUGE)), number(-_HUGE)) for tree in scores)
        return Policy(Rule.SOFTMAX, finite, knob=strategy.beta)
    if scores == known.payoffs.trees:
        return Policy(Rule.HIGHEST_BEST, scores, known.scale)
    return Policy(Rule.HIGHEST_BEST, scores, _typical_size(typed, known), slack=slack)


@lru_cache(maxsize=16)
def _own_scores(typed: tuple[Node, ...], payoffs: tuple[Node, ...]) -> tuple[tuple[Node, ...], Node]:
    """The scores in the engine's symbols, and a slack that keeps up with scores that grow."""
    scores = substitute(typed, {"n": STEP} | {f"f{arm}": payoff for arm, payoff in enumerate(payoffs)})
    best = apply("min", apply("abs", reduce(lambda a, b: apply("max", a, b), scores)), number(_HUGE))
    return tuple(scores), apply("max", TOLERANCE, number(TIE) * best)


def _typical_size(typed: tuple[Node, ...], known: Situation) -> float:
    """The median over the simplex, since a score may well be infinite on its faces."""
    game, points = known.payoffs.game, sample_points(known.arms)[-32:]
    names = {f"x{arm}": share for arm, share in enumerate(points.T)}
    names |= {f"f{arm}": payoff for arm, payoff in enumerate(game.payoffs(points).T)}
    sizes = np.abs(evaluator(typed).stacked({**game.params, **names, "n": 1.0}, (len(points),)))
    return float(np.median(np.nan_to_num(sizes, posinf=0).max(axis=1)))


def blocks(strategy: settings.Blocks, known: Situation) -> Policy:
    order, ratio = bytes(strategy.order or range(known.arms)), strategy.ratio
    schedule = GrowingBlocks(order, ratio, known.scenario.steps) if ratio > 1 else Repeat(order)
    return Policy(Rule.SCHEDULE, schedule=schedule)


def sequence(strategy: settings.Sequence, known: Situation) -> Policy:
    return Policy(Rule.SCHEDULE, schedule=Repeat(bytes(strategy.plays)))


def best_sequence(strategy: settings.BestSequence, known: Situation) -> Policy:
    return Policy(Rule.SCHEDULE, schedule=BestPlays(known.scenario))


_DEFINITIONS = (
    *(greedy, epsilon_greedy, logit, marginal, iid, tracking),
    *(ucb, score, blocks, sequence, best_sequence),
)
POLICIES: dict[str, Callable[[Any, Situation], Policy]] = {define.__name__: define for define in _DEFINITIONS}
