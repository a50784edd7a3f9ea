"""The best of all sequences for a known horizon, by dynamic programming backwards from the last step."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import comb

import numpy as np

from core.errors import InputError
from core.formula.tree import Node, in_order
from core.game import Game, build_game
from core.game.model import evaluator
from core.result import Floats, Integers
from core.scenario import Scenario
from core.scenario.games import AnyGame, share_names
from core.scenario.memory import WindowMemory

FULL_STEPS = {2: 20_000, 3: 500, 4: 200}  # with more arms, `_TABLE_ENTRIES` sets the limit
WINDOW_STATES = 2**12
WINDOW_STEPS = 100_000  # for two arms; each further arm takes as much memory again
_TABLE_ENTRIES = 8_000_000  # arms × the states of the last step
_BLOCK = 2**15  # states handled at once, to stay in the processor's cache
_PLAIN_OPERATIONS = ("add", "sub", "mul", "div", "neg", "abs", "min", "max")


def longest(scenario: Scenario) -> int:
    """The most steps for which this game and memory have a best sequence within the limits, or 0."""
    arms, memory = scenario.game.arm_count, scenario.memory
    if isinstance(memory, WindowMemory):
        return WINDOW_STEPS // (arms - 1) if memory.size <= _widest_window(arms) else 0
    if memory.kind != "full":
        return 0
    too_many = bisect_right(range(100), _TABLE_ENTRIES, key=lambda plays: arms * _states(plays, arms))
    return FULL_STEPS.get(arms, too_many)


def refusal(scenario: Scenario) -> str | None:
    """Why the best sequence cannot be computed, or None if it can."""
    arms, memory, most = scenario.game.arm_count, scenario.memory, longest(scenario)
    if scenario.steps <= most:
        return None
    if most:
        return (
            f"With {arms} arms and {memory.kind} memory, the best sequence is computed for at most "
            f"{most:,} steps, not {scenario.steps:,}. Lower the steps."
        )
    if isinstance(memory, WindowMemory):
        return (
            f"With {arms} arms, the best sequence is computed for a window of at most "
            f"{_widest_window(arms)}, not {memory.size:,}. Shorten the window, or use full memory."
        )
    return (
        f"With {memory.kind} memory almost every sequence leads to a state of its own, so the best one "
        "cannot be computed. Use full memory or a window."
    )


def work(scenario: Scenario) -> float:
    """Roughly the nanoseconds that `best_plays` takes; 0 if it would refuse."""
    if refusal(scenario):
        return 0.0
    arms, steps, game = scenario.game.arm_count, scenario.steps, build_game(scenario.game)
    if isinstance(scenario.memory, WindowMemory):
        return steps * arms * (6_000 + 1.5 * arms**scenario.memory.size)
    costs = [_cost(node) for node in in_order(game.trees or ()) if node.args and game.matrix is None]
    per_state = arms * (1.7 if arms == 2 else 4) + sum(costs)
    per_step = 10_000 * arms + 2_000 * len(costs)
    tables = 30 * arms * _states(steps - 1, arms)
    return tables + _states(steps - 1, arms + 1) * per_state + steps * per_step


def _cost(node: Node) -> float:
    if node.op in _PLAIN_OPERATIONS or (node.op == "pow" and node.args[1].value == 2):
        return 0.25
    return 1.5 if node.op in ("exp", "log") else 4


def best_plays(scenario: Scenario) -> Integers:
    """The arms, shape (steps,), of a sequence with the highest average at the last step. Read-only."""
    if cause := refusal(scenario):
        raise InputError("strategies", cause)
    window = scenario.memory.size if isinstance(scenario.memory, WindowMemory) else 0
    return _solve(scenario.game, scenario.steps, scenario.start_mix, scenario.start_weight, window)


@lru_cache(maxsize=16)
def _solve(spec: AnyGame, steps: int, start: tuple[float, ...], weight: float, window: int) -> Integers:
    game, column = build_game(spec), np.array(start)[:, None]
    path = _over_windows(game, steps, column, window) if window else _over_counts(game, steps, column, weight)
    plays = np.fromiter(path, np.int64, steps)
    plays.flags.writeable = False
    return plays


def _over_counts(game: Game, steps: int, start: Floats, weight: float) -> Iterator[int]:
    """With full memory, the state after n plays is how often each arm was played."""
    arms = len(start)
    counts, successors = _count_tables(steps - 1, arms)
    to_come = np.zeros(counts.shape[1] + 1)  # the best total from each state on
    decisions = []
    for played in reversed(range(steps)):
        states = _states(played, arms)
        bits = np.empty((arms - 1, -(-states // 8)), np.uint8)
        offsets = weight * start + played * np.eye(arms, 1)
        # A successor never has a lower number, so going upwards the values can be replaced in place.
        for low in range(0, states, _BLOCK):
            high = min(low + _BLOCK, states)
            shares = counts[:, low:high] + offsets if played else start
            if played:
                shares /= weight + played
            if arms == 2:
                later = [to_come[low:high], to_come[low + 1 : high + 1]]
            else:
                later = [to_come[low:high], *to_come.take(successors[:, low:high], mode="clip")]
            totals = [payoff + rest for payoff, rest in zip(_payoffs(game, shares), later, strict=True)]
            _choose(totals, to_come[low:high], bits[:, low // 8 : -(-high // 8)])
        decisions.append(bits)

    _check_finite(to_come[0])
    state = 0
    for bits in reversed(decisions):
        yield (arm := _chosen(bits, state))
        state = int(successors[arm - 1, state]) if arm else state


def _count_tables(plays: int, arms: int) -> tuple[np.ndarray, np.ndarray]:
    """Number the states so that those after n plays come first, whatever n is.

    With tⱼ the plays of arms 1 to j, a state's number is Σⱼ C(tⱼ + j − 1, j). Gives each state's counts
    (arms, states), of which arm 0's lacks n, and its successors (arms − 1, states). Arm 0 keeps the number.
    """
    rest = np.arange(_states(plays, arms))
    successor = rest.copy()
    counts = np.zeros((arms, len(rest)), np.int16 if arms > 3 else np.float64)
    successors = np.empty((arms - 1, len(rest)), np.int32)
    for arm in reversed(range(1, arms)):
        firsts = np.array([comb(total + arm - 1, arm) for total in range(plays + 2)])
        totals = np.searchsorted(firsts, rest, side="right") - 1
        rest -= firsts[totals]
        successor += np.diff(firsts)[totals]
        successors[arm - 1] = successor
        counts[arm] += totals
        counts[(arm + 1) % arms] -= totals
    return counts, successors


def _over_windows(game: Game, steps: int, start: Floats, size: int) -> Iterator[int]:
    """With a window, the state is the last plays as digits, the oldest first. An empty slot reads as 0."""
    arms = len(start)
    states = arms**size
    digits = np.indices((arms,) * size).reshape(size, states)
    counts = np.array([(digits == arm).sum(axis=0) for arm in range(arms)])
    successors = (np.arange(states) * arms + np.arange(arms)[:, None]) % states
    to_come = np.zeros(states)
    decisions = np.empty((steps, arms - 1, -(-states // 8)), np.uint8)
    for played in reversed(range(steps)):
        if played < size or played == steps - 1:
            filled = min(played, size)
            reached = np.arange(states) % arms**filled  # the other states stand in for one that can occur
            shares = (counts[:, reached] + (size - filled) * (start - np.eye(arms, 1))) / size
            payoffs = game.payoffs(shares.T).T.copy()
        _choose(payoffs + to_come.take(successors), to_come, decisions[played])

    _check_finite(to_come[0])
    state = 0
    for bits in decisions:
        yield (arm := _chosen(bits, state))
        state = int(successors[arm, state])


def _choose(totals: Sequence[Floats] | Floats, best: Floats, bits: np.ndarray) -> None:
    """Write the best of the arms' totals, and a bit for each arm that matches or beats all lower ones."""
    leader = totals[0]
    for arm in range(1, len(totals)):
        bits[arm - 1] = np.packbits(totals[arm] >= leader, bitorder="little")
        leader = np.maximum(leader, totals[arm], out=best)


def _chosen(bits: np.ndarray, state: int) -> int:
    column = bits[:, state // 8].tolist()
    return max((arm for arm, byte in enumerate(column, 1) if byte >> state % 8 & 1), default=0)


def _payoffs(game: Game, shares: Floats) -> Sequence[Floats] | Floats:
    """f with arms as the first axis, which is several times faster here than `Game.payoffs`."""
    if game.matrix is not None:
        return game.matrix @ shares
    bindings = dict(zip(share_names(len(shares)), shares, strict=True))
    return evaluator(game.trees or ())({**game.params, **bindings})


def _check_finite(total: float) -> None:
    if not np.isfinite(total):
        raise InputError("game", "A payoff is not finite at a mix that some sequence reaches.")


def _states(plays: int, arms: int) -> int:
    return comb(plays + arms - 1, plays)


def _widest_window(arms: int) -> int:
    return bisect_right(range(1, 64), WINDOW_STATES, key=lambda size: arms**size)
