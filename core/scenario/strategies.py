"""The settings of each strategy. `core.engine` says how each one plays."""

import math
import re
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter

from core import limits
from core.errors import InputError, at, quoted
from core.formula import Node, parse
from core.scenario.fields import (
    ArmNumbers,
    Formula,
    Label,
    Mix,
    Model,
    Number,
    blank_is_none,
    check_count,
    up_to,
)
from core.scenario.games import GameSpec, share_names


def _check_id(text: str) -> str:
    if not re.fullmatch(r"([A-Za-z][\w-]*)?", text):
        raise InputError("", f"{quoted(text)} cannot be an id. Use a letter, then letters, digits, _ or -.")
    return text


def _mix_or_optimal(value: Any) -> Any:
    is_optimal = isinstance(value, str) and value.strip().lower() == "optimal"
    return "optimal" if is_optimal else _MIX.validate_python(value)


_MIX = TypeAdapter[tuple[float, ...]](Mix)
_MixOrOptimal = Annotated[tuple[float, ...] | Literal["optimal"], BeforeValidator(_mix_or_optimal)]
_Beta = Annotated[Number, Field(ge=0, le=1e12)]


class Strategy(Model):
    """What every strategy has. `id` keys its random stream; the scenario fills it in."""

    title: ClassVar[str]
    kind: str
    name: Label = ""
    id: Annotated[Label, AfterValidator(_check_id)] = ""

    @property
    def label(self) -> str:
        return self.name or self._describe()

    def _describe(self) -> str:
        return self.title

    def check_against(self, game: GameSpec) -> None:
        """Check the settings that depend on the game."""


class Greedy(Strategy):
    """Plays the arm that pays most now."""

    title = "Greedy"
    kind: Literal["greedy"] = "greedy"
    ties: Literal["highest", "lowest", "random"] = Field(default="highest", title="Arm on a tie")

    def _describe(self) -> str:
        return self.title if self.ties == "highest" else f"Greedy, {self.ties} ties"


class _FromMix(Strategy):
    mix: _MixOrOptimal = Field(default="optimal", title="Mix", description="“optimal”, or one share an arm")

    def _describe(self) -> str:
        if self.mix == "optimal":
            return f"Optimal {self.title.lower()}"
        shares = ", ".join(f"{share:.3g}" for share in self.mix[:4])
        return f"{self.title} ({shares}{', …' * (len(self.mix) > 4)})"

    def check_against(self, game: GameSpec) -> None:
        if self.mix != "optimal":
            check_count("mix", len(self.mix), game.arm_count, "shares")


class Iid(_FromMix):
    """Draws each play at random from a fixed mix."""

    title = "I.i.d."
    kind: Literal["iid"] = "iid"


class Tracking(_FromMix):
    """Plays the arm that is furthest behind a fixed mix, with no randomness."""

    title = "Tracking"
    kind: Literal["tracking"] = "tracking"


class Logit(Strategy):
    """Prefers the arms that pay more, with noise: the softmax of β·f."""

    title = "Logit"
    kind: Literal["logit"] = "logit"
    beta: _Beta = Field(default=5.0, title="Sharpness β", json_schema_extra={"slider": [0, 50, 0.1]})

    def _describe(self) -> str:
        return f"Logit, β = {self.beta:g}"


class EpsilonGreedy(Strategy):
    """Greedy, except that with probability ε it plays any arm at random."""

    title = "ε-greedy"
    kind: Literal["epsilon_greedy"] = "epsilon_greedy"
    epsilon: Annotated[Number, Field(ge=0, le=1)] = Field(
        default=0.1, title="Exploration ε", json_schema_extra={"slider": [0, 1, 0.01]}
    )

    def _describe(self) -> str:
        return f"ε-greedy, ε = {self.epsilon:g}"


class Marginal(Strategy):
    """Greedy after a toll: each arm is charged for its effect on the others."""

    title = "Marginal"
    kind: Literal["marginal"] = "marginal"


class Score(Strategy):
    """Your own rule: plays the arm with the best score, or by the softmax of β·score."""

    title = "Own scores"
    kind: Literal["score"] = "score"
    scores: Annotated[tuple[Formula, ...], up_to(limits.ARMS)] = Field(
        title="Score", description="A formula in x0, x1, …, f0, f1, … and n"
    )
    beta: Annotated[_Beta | None, BeforeValidator(blank_is_none)] = Field(
        default=None, title="Sharpness β", description="None, or a number"
    )

    def trees(self, game: GameSpec) -> list[Node]:
        arms = game.arm_count
        variables = (*share_names(arms), *(f"f{arm}" for arm in range(arms)), "n")
        trees = []
        for arm, text in enumerate(self.scores):
            with at("scores", arm):
                trees.append(parse(text, variables, tuple(game.params)))
        return trees

    def check_against(self, game: GameSpec) -> None:
        check_count("scores", len(self.scores), game.arm_count, "formulas")
        self.trees(game)


class Ucb(Strategy):
    """UCB1: trusts the mean reward that each arm has given, plus a bonus for arms seldom played."""

    title = "UCB"
    kind: Literal["ucb"] = "ucb"
    c: Annotated[Number, Field(ge=0, le=limits.PAYOFF)] = Field(
        default=math.sqrt(2), title="Bonus c", json_schema_extra={"slider": [0, 5, 0.01]}
    )

    def _describe(self) -> str:
        return self.title if self.c == math.sqrt(2) else f"UCB, c = {self.c:.3g}"


class Blocks(Strategy):
    """Plays each arm in turn, for blocks of steps that grow by a ratio."""

    title = "Growing blocks"
    kind: Literal["blocks"] = "blocks"
    order: Annotated[ArmNumbers | None, BeforeValidator(blank_is_none)] = Field(
        default=None, title="Order", description="All arms, or say 1, 0"
    )
    ratio: Annotated[Number, Field(ge=1, le=limits.STEPS)] = Field(
        default=2.0, title="Ratio", json_schema_extra={"slider": [1, 5, 0.05]}
    )

    def _describe(self) -> str:
        return f"Blocks ×{self.ratio:g}"

    def check_against(self, game: GameSpec) -> None:
        _check_arms("order", self.order or (0,), game)


class Sequence(Strategy):
    """Repeats a list of plays."""

    title = "Sequence"
    kind: Literal["sequence"] = "sequence"
    plays: ArmNumbers = Field(title="Plays", description="Arm numbers, such as 0, 0, 1", examples=[[0, 1]])

    def check_against(self, game: GameSpec) -> None:
        _check_arms("plays", self.plays, game)


class BestSequence(Strategy):
    """The sequence with the highest average at exactly the last step."""

    title = "Best sequence"
    kind: Literal["best_sequence"] = "best_sequence"


def _check_arms(field: str, arms: tuple[int, ...], game: GameSpec) -> None:
    if max(arms) >= game.arm_count:
        raise InputError(
            field, f"There is no arm {max(arms)}. The arms are numbered 0 to {game.arm_count - 1}."
        )


AnyStrategy = (
    Greedy
    | Iid
    | Tracking
    | Logit
    | EpsilonGreedy
    | Marginal
    | Score
    | Ucb
    | Blocks
    | Sequence
    | BestSequence
)
