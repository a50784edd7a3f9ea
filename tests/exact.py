"""The model as a plain loop in exact arithmetic, to test the engine against."""

import operator
from fractions import Fraction
from functools import cache
from itertools import count, cycle
from math import ceil, log, sqrt
from typing import NamedTuple

from core.formula.tree import fold
from core.game import build_game

OPERATIONS = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "pow", "neg", "abs")},
    **{"div": operator.truediv, "min": min, "max": max},
}


class Path(NamedTuple):
    plays: list
    rewards: list
    shares: list  # from x̄₀
    average: list  # None while every weight has been zero


@cache
def fraction(number):
    """The number that was meant: 0.3 is 3/10, and 0.3333333333333333 is 1/3."""
    return Fraction(number).limit_denominator(10**9)


def evaluate(trees, names):
    def visit(node, args):
        return OPERATIONS[node.op](*args) if args else names[node.name] if node.name else fraction(node.value)

    return fold(trees, visit)


def symbols_at(scenario, x):
    params = {name: fraction(param.value) for name, param in scenario.game.params.items()}
    return params | {f"x{arm}": share for arm, share in enumerate(x)}


def payoffs(scenario, x):
    game = build_game(scenario.game)
    if game.trees:
        return evaluate(game.trees, symbols_at(scenario, x))
    return [sum(fraction(entry) * share for entry, share in zip(row, x, strict=True)) for row in game.matrix]


def marginals(scenario, x):
    """The slopes of q by central differences, which are exact where q is quadratic."""

    def q(arm, change):
        moved = [share + change * (other == arm) for other, share in enumerate(x)]
        return sum(map(operator.mul, moved, payoffs(scenario, moved), strict=True))

    h = Fraction(1, 10**30)
    return [round((q(arm, h) - q(arm, -h)) / (2 * h), 40) for arm in range(len(x))]


def state(scenario, plays, weights):
    """x̄ after `plays`, straight from its definition."""
    start, memory = [fraction(share) for share in scenario.start_mix], scenario.memory
    prior = fraction(scenario.start_weight)
    if memory.kind == "window":
        plays, weights = plays[-memory.size :], weights[-memory.size :]
        prior = memory.size - len(plays)
    if memory.kind == "discounted":
        rate = fraction(memory.rate)
        prior, weights = (
            (1 - rate) ** len(plays),
            [rate * (1 - rate) ** age for age in range(len(plays))][::-1],
        )
    size = prior + sum(weights)
    if not size:
        return start
    return [(prior * share + own(arm, plays, weights)) / size for arm, share in enumerate(start)]


def own(arm, plays, amounts):
    return sum(amount for play, amount in zip(plays, amounts, strict=False) if play == arm)


def scores(scenario, strategy, path, weights):
    x, n, arms = path.shares[-1], len(weights), range(scenario.game.arm_count)
    match strategy.kind:
        case "greedy":
            return payoffs(scenario, x)
        case "marginal":
            return marginals(scenario, x)
        case "score":
            names = {f"f{arm}": payoff for arm, payoff in enumerate(payoffs(scenario, x))}
            return evaluate(
                strategy.trees(scenario.game), symbols_at(scenario, x) | names | {"n": Fraction(n)}
            )
        case "tracking":
            behind = [fraction(strategy.mix[i]) * sum(weights) - own(i, path.plays, weights) for i in arms]
            return [behind[arm] if strategy.mix[arm] else float("-inf") for arm in arms]
        case "ucb" if n <= len(arms):
            return [arm == n - 1 for arm in arms]
        case "ucb":
            tries = [path.plays.count(arm) for arm in arms]
            means = [own(arm, path.plays, path.rewards) / tries[arm] for arm in arms]
            return [means[arm] + Fraction(strategy.c * sqrt(log(n) / tries[arm])) for arm in arms]


def schedule(scenario, strategy):
    if strategy.kind == "sequence":
        yield from cycle(strategy.plays)
    for k, arm in zip(count(), cycle(strategy.order or range(scenario.game.arm_count))):
        for _ in range(ceil(Fraction(strategy.ratio) ** k)):
            yield arm


def play(scenario, strategy=None, given=None):
    """The path of a deterministic `strategy`, or of the `given` plays."""
    if given is None and strategy.kind in ("sequence", "blocks"):
        given = schedule(scenario, strategy)
    given, weights = given if given is None else iter(given), []
    path = Path([], [], [state(scenario, [], [])], [])
    for n in range(1, scenario.steps + 1):
        is_weighted = scenario.memory.kind == "weighted"
        weights += evaluate([scenario.memory.tree], {"n": Fraction(n)}) if is_weighted else [Fraction(1)]
        if given is None:
            values = scores(scenario, strategy, path, weights)
            best = [arm for arm, value in enumerate(values) if value == max(values)]
            arm = best[0] if getattr(strategy, "ties", "") == "lowest" else best[-1]
        else:
            arm = int(next(given))
        path.plays.append(arm)
        path.rewards.append(payoffs(scenario, path.shares[-1])[arm])
        path.shares.append(state(scenario, path.plays, weights))
        earned = sum(map(operator.mul, weights, path.rewards, strict=False))
        path.average.append(earned / sum(weights) if sum(weights) else None)
    return path
