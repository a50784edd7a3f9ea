"""What a lesson's file holds.

In any text, `{…}` is a number that `facts.Facts` computes, and `**…**` is a term in bold.
"""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from core.errors import InputError, at
from core.scenario import Scenario, catalogue
from core.scenario.fields import Model, read_number, show_number
from dashboard.pages.lessons.placeholders import evaluate

LETTERS = "abcd"
SCENES = ("payoffs", "roads", "landscape")  # a step's other figures are time plots


class Slider(Model):
    """A number that the reader may change. The step's scenario and texts use it by `name`."""

    name: str
    label: str
    value: float
    min: float
    max: float
    step: float

    def read(self, text: str | None) -> float:
        """The typed value. The texts are true between the slider's ends, so no other is taken."""
        with at("value"):
            value = self.value if text is None else read_number(text)
        whole = self.step.is_integer()
        if not self.min <= value <= self.max or (whole and not value.is_integer()):
            kind = "whole number" if whole else "number"
            ends = f"from {show_number(self.min)} to {show_number(self.max)}"
            raise InputError("value", f"Choose a {kind} {ends}. Explore allows more.")
        return value


class Road(Model):
    """Where a congestion game's link runs, in the unit square. Its label stands by the middle point."""

    label: str
    through: tuple[tuple[float, float], tuple[float, float], tuple[float, float]]


class Step(Model):
    """`setup`, `ask` and `choices` are about the slider's first value. `watch` and `explain` follow it."""

    title: str
    scenario: dict[str, Any]  # a `family`, and the keys that differ from it; "{…}" takes the slider's value
    slider: Slider | None = None
    roads: dict[str, Road] = Field(default_factory=dict)
    setup: str
    ask: str
    choices: tuple[str, ...] = Field(min_length=2, max_length=len(LETTERS))
    answer: str
    # At most one of the `SCENES`, and at least one of the time plots.
    figures: tuple[Literal["payoffs", "roads", "landscape", "shares", "average", "gap", "beliefs"], ...]
    view: tuple[Literal["linear steps", "log gap", "no theory"], ...] = ()
    watch: str
    explain: tuple[str, ...]

    @property
    def letters(self) -> tuple[str, ...]:
        return tuple(LETTERS[: len(self.choices)])

    @model_validator(mode="after")
    def _check_answer(self) -> Self:
        if self.answer not in self.letters:
            raise InputError("answer", f"This must be one of {', '.join(self.letters)}.")
        return self

    def setting(self, typed: str | None = None) -> dict[str, float]:
        """The slider's name and value, if there is a slider."""
        return {self.slider.name: self.slider.read(typed)} if self.slider else {}

    def scenario_at(self, setting: Mapping[str, float]) -> Scenario:
        changes = _filled(self.scenario, setting)
        # A family's description is about its own numbers and strategies.
        family = catalogue.family(changes.pop("family")).to_data() | {"description": ""}
        return Scenario.from_data(_merged(family, changes))


class Lesson(Model):
    """The file's `scenario` is shared by its steps, and its `maps` give each family's roads."""

    title: str
    hook: str
    cover: int = 1  # the step whose run is sketched in the list of lessons
    takeaway: str
    then_try: str
    steps: tuple[Step, ...] = Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _hand_down(cls, data: dict[str, Any]) -> dict[str, Any]:
        own = dict(data)
        shared, maps = {"scenario": own.pop("scenario", {})}, own.pop("maps", {})
        steps = [_merged(shared, step) for step in own["steps"]]
        return own | {"steps": [{"roads": maps.get(s["scenario"]["family"], {})} | s for s in steps]}


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged key by key, unless the new one names its own `kind`."""
    merged = base | changes
    for key, change in changes.items():
        if isinstance(change, dict) and isinstance(base.get(key), dict) and "kind" not in change:
            merged[key] = _merged(base[key], change)
    return merged


def _filled(data: Any, setting: Mapping[str, float]) -> Any:
    if isinstance(data, dict):
        return {key: _filled(value, setting) for key, value in data.items()}
    if isinstance(data, list):
        return [_filled(value, setting) for value in data]
    if isinstance(data, str) and data.startswith("{"):
        return round(evaluate(data.strip("{}"), setting.__getitem__), 12)  # so that 1 − 0.7 reads 0.3
    return data


@cache
def lessons() -> dict[str, Lesson]:
    """The lessons by name. The number that starts a file's name only sets the order."""
    paths = sorted((Path(__file__).parent / "texts").glob("*.toml"))
    return {
        path.stem.split("-", 1)[1]: Lesson.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
        for path in paths
    }
