"""The scenario's controls, generated from the draft and the scenario's schema."""

import math
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

from dash import html
from pydantic.fields import FieldInfo

from core import limits
from core.errors import InputError
from core.scenario import Scenario
from core.scenario.fields import Model, read_number
from core.scenario.kinds import MEMORIES, STRATEGIES
from dashboard import widgets
from dashboard.figures import style
from dashboard.shell.draft import Draft

Path = tuple[str | int, ...]


def controls(model: type[Model], data: dict[str, Any], path: Path, names: Iterable[str] = ()) -> list[Any]:
    """A control for each named field of a model; by default, for each field that has a title."""
    fields = model.model_fields
    names = names or [name for name, field in fields.items() if field.title]
    return [part for name in names for part in _control(fields[name], (*path, name), data.get(name))]


def _control(field: FieldInfo, path: Path, value: Any) -> list[Any]:
    title, hint = field.title or "", field.description or ""
    if get_origin(field.annotation) is Literal:
        return [
            widgets.select_field(title, path, value, {c: c for c in get_args(field.annotation)}, "inline")
        ]
    if isinstance(field.json_schema_extra, dict):
        ends: Any = field.json_schema_extra["slider"]
        return [widgets.slider_field(title, title, path, value, ends)]
    if path[-1] == "scores":
        return [
            widgets.text_field(f"{title} {arm}", (*path, arm), text, hint, "inline formula")
            for arm, text in enumerate(value)
        ]
    return [widgets.text_field(title, path, value, hint, "inline")]


def sliders(draft: Draft) -> list[Any]:
    return [
        widgets.slider_field(
            [html.Var(name), " ", param.get("label", "")],
            f"{name} {param.get('label', '')}".strip(),
            ("game", "params", name, "value"),
            param["value"],
            slider_ends(param),
        )
        for name, param in draft["game"]["params"].items()
    ]


def slider_ends(param: dict[str, Any]) -> tuple[float, float, float]:
    """A param's own ends, widened to hold its value, and a round step of about a hundredth."""
    known = {}
    for key in ("value", "min", "max"):
        with suppress(InputError):
            known[key] = max(-limits.PAYOFF, min(read_number(param.get(key)), limits.PAYOFF))
    value = known.get("value", 0.0)
    low = min(known.get("min", min(0, 2 * value)), value)
    high = max(known.get("max", max(0, 2 * value)), value)
    high = high if high - low > 1e-100 else low + max(abs(low), 1)
    step = 10.0 ** math.floor(math.log10((high - low) / 40))
    return round(low / step) * step, high, step


def strategies(draft: Draft) -> list[Any]:
    listed = draft["strategies"]
    pens = style.pens(strategy["id"] for strategy in listed)
    cards: list[Any] = []
    for index, strategy in enumerate(listed):
        model, path = STRATEGIES[strategy["kind"]], ("strategies", index)
        head = [
            widgets.swatch(pens[strategy["id"]]),
            widgets.text_field(
                f"Name of {model.title}", (*path, "name"), strategy.get("name"), model.title, "bare"
            ),
        ]
        if len(listed) > 1:
            head.append(widgets.action_button("×", "remove_strategy", index, label=f"Remove {model.title}"))
        top = html.Div(head, className="row strategy-head", title=model.__doc__)
        cards.append(html.Div([top, *controls(model, strategy, path)], className="strategy"))
    if len(listed) < limits.STRATEGIES:
        choices = {"": "+ Add a strategy"} | {kind: model.title for kind, model in STRATEGIES.items()}
        cards.append(widgets.action_select("Add a strategy", "add_strategy", "", choices, "bare"))
    return cards


def more(draft: Draft) -> list[Any]:
    memory = draft["memory"]
    choices = {kind: model.title for kind, model in MEMORIES.items()}
    return [
        *controls(Scenario, draft, ()),
        widgets.action_select("Memory", "choose_memory", memory["kind"], choices),
        *controls(MEMORIES[memory["kind"]], memory, ("memory",)),
        widgets.text_field("Title", ("title",), draft.get("title"), kind="inline"),
    ]
