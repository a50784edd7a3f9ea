"""How past plays make up the state x̄."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from core import limits
from core.errors import at
from core.formula import Node, parse
from core.scenario.fields import Formula, Model, Number, Whole


class FullMemory(Model):
    title: ClassVar[str] = "Full: every play counts alike"
    kind: Literal["full"] = "full"


class WeightedMemory(Model):
    title: ClassVar[str] = "Weighted: play n counts Δₙ"
    kind: Literal["weighted"] = "weighted"
    weights: Formula = Field(title="Weights Δₙ", description="A formula in n", examples=["n"])

    @property
    def tree(self) -> Node:
        return parse(self.weights, ("n",))

    @model_validator(mode="after")
    def _check_weights(self) -> Self:
        with at("weights"):
            _ = self.tree
        return self


class WindowMemory(Model):
    title: ClassVar[str] = "Window: only the last plays count"
    kind: Literal["window"] = "window"
    size: Annotated[Whole, Field(ge=1, le=limits.WINDOW)] = Field(
        title="Window size", examples=[10], json_schema_extra={"slider": [1, 100, 1]}
    )


class DiscountedMemory(Model):
    title: ClassVar[str] = "Discounted: old plays fade"
    kind: Literal["discounted"] = "discounted"
    rate: Annotated[Number, Field(gt=0, le=1)] = Field(
        title="Rate γ", examples=[0.05], json_schema_extra={"slider": [0.005, 1, 0.005]}
    )


AnyMemory = FullMemory | WeightedMemory | WindowMemory | DiscountedMemory
