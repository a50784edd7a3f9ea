"""The five ways to describe payoffs."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from core import limits
from core.caches import cached
from core.errors import InputError, at, nearest, quoted
from core.formula import Node, parse
from core.formula.words import can_name_param
from core.scenario.blocks import read_matrix
from core.scenario.fields import (
    Entry,
    Formula,
    Listed,
    Model,
    Name,
    Number,
    Row,
    Text,
    Whole,
    blank_is_none,
    check_count,
    up_to,
)

ArmCount = Annotated[Whole, Field(ge=2, le=limits.ARMS)]


@cached(megabytes=1)
def share_names(arms: int) -> tuple[str, ...]:
    return tuple(f"x{arm}" for arm in range(arms))


class Param(Model):
    """A number with a slider. `min` and `max` are the slider's ends, and do not bound `value`."""

    value: Number
    min: Annotated[Number | None, BeforeValidator(blank_is_none)] = None
    max: Annotated[Number | None, BeforeValidator(blank_is_none)] = None
    label: Text = ""

    @model_validator(mode="before")
    @classmethod
    def _accept_bare_value(cls, data: Any) -> Any:
        return data if isinstance(data, Mapping | Param) else {"value": data}

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise InputError("max", f"This must be above the minimum, {self.min:g}.")
        return self


class GameSpec(Model):
    """What every kind of game has."""

    title: ClassVar[str]
    kind: str
    arms: Annotated[tuple[Name, ...], up_to(limits.ARMS), Listed] | None = None
    params: Annotated[frozendict[str, Param], Field(max_length=limits.PARAMS)] = frozendict()

    @property
    def arm_count(self) -> int:
        raise NotImplementedError

    @property
    def arm_names(self) -> tuple[str, ...]:
        return self.arms or tuple(f"Arm {arm}" for arm in range(self.arm_count))

    @property
    def variables(self) -> tuple[str, ...]:
        """The names that this game's formulas may use besides its params."""
        return share_names(self.arm_count)

    def formulas(self) -> Iterator[tuple[str, str]]:
        """The field and the text of each formula."""
        raise NotImplementedError

    def tree(self, text: str) -> Node:
        return parse(text, self.variables, tuple(self.params))

    def _check_shape(self) -> None:
        """Check whatever `arm_count` relies on."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_shape()
        if self.arm_count < 2:
            raise InputError("", "A game needs at least two arms.")
        if self.arms:
            check_count("arms", len(self.arms), self.arm_count, "names")
            for index, name in enumerate(self.arms):
                if name in self.arms[:index]:
                    raise InputError(f"arms.{index}", f"Two arms are named {quoted(name)}. Rename one.")
        for name in self.params:
            if not can_name_param(name) or name in self.variables or len(name) > limits.NAME_LENGTH:
                rule = "Start with a letter, and avoid the names of variables, constants and functions."
                raise InputError(f"params.{name[:40]}", f"A parameter cannot be named {quoted(name)}. {rule}")
        first_fields: dict[str, str] = {}  # by text: a large matrix repeats a few formulas
        for field, text in self.formulas():
            first_fields.setdefault(text, field)
        check_total_length("", first_fields)
        for text, field in first_fields.items():
            with at(field):
                self.tree(text)
        return self


def check_total_length(field: str, formulas: Iterable[str]) -> None:
    if sum(min(len(text), limits.FORMULA_LENGTH) for text in formulas) > limits.FORMULA_TEXT:
        raise InputError(
            field, f"Together, the formulas can have at most {limits.FORMULA_TEXT:,} characters."
        )


class FormulaGame(GameSpec):
    title = "A formula for each arm"
    kind: Literal["formula"] = "formula"
    payoffs: Annotated[tuple[Formula, ...], up_to(limits.ARMS)]

    @property
    def arm_count(self) -> int:
        return len(self.payoffs)

    def formulas(self) -> Iterator[tuple[str, str]]:
        return ((f"payoffs.{arm}", text) for arm, text in enumerate(self.payoffs))


class MatrixGame(GameSpec):
    title = "A payoff matrix"
    kind: Literal["matrix"] = "matrix"
    matrix: Annotated[tuple[Row, ...], up_to(limits.ARMS), BeforeValidator(read_matrix)]
    offset: Annotated[Row | None, BeforeValidator(blank_is_none)] = Field(
        default=None, title="Offset", description="None, or one an arm"
    )

    @property
    def arm_count(self) -> int:
        return len(self.matrix)

    @property
    def variables(self) -> tuple[str, ...]:
        return ()

    def formulas(self) -> Iterator[tuple[str, str]]:
        rows = {f"matrix.{arm}": row for arm, row in enumerate(self.matrix)} | {"offset": self.offset or ()}
        for field, row in rows.items():
            yield from ((f"{field}.{j}", entry) for j, entry in enumerate(row) if isinstance(entry, str))

    def _check_shape(self) -> None:
        for arm, row in enumerate(self.matrix):
            if len(row) != self.arm_count:
                rows = "1 row" if self.arm_count == 1 else f"{self.arm_count} rows"
                entries = "1 entry" if len(row) == 1 else f"{len(row)} entries"
                cause = f"The matrix must be square: it has {rows}, but row {arm} has {entries}."
                advice = " Write decimals with a point, as in 0.5." if len(row) > self.arm_count > 1 else ""
                raise InputError(f"matrix.{arm}", cause + advice)
        if self.offset:
            check_count("offset", len(self.offset), self.arm_count, "entries")


class PotentialGame(GameSpec):
    title = "A potential Φ"
    kind: Literal["potential"] = "potential"
    phi: Formula = Field(title="Φ")
    base: Formula = Field(default="0", title="f₀")
    size: ArmCount | None = None

    @property
    def arm_count(self) -> int:
        return self.size or len(self.arms or ())

    def formulas(self) -> Iterator[tuple[str, str]]:
        return iter([("phi", self.phi), ("base", self.base)])

    def _check_shape(self) -> None:
        if not self.arm_count:
            raise InputError("size", "Give the number of arms.")


class CongestionGame(GameSpec):
    title = "Routes over congested links"
    kind: Literal["congestion"] = "congestion"
    links: Annotated[frozendict[Name, Formula], Field(max_length=limits.LINKS)]
    routes: Annotated[
        tuple[Annotated[tuple[Name, ...], up_to(limits.LINKS), Listed], ...], up_to(limits.ARMS)
    ]
    demand: Entry = Field(default=1.0, title="Demand")

    @property
    def arm_count(self) -> int:
        return len(self.routes)

    @property
    def arm_names(self) -> tuple[str, ...]:
        names = tuple(" → ".join(route) for route in self.routes)
        usable = len(set(names)) == len(names) and max(map(len, names)) <= limits.NAME_LENGTH
        return self.arms or (names if usable else super().arm_names)

    @property
    def variables(self) -> tuple[str, ...]:
        return ("x",)

    def formulas(self) -> Iterator[tuple[str, str]]:
        return ((f"links.{name}", cost) for name, cost in self.links.items())

    def demand_tree(self) -> Node:
        return parse(str(self.demand), (), tuple(self.params))

    def _check_shape(self) -> None:
        if not self.links:
            raise InputError("links", "Give at least one link.")
        with at("demand"):
            self.demand_tree()
        for arm, route in enumerate(self.routes):
            for link in route:
                if link not in self.links:
                    advice = f"The nearest is {quoted(nearest(link, self.links))}."
                    raise InputError(f"routes.{arm}", f"There is no link {quoted(link)}. {advice}")
            if len(set(route)) < len(route):
                raise InputError(f"routes.{arm}", "This route uses a link twice.")


class ContinuumGame(GameSpec):
    title = "A continuum of arms"
    kind: Literal["continuum"] = "continuum"
    space: Literal["interval", "circle"] = Field(default="interval", title="Space")
    cells: ArmCount = Field(default=64, title="Cells")
    value: Formula = Field(default="0", title="V(s)")
    kernel: Formula = Field(title="W(s, t)")

    @property
    def arm_count(self) -> int:
        return self.cells

    @property
    def length(self) -> float:
        return 1.0 if self.space == "interval" else math.tau

    @property
    def midpoints(self) -> tuple[float, ...]:
        return tuple((cell + 0.5) * self.length / self.cells for cell in range(self.cells))

    @property
    def arm_names(self) -> tuple[str, ...]:
        return self.arms or tuple(f"s = {s:.4g}" for s in self.midpoints)

    @property
    def variables(self) -> tuple[str, ...]:
        return ("s", "t")

    def formulas(self) -> Iterator[tuple[str, str]]:
        return iter([("value", self.value), ("kernel", self.kernel)])

    def _check_shape(self) -> None:
        with at("value"):
            parse(self.value, ("s",), tuple(name for name in self.params if name != "s"))


AnyGame = FormulaGame | MatrixGame | PotentialGame | CongestionGame | ContinuumGame
