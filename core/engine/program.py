"""A program: the rows and the tape for one form of game, memory and strategy, whatever its numbers."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np

from core.engine.kernel.layout import LINE_BLOCK, OPERATIONS, Layout, Memory, Row, Rule, Tally
from core.engine.tape import write_tape
from core.engine.terms import KNOB, STEP, TOLERANCE, TOTAL, block
from core.formula.tree import Node, symbols
from core.result import Integers

# Nanoseconds that an instruction takes, roughly, for a single path.
_COSTS = {"div": 2, "sqrt": 4, "exp": 7, "log": 8, "xlogx": 9, "tanh": 9, "pow": 22}
_COSTS |= dict.fromkeys(("sin", "cos", "tan"), 8)


def operation_cost(operation: str) -> float:
    return _COSTS.get(operation, 1)


@dataclass(frozen=True, eq=False)
class Program:
    layout: Layout
    tape: Integers  # (instructions, 5)

    @cached_property
    def arrays(self) -> tuple[Integers, Integers]:
        return np.array(self.layout, np.int64), self.tape

    @cached_property
    def state_rows(self) -> Integers:
        """The rows that carry over from step to step."""
        return np.r_[: Row.RATE, self.layout.counts : self.layout.start]

    @property
    def lane_bytes(self) -> int:
        return 8 * self.layout.shares + self.layout.window

    @cached_property
    def tape_cost(self) -> float:
        return sum(operation_cost(OPERATIONS[code]) for code in self.tape[self.layout.prelude :, 0].tolist())


@lru_cache(maxsize=24)
def write_program(
    payoffs: tuple[Node, ...],
    numbers: tuple[str, ...],
    scores: tuple[Node, ...],
    slack: Node,
    rule: Rule,
    tally: Tally,
    memory: Memory,
    window: int,
) -> Program:
    """`numbers` names the values that each lane is given, besides those of every program."""
    arms = len(payoffs)
    products = block("product ", 2 * arms)
    read = symbols([*payoffs, *scores])
    line = 0 if payoffs != products[:arms] else 2 * arms if products[arms].name in read else arms
    line += -line % LINE_BLOCK
    sums = 0 if symbols(scores).isdisjoint(node.name for node in products) else line
    sizes = {
        "counts": 2 * arms,
        "tallies": 4 * arms * (tally != Tally.NOTHING),
        "sums": 2 * sums,
        "start": arms,
        "mix": arms,
        "start_products": line,
        "numbers": len(numbers),
        "shares": arms,
        "payoffs": max(arms, sums),
        "scores": arms,
        "odds": arms,
        "extremes": 2 * (arms + 1),
    }
    first = dict(zip([*sizes, "rows"], accumulate(sizes.values(), initial=Row.COUNT), strict=True))

    def rows_of(nodes: tuple[Node, ...], name: str) -> dict[str, int]:
        return {node.name: first[name] + index for index, node in enumerate(nodes)}

    shares = rows_of(block("x", arms), "shares")
    fixed = {name: first["numbers"] + index for index, name in enumerate(numbers)}
    fixed |= {KNOB.name: Row.KNOB, TOLERANCE.name: Row.TOLERANCE, **rows_of(block("mix ", arms), "mix")}
    varying = {STEP.name: Row.STEP, TOTAL.name: Row.TOTAL, **shares}
    varying |= rows_of(products, "payoffs") | rows_of(block("tally ", 2 * arms), "tallies")

    outputs = dict(enumerate(payoffs, first["payoffs"])) | {Row.SLACK: slack}
    if scores in ((), payoffs, products[arms:]):
        first["scores"] = first["payoffs"] + arms * (scores == products[arms:])
    else:
        outputs |= dict(enumerate(scores, first["scores"]))
    tape = write_tape(outputs, fixed, varying, first["rows"])
    form = (arms, rule, memory, window, tally, line, sums, arms * (not read.isdisjoint(shares)), tape.prelude)
    first["rows"] = tape.rows
    layout = Layout._make(map(int, (*form, len(tape.instructions), *first.values())))
    return Program(layout, np.array(tape.instructions, np.int64))
