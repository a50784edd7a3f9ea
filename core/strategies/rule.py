"""A learner written as formulas: the user's own, and the form that every built-in learner takes."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from types import GenericAlias
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

import numpy as np
from pydantic import BeforeValidator, Field, GetPydanticSchema, model_validator

from core import limits
from core.caches import cached
from core.errors import InputError, at, nearest, quoted
from core.formula import Node, parse
from core.formula.evaluate import Array
from core.formula.tree import in_order, substitute, symbols
from core.formula.words import can_name_param
from core.scenario.fields import Entry, Formula, Number, blank_is_none
from core.strategies import terms
from core.strategies.base import Beta, Strategy
from core.strategies.definition import Choice, Definition, Situation
from core.strategies.terms import own

_AT_THE_START = {"arm": terms.ARM, "arms": terms.ARMS, "low": own("low"), "high": own("high")}
_AT_A_STEP = {"share": terms.SHARE, "n": terms.STEP, "normal": terms.NORMAL}
_AFTER_THE_CHOICE = {"r": terms.REWARD, "chosen": terms.CHOSEN, "chance": terms.CHANCE}
_GIVEN = _AT_THE_START | _AT_A_STEP | _AFTER_THE_CHOICE
_FUNCTIONS = ("sum", "if")

# A rule with no formulas at all starts from this one, so that the menu can add it.
_EXAMPLE = {
    "params": {"alpha": 0.2},
    "state": {"Q": 0.5},
    "update": {"Q": "Q + alpha*chosen*(r - Q)"},
    "score": "Q",
    "beta": 5,
    "belief": "Q",
}
# Any mapping may be given, and a frozendict is kept.
_Frozen = GetPydanticSchema(lambda mapping, schema_of: schema_of(GenericAlias(frozendict, get_args(mapping))))


class Rule(Strategy):
    title = "Own rule"
    summary = "A learner that you write: what it keeps, how it scores, and how it updates"
    knows = "rewards"
    kind: Literal["rule"] = "rule"
    params: Annotated[Mapping[str, Number], _Frozen, Field(max_length=limits.PARAMS)] = frozendict()
    state: Annotated[Mapping[str, Entry], _Frozen, Field(max_length=limits.RULE_STATE)] = frozendict()
    define: Annotated[Mapping[str, Formula], _Frozen, Field(max_length=limits.RULE_PARTS)] = frozendict()
    update: Annotated[Mapping[str, Formula], _Frozen, Field(max_length=limits.RULE_STATE)] = frozendict()
    score: Formula = Field(title="Score")
    choice: Literal["best", "proportional"] = Field(default="best", title="Choice")
    beta: Annotated[Beta | None, BeforeValidator(blank_is_none)] = Field(
        default=None, title="Sharpness β", description="None, or a number"
    )
    belief: Formula = Field(default="", title="Belief", description="Its estimate of the payoff, if any")

    def definition(self, known: Situation) -> Definition:
        trees, (low, high) = self._trees(), known.reward_range
        params = {**self.params, "low": low, "high": high}
        state = {
            name: _first_values(name, trees.starts[name], params, known.spec.arm_count)
            if isinstance(value, str)
            else value
            for name, value in self.state.items()
        }
        if self.choice == "proportional":
            choice = Choice.PROPORTIONAL
        else:
            choice = Choice.HIGHEST_BEST if self.beta is None else Choice.SOFTMAX
        return Definition(
            choice,
            trees.score,
            params=params,
            state=state,
            update=trees.update,
            belief=trees.belief,
            beta=self.beta or 0.0,
            scale=min(known.scale, 1.0),  # the scores may be in the units of the payoffs, or have none
            slack_grows=True,
        )

    @property
    def names(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The variables and the params of its formulas, as `parse` takes them."""
        return (*self.state, *self.define, *_GIVEN), tuple(self.params)

    def tree(self, text: str) -> Node:
        return parse(text, *self.names, over_arms=True)

    def formulas(self) -> Iterator[tuple[str, str]]:
        yield from ((f"state.{name}", text) for name, text in self.state.items() if isinstance(text, str))
        yield from ((f"define.{name}", text) for name, text in self.define.items())
        yield "score", self.score
        yield from ((f"update.{name}", text) for name, text in self.update.items())
        if self.belief:
            yield "belief", self.belief

    @property
    def operations(self) -> int:
        """The most that a step can take for each arm."""
        return self._trees().operations

    def _trees(self) -> _Trees:
        return _read(tuple(self.params), tuple(self.state), tuple(self.formulas()))

    @model_validator(mode="before")
    @classmethod
    def _start_from_the_example(cls, data: Any) -> Any:
        is_bare = isinstance(data, Mapping) and set(data) <= {"kind", "name", "id"}
        return {**data, **_EXAMPLE} if is_bare else data

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.choice == "proportional" and self.beta is not None:
            raise InputError("beta", "Choice in proportion to the score has no β. Leave one of the two out.")
        self._trees()
        return self


class Learner(Strategy):
    """A built-in strategy that is a `Rule` with named settings."""

    knows = "rewards"

    def rule(self) -> Rule:
        raise NotImplementedError

    def as_rule(self) -> Rule:
        """The rule that gives the same numbers, for the user to edit."""
        return self.rule().model_copy(update={"id": self.id, "name": self.name})

    def definition(self, known: Situation) -> Definition:
        return self.rule().definition(known)


# The reward as a share of the game's range. Gaussian noise can carry it outside, so it is cut to [0, 1].
GAIN = "min(1, max(0, (r - low)/(high - low)))"


class _Trees(NamedTuple):
    """A rule's formulas in the symbols of `terms`, with its defined names written out."""

    starts: dict[str, Node]
    score: Node
    update: dict[str, Node]
    belief: Node | None
    operations: int


@cached(megabytes=2)
def _read(params: tuple[str, ...], state: tuple[str, ...], formulas: tuple[tuple[str, str], ...]) -> _Trees:
    defined = tuple(field.removeprefix("define.") for field, _ in formulas if field.startswith("define."))
    _check_names(params=params, state=state, define=defined)
    meanings = _GIVEN | {name: own(name) for name in (*params, *state)}
    trees: dict[str, dict[str, Node]] = {key: {} for key in ("state", "define", "score", "update", "belief")}
    typed = {}
    for field, text in formulas:
        with at(field[: 2 * limits.NAME_LENGTH]):
            typed[field] = parse(text, (*state, *defined, *_GIVEN), params, over_arms=True)
    for field in _in_order_of_need(typed):
        key, _, name = field.partition(".")
        with at(field[: 2 * limits.NAME_LENGTH]):
            trees[key][name] = tree = substitute([typed[field]], meanings)[0]
            _check_reads(key, tree, state)
            if key == "update" and name not in state:
                advice = f"Did you mean {nearest(name, state)}?" if state else "Give it a starting value."
                raise InputError("", f"{quoted(name)} is not part of the state. {advice}")
        if key == "define":
            meanings[name] = tree
    score = trees["score"][""]
    operations = len(in_order([score, *trees["update"].values()]))
    return _Trees(trees["state"], score, trees["update"], trees["belief"].get(""), operations)


def _in_order_of_need(typed: Mapping[str, Node]) -> list[str]:
    """The fields, with each defined name before the formulas that use it."""
    defines = [field for field in typed if field.startswith("define.")]
    needs = {field: sorted(f"define.{name}" for name in symbols([typed[field]])) for field in defines}
    try:
        ordered = [field for field in TopologicalSorter(needs).static_order() if field in needs]
    except CycleError as cycle:
        field = cycle.args[1][0]
        raise InputError(field, f"{quoted(field.partition('.')[2])} is defined in terms of itself.") from None
    return ordered + [field for field in typed if field not in needs]


def _check_names(**groups: tuple[str, ...]) -> None:
    taken: set[str] = set()
    for key, names in groups.items():
        for name in names:
            if name in _GIVEN or name in taken:
                cause = f"{quoted(name)} already means something in this rule. Choose another name."
            elif not can_name_param(name) or name.lower() in _FUNCTIONS or len(name) > limits.NAME_LENGTH:
                advice = "Start with a letter, and avoid x0, x1, … and the names of constants and functions."
                cause = f"{quoted(name)} cannot be a name. {advice}"
            else:
                taken.add(name)
                continue
            raise InputError(f"{key}.{name[: limits.NAME_LENGTH]}", cause)


def _check_reads(key: str, tree: Node, state: tuple[str, ...]) -> None:
    """Refuse a formula that reads what is not known when it is worked out."""
    if key == "state":
        unknown = _AT_A_STEP | _AFTER_THE_CHOICE | {name: own(name) for name in state}
        reason = "A starting value can use only the params, arm, arms, low and high"
    elif key == "score":
        unknown, reason = _AFTER_THE_CHOICE, "The score comes before the choice and its reward"
    elif key == "belief":
        unknown, reason = _AFTER_THE_CHOICE | {"normal": terms.NORMAL}, "A belief is read between two steps"
    else:
        return
    read = symbols([tree])
    for name, node in unknown.items():
        if node.name in read:
            raise InputError("", f"{reason}, so it cannot use {quoted(name)}.")


def _first_values(name: str, tree: Node, params: Mapping[str, float], arms: int) -> float | Array:
    numbers = {own(param): value for param, value in params.items()}
    values = terms.evaluate(tree, {**numbers, terms.ARM: np.arange(arms), terms.ARMS: arms}, (arms,))
    if not np.isfinite(values).all():
        arm = np.argmin(np.isfinite(values))
        raise InputError(f"state.{name}", f"The starting value is not finite for arm {arm}.")
    return values if terms.ARM.name in symbols([tree]) else float(values[0])
