"""A program: the rows and the tape for one form of game, memory, noise and strategy, whatever its numbers."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.caches import cached
from core.engine.expansion import Expander, block, simplified
from core.engine.kernel.layout import INSTRUCTION, LINE_BLOCK, NEGLIGIBLE, OPERATIONS, Layout, Memory, Row
from core.engine.tape import Instruction, Source, Stage, instruction, write_tape
from core.engine.updates import Reach, StateVariable, plan
from core.formula.tree import ONE, ROUNDING, ZERO, Node, apply, in_order, number, symbol, symbols, total
from core.result import Integers
from core.strategies import terms
from core.strategies.definition import Choice, Form
from core.strategies.terms import own

# Variables that the engine adds to a strategy's, where the memory's own sums do not give them.
PLAYS, REWARDS = "plays made", "rewards received"

_PLAY, _EARNED, _SCORE = symbol("the play"), symbol("the payoff earned"), symbol("the score")
_BETA, _NOISE, _NOISE_DRAW = symbol("the beta"), symbol("the noise"), symbol("the noise draw")
_FIXED_ROWS = {
    terms.TOLERANCE.name: Source(Row.TOLERANCE, Stage.PRELUDE),
    _BETA.name: Source(Row.BETA, Stage.PRELUDE),
    _NOISE.name: Source(Row.NOISE, Stage.PRELUDE),
    terms.STEP.name: Source(Row.STEP, Stage.BEFORE_CHOICE),
    terms.WEIGHT.name: Source(Row.WEIGHT, Stage.BEFORE_CHOICE),
    terms.TOTAL_WEIGHT.name: Source(Row.NEW_TOTAL, Stage.BEFORE_CHOICE),
    _PLAY.name: Source(Row.PLAY, Stage.AFTER_CHOICE),
    _EARNED.name: Source(Row.PAYOFF, Stage.AFTER_CHOICE),
}
_REWARDS = {
    "none": _EARNED,
    "gaussian": _EARNED + _NOISE * _NOISE_DRAW,
    "bernoulli": apply("select", _NOISE_DRAW - _EARNED, ZERO, ONE),
}
_NOISE_STREAM, _FIRST_ARMS_STREAM = 1, 2
_MOST_ARMS_COUNTED_TOGETHER = 4  # up to here, adding to every arm's count beats picking out the one played
_SOFTMAX_ODDS = apply("exp", _BETA * (_SCORE - apply("max_arms", _SCORE)))
_CHANCES = {
    Choice.SOFTMAX: _SOFTMAX_ODDS / apply("sum_arms", _SOFTMAX_ODDS),
    Choice.PROPORTIONAL: _SCORE / apply("sum_arms", _SCORE),
}
# A game's payoffs were checked when it was built. Only other operations than these can hide a pole.
_HARMLESS = {"number", "symbol", "add", "sub", "mul", "neg", "abs", "min", "max", "sin", "cos", "tanh"}


class Fault(Enum):
    """What a run checks at every step."""

    PAYOFF = auto()  # is not finite
    CHANCE = auto()  # the payoff is outside [0, 1], under Bernoulli noise
    UNDEFINED_SCORE = auto()
    INFINITE_SCORE = auto()
    NEGATIVE_SCORE = auto()
    ZERO_SCORES = auto()
    STATE = auto()  # is not finite


class Setting(NamedTuple):
    """What a program depends on, besides the strategy."""

    payoffs: tuple[Node, ...]
    marginals: tuple[Node, ...]  # empty unless the strategy reads them
    numbers: tuple[str, ...]  # the game's symbols that each lane is given
    memory: Memory
    window: int
    noise: str


@dataclass(frozen=True, eq=False)
class Program:
    layout: Layout
    tape: Integers
    rows: dict[str, slice]  # of each of the strategy's params and variables
    state: tuple[str, ...]  # the strategy's own variables, which come first and are the rows watched
    checks: tuple[tuple[Fault, str], ...]  # `Row.FAULT` is arms × the place here + the arm
    is_random: bool

    @cached_property
    def carried_rows(self) -> Integers:
        return np.r_[: Row.CARRIED, self.layout.variables : self.layout.start]

    @property
    def lane_bytes(self) -> int:
        return 8 * self.layout.shares + self.layout.window

    @cached_property
    def operations(self) -> list[tuple[str, int]]:
        """Each instruction of a step, as its name and its first argument."""
        return [(OPERATIONS[code], a) for code, a in self.tape[self.layout.prelude :, [0, 2]].tolist()]


@cached(megabytes=8, size=lambda program: 10_000 + 8 * program.tape.nbytes)
def write_program(form: Form, setting: Setting) -> Program:
    return _Writer(form, setting).program()


class _Writer:
    """Rows are handed out in the order that `Layout` lists them."""

    def __init__(self, form: Form, setting: Setting) -> None:
        self.form, self.setting, self.arms = form, setting, len(setting.payoffs)
        self.free_row, self.sources = Row.COUNT, dict(_FIXED_ROWS)
        self.outputs: dict[int, Node] = {}
        self.checks: list[tuple[Fault, str]] = []
        # Instructions that go around the tape's arithmetic, in this order.
        self.draws: list[Instruction] = []
        self.score_checks: list[Instruction] = []
        self.noise_draws: list[Instruction] = []
        self.picks: list[Instruction] = []
        self.commits: list[Instruction] = []

        self.meanings: dict[Node, tuple[Node, ...]] = {
            terms.PAYOFF: setting.payoffs,
            terms.MARGINAL: setting.marginals,
            terms.SHARE: block("x", self.arms),
            terms.ARM: tuple(map(number, range(self.arms))),
            terms.ARMS: (number(self.arms),),
            terms.NORMAL: block("normal ", self.arms),
            terms.CHOSEN: block("chosen ", self.arms),
            terms.REWARD: (_REWARDS[setting.noise],),
            _SCORE: block("score ", self.arms),
        }
        self.expander = Expander(self.arms, lambda node: self.meanings.get(node, (node,)))

    def program(self) -> Program:
        form, setting, arms = self.form, self.setting, self.arms
        variables = self._variables()
        for name, variable in variables.items():
            self.meanings[own(name)] = block(f"own {name} ", 1 if variable.reach == Reach.SHARED else arms)
        for name in form.params:
            self.meanings[own(name)] = block(f"own {name} ", arms if name in form.given_by_arm else 1)
        scores = form.score if isinstance(form.score, tuple) else self.expander.for_each_arm(form.score)

        products = block("product ", 2 * arms)
        scored = symbols(scores)
        line = (
            0 if setting.payoffs != products[:arms] else 2 * arms if products[arms].name in scored else arms
        )
        line += -line % LINE_BLOCK
        sums = 0 if scored.isdisjoint(node.name for node in products) else line

        rows = {name: self._own_rows(name, Stage.BEFORE_CHOICE) for name in variables}
        first = {"variables": Row.COUNT, "counts": self._take(2 * arms), "sums": self._take(2 * sums)}
        first |= {"start": self._take(arms), "start_products": self._take(line)}
        first["numbers"] = self._place(tuple(map(symbol, setting.numbers)), Stage.PRELUDE)
        rows |= {name: self._own_rows(name, Stage.PRELUDE) for name in form.params}
        first["shares"] = self._place(self.meanings[terms.SHARE], Stage.BEFORE_CHOICE)
        first["payoffs"] = self._place(products[: max(arms, sums)], Stage.BEFORE_CHOICE, max(arms, sums))
        first["odds"] = self._take(arms)
        self._write_payoffs(first["payoffs"])
        first["scores"] = self._write_scores(scores, first["payoffs"])
        self._write_reward()
        self._write_updates(variables, rows)

        read = scored | symbols(list(self.outputs.values()))
        self._write_draws(read)
        if not read.isdisjoint(node.name for node in self.meanings[terms.CHOSEN]):
            self.picks.append(
                instruction("chosen", self._place(self.meanings[terms.CHOSEN], Stage.AFTER_CHOICE))
            )
        tape = write_tape(self.outputs, self.sources, self.free_row)
        prelude, before, after = tape.stages
        before = [*self.draws, *before, *self.score_checks, *self.noise_draws]
        after = [*self.picks, *after, *self.commits]
        layout = Layout(
            arms=arms,
            choice=int(form.choice),
            slack_grows=int(form.slack_grows),
            memory=int(setting.memory),
            window=setting.window,
            line=line,
            products=sums,
            read_shares=arms if self._reads_shares(read) else 0,
            prelude=len(prelude),
            before_choice=len(prelude) + len(before),
            instructions=len(prelude) + len(before) + len(after),
            first_watched=Row.COUNT,
            watched=rows[form.state[-1]].stop - Row.COUNT if form.state else 0,
            rows=tape.rows,
            **first,
        )
        instructions = np.array([*prelude, *before, *after], np.int64).reshape(-1, INSTRUCTION)
        return Program(layout, instructions, rows, form.state, tuple(self.checks), self._is_random(scores))

    def _variables(self) -> dict[str, StateVariable]:
        form, memory = self.form, self.setting.memory
        known = {terms.CHANCE: _CHANCES.get(form.choice, terms.CHOSEN)}
        if memory != Memory.WEIGHTED:
            known[terms.WEIGHT] = ONE
        update = {name: simplified(formula, known) for name, formula in form.update}
        by_arm = {node.name for node, meanings in self.meanings.items() if len(meanings) > 1}
        by_arm |= {own(name).name for name in form.given_by_arm}
        unpickable = {terms.PAYOFF.name, terms.MARGINAL.name, terms.NORMAL.name}
        variables = plan(form.state, update, by_arm, by_arm - unpickable)
        if memory != Memory.FULL and self.arms <= _MOST_ARMS_COUNTED_TOGETHER:
            variables[PLAYS] = StateVariable(Reach.EVERY_ARM, own(PLAYS) + terms.CHOSEN)
        elif memory != Memory.FULL:
            variables[PLAYS] = StateVariable(Reach.ARM_PLAYED, own(PLAYS) + ONE)
        if memory == Memory.WEIGHTED or self.setting.noise != "none":
            variables[REWARDS] = StateVariable(Reach.SHARED, own(REWARDS) + terms.REWARD)
        return variables

    def _take(self, count: int) -> int:
        self.free_row += count
        return self.free_row - count

    def _place(self, nodes: tuple[Node, ...], stage: Stage, count: int = 0) -> int:
        """New rows, from which the tape reads these symbols."""
        first = self._take(count or len(nodes))
        self.sources |= {node.name: Source(row, stage) for row, node in enumerate(nodes, first)}
        return first

    def _own_rows(self, name: str, stage: Stage) -> slice:
        return slice(self._place(self.meanings[own(name)], stage), self.free_row)

    def _output(self, nodes: tuple[Node, ...]) -> int:
        """New rows, which the tape fills with these formulas."""
        first = self._take(len(nodes))
        self.outputs |= dict(enumerate(nodes, first))
        return first

    def _check(self, test: str, row: int, count: int, fault: Fault, name: str = "") -> Instruction:
        self.checks.append((fault, name))
        return instruction(test, row, count, self.arms * (len(self.checks) - 1))

    def _write_payoffs(self, first: int) -> None:
        payoffs = self.setting.payoffs
        self.outputs |= dict(enumerate(payoffs, first))
        if not all(node.op in _HARMLESS or _is_whole_power(node) for node in in_order(payoffs)):
            self.score_checks.append(self._check("finite", first, self.arms, Fault.PAYOFF))

    def _write_scores(self, scores: tuple[Node, ...], payoffs: int) -> int:
        """The first row of the scores. Where they are in a block of rows already, that one serves."""
        choice, arms = self.form.choice, self.arms
        if choice == Choice.SCHEDULE:
            return payoffs
        self.outputs[Row.SLACK] = self.form.slack
        rows = [self.sources[node.name].row if node.name in self.sources else -arms for node in scores]
        is_stored = rows == list(range(rows[0], rows[0] + arms))
        first = payoffs if scores == self.setting.payoffs else rows[0] if is_stored else self._output(scores)
        for row, node in enumerate(self.meanings[_SCORE], first):
            self.sources[node.name] = Source(row, Stage.AFTER_CHOICE)

        if choice == Choice.PROPORTIONAL:
            self.score_checks.append(self._check("nonnegative", first, arms, Fault.NEGATIVE_SCORE))
            spare = self._output((total(scores) - number(NEGLIGIBLE),))
            self.score_checks.append(self._check("nonnegative", spare, 1, Fault.ZERO_SCORES))
        elif first != payoffs and not is_stored:
            if choice == Choice.SOFTMAX:
                self.score_checks.append(self._check("finite", first, arms, Fault.INFINITE_SCORE))
            else:
                self.score_checks.append(self._check("defined", first, arms, Fault.UNDEFINED_SCORE))
        return first

    def _write_reward(self) -> None:
        if self.setting.noise != "none":
            self.outputs[Row.REWARD] = _REWARDS[self.setting.noise]
        if self.setting.noise == "bernoulli":
            margin = number(0.5 + ROUNDING) - apply("abs", _EARNED - number(0.5))
            self.commits.append(self._check("nonnegative", self._output((margin,)), 1, Fault.CHANCE))

    def _write_updates(self, variables: dict[str, StateVariable], rows: dict[str, slice]) -> None:
        """All the new values are worked out in rows of their own, and only then replace the old."""
        for name, (reach, formula, can_fail) in variables.items():
            if formula is None:
                continue
            if reach == Reach.EVERY_ARM:
                values = self.expander.for_each_arm(formula)
            else:
                values = (self.expander.for_one_arm(formula, self._pick),)
            first = self._output(values)
            if can_fail:
                self.commits.append(self._check("finite", first, len(values), Fault.STATE, name))
            operation = "put" if reach == Reach.ARM_PLAYED else "keep"
            self.commits.append(instruction(operation, rows[name].start, first, len(values)))

    def _pick(self, node: Node) -> Node:
        """The symbol for the value that `node` has at the arm played."""
        if node is terms.ARM:
            return _PLAY
        picked = symbol(f"picked {node.name}")
        if picked.name not in self.sources:
            first = self.sources[self.meanings[node][0].name].row
            self.picks.append(instruction("pick", self._place((picked,), Stage.AFTER_CHOICE), first))
        return picked

    def _write_draws(self, read: set[str]) -> None:
        normals = self.meanings[terms.NORMAL]
        if normals[0].name in read:
            first = self._place(normals, Stage.BEFORE_CHOICE)
            self.draws.append(instruction("normal", first, self.arms, _FIRST_ARMS_STREAM))
        if self.setting.noise != "none":
            law = "normal" if self.setting.noise == "gaussian" else "uniform"
            row = self._place((_NOISE_DRAW,), Stage.AFTER_CHOICE)
            self.noise_draws.append(instruction(law, row, 1, _NOISE_STREAM))

    def _reads_shares(self, read: set[str]) -> bool:
        names = (f"picked {terms.SHARE.name}", *(node.name for node in self.meanings[terms.SHARE]))
        return not read.isdisjoint(names)

    def _is_random(self, scores: tuple[Node, ...]) -> bool:
        """Whether replicas would play differently."""
        read = symbols([*scores, *(formula for _, formula in self.form.update)])
        draws = {terms.NORMAL.name, self.meanings[terms.NORMAL][0].name}
        if self.setting.noise != "none":
            draws.add(terms.REWARD.name)
        return self.form.choice.is_random or not read.isdisjoint(draws)


def _is_whole_power(node: Node) -> bool:
    exponent = node.args[1] if node.op == "pow" else None
    return bool(exponent and exponent.op == "number" and exponent.value >= 0 and exponent.value.is_integer())
