"""The controls and cards that pages are made of.

A control needs no callback of its own. Its target is a path into the scenario's draft (a tuple) or the name
of a view option in the address (a string), and assets/shell/controls.js carries each edit there.
"""

import json
import re
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from dash import ClientsideFunction, Input, Output, State, clientside_callback, dcc, html
from dash.development.base_component import Component
from plotly.io.json import to_json_plotly
from plotly.utils import PlotlyJSONEncoder

from core.scenario.fields import show_number
from dashboard.figures.style import Figure, Pen

Target = tuple[str | int, ...] | str
Choices = Mapping[str, str | Mapping[str, str]]  # texts by value, or groups of them by heading

_MARKUP = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$|\*\*(.+?)\*\*|\*(.+?)\*", re.DOTALL)


def attributes(**values: Any) -> dict[str, Any]:
    """HTML attributes with dashes in their names: aria_label=… gives aria-label."""
    return {name.replace("_", "-"): value for name, value in values.items()}


def to_json(value: Mapping[str, Any]) -> str:
    """JSON with null for NaN. Plotly's own function does all its work twice if any base64 spells "NaN"."""
    try:
        return json.dumps(value, default=PlotlyJSONEncoder().default, allow_nan=False, separators=(",", ":"))
    except ValueError:  # a real NaN
        return str(to_json_plotly(value))


def as_text(value: Any) -> str:
    """A value of the draft as it stands in a text box."""
    if isinstance(value, list | tuple):
        items = [as_text(item) for item in value]
        return ("; " if any("," in item for item in items) else ", ").join(items)
    return show_number(value) if isinstance(value, float) else "" if value is None else str(value)


def _name(target: Target) -> str:
    return target if isinstance(target, str) else ".".join(map(str, target))


def _id(prefix: str, target: Target) -> str:
    return f"{prefix}-{zlib.crc32(_name(target).encode()):x}"


def field(target: Target, children: list[Any], kind: str = "", **extra: Any) -> html.Div:
    """The frame of a control. An error that names its target is shown inside it."""
    where = (
        attributes(data_option=target)
        if isinstance(target, str)
        else attributes(data_path=json.dumps(target))
    )
    return html.Div(
        children, className=f"field {kind}", **attributes(data_field=_name(target)), **where, **extra
    )


def _box(target: Target, value: Any, placeholder: str = "") -> dcc.Input:
    return dcc.Input(
        id=_id("box", target), value=as_text(value), type="text", placeholder=placeholder, spellCheck=False
    )


def text_field(label: Any, target: Target, value: Any, hint: str = "", kind: str = "") -> html.Div:
    """A text box. `kind` may be `inline` (label beside it), `bare` (label unseen) or `formula`."""
    return field(
        target, [html.Label([html.Span(label), _box(target, value, hint)], title=hint or None)], kind
    )


def slider_field(label: Any, name: str, target: Target, value: Any, ends: Sequence[float]) -> html.Div:
    """A slider with a box for an exact value. `ends` is its minimum, maximum and step."""
    low, high, step = ends
    slider = dcc.Input(id=_id("slider", target), type="range", value=value, min=low, max=high, step=step)
    box = html.Label([html.Span(label), _box(target, value)])
    unseen = html.Label([html.Span(f"{name} slider", className="unseen"), slider])
    return field(target, [box, unseen], "slider", **attributes(data_presentable=name))


def _select(value: Any, choices: Choices, **extra: Any) -> html.Select:
    def options(entries: Choices) -> list[Component]:
        return [
            html.Option(text, value=key, selected=key == value)
            if isinstance(text, str)
            else html.Optgroup(options(text), label=key)
            for key, text in entries.items()
        ]

    return html.Select(options(choices), **extra)


def select_field(label: str, target: Target, value: Any, choices: Choices, kind: str = "") -> html.Div:
    return field(
        target, [html.Label([html.Span(label), _select(value, choices, id=_id("select", target))])], kind
    )


def _action(name: str, *args: Any) -> dict[str, Any]:
    return attributes(data_action=json.dumps([name, *args]))


def action_select(label: str, action: str, value: str, choices: Choices, kind: str = "") -> html.Label:
    """A list whose choice is handed to an action of `shell.actions`."""
    select = _select(value, choices, id=action.replace("_", "-"), **_action(action))
    return html.Label([html.Span(label), select], className=f"field {kind}")


def action_button(text: str, action: str, *args: Any, label: str = "", kind: str = "quiet") -> html.Button:
    named = attributes(aria_label=label, title=label) if label else {}
    return html.Button(text, id=_id("do", (action, *args)), className=kind, **_action(action, *args), **named)


def toggle(text: str, option: str, on: str, options: Mapping[str, str]) -> html.Button:
    """A switch that sets a view option to `on`, or clears it."""
    pressed = str(options.get(option) == on).lower()
    wiring = attributes(data_toggle=option, data_value=on, aria_pressed=pressed)
    return html.Button(text, id=f"toggle-{option}", className="toggle", **wiring)


def intent_button(text: str, intent: str, kind: str = "quiet", **extra: Any) -> html.Button:
    """A button that calls the page's `draw` with this intent. By default that is also its id."""
    return html.Button(text, className=kind, **attributes(id=intent, data_intent=intent) | extra)


def progress_bar(name: str, label: str, kind: str = "") -> html.Div:
    """Run, Stop and how far the work is, as `Job.show_progress` says. It is unseen when all is done."""
    button = html.Button(id=f"{name}-button", className="primary", **attributes(data_command="run"))
    parts = [button, html.Progress(**attributes(aria_label=label)), html.Span(id=f"{name}-count")]
    return html.Div(parts, id=f"{name}-run", className=f"long-run {kind}")


def text_entry(label: str, name: str, placeholder: str = "") -> html.Div:
    """A box for long text. The browser keeps it for the visit, and sends it as `job.entries[name]`."""
    box = dcc.Textarea(id=name, placeholder=placeholder, rows=3, spellCheck=False)
    return html.Div(html.Label([html.Span(label), box]), className="field", **attributes(data_entry=name))


def files_entry(children: Any, name: str, most_megabytes: float) -> html.Div:
    """A place to choose or drop files, which `job.entries[name]` lists as {"name", "contents"}.

    A file replaces one of the same name. Call `collect_files(name)` once, beside the page's callbacks.
    """
    wiring = attributes(data_entry=name, data_megabytes=most_megabytes)
    return html.Div(dcc.Upload(children, id=name, multiple=True), **wiring)


def collect_files(name: str) -> None:
    given = Input(name, "contents"), State(name, "filename"), State(name, "id")
    function = ClientsideFunction("shell", "addFiles")
    clientside_callback(function, Output(name, "contents"), *given, prevent_initial_call=True)


def term(text: Any, meaning: str) -> html.Span:
    """A symbol or a word whose `meaning` appears on hover, tap or keyboard focus."""
    return html.Span(text, className="term", tabIndex=0, **attributes(data_meaning=meaning))


def swatch(pen: Pen) -> html.Span:
    """A sample of a strategy's line."""
    lengths = [] if pen.dash == "solid" else [int(part[:-2]) for part in pen.dash.split(",")]
    stops, position = [], 0
    for index, length in enumerate(lengths or [24]):
        stops.append(f"{'transparent' if index % 2 else pen.color} {position}px {position + length}px")
        position += length
    return html.Span(
        className="swatch", style={"background": f"repeating-linear-gradient(90deg,{','.join(stops)})"}
    )


def legend(names: Mapping[str, str], pens: Mapping[str, Pen]) -> list[Component]:
    """A swatch and a name for each id."""
    return [html.Span([swatch(pens[key]), name], className="legend-item") for key, name in names.items()]


def table(rows: Sequence[Sequence[Any]], caption: str = "") -> html.Table:
    """The first row is the header, and the first cell of each other row names it."""
    head = html.Thead(html.Tr([html.Th(cell, scope="col") for cell in rows[0]]))
    body = [html.Tr([html.Th(row[0], scope="row"), *map(html.Td, row[1:])]) for row in rows[1:]]
    return html.Table([*([html.Caption(caption)] if caption else []), head, html.Tbody(body)])


def plot(
    name: str, title: str, figure: Figure | None = None, caption: Any = "", tools: Any = None
) -> html.Figure:
    """A graph with id `name`, its heading (`name-title`), its caption (`name-caption`) and its downloads."""
    saves = [
        html.Button(
            kind.upper(),
            className="save",
            **attributes(data_save=kind, aria_label=f"Download as {kind.upper()}"),
        )
        for kind in ("svg", "png")
    ]
    heading = html.Div(
        [html.Div(title, id=f"{name}-title", className="plot-title"), *saves], className="plot-head"
    )
    drawn = attributes(data_figure=to_json(figure)) if figure else {}
    graph = html.Div(id=name, className="graph", **drawn)  # assets/shell/plotly.js draws in it
    canvas = html.Div(graph, className="plot-area", role="img", **attributes(aria_labelledby=f"{name}-title"))
    return html.Figure(
        [heading, canvas, tools, html.Figcaption(caption, id=f"{name}-caption")], className="plot"
    )


def maths(text: str) -> html.Div:
    """Paragraphs with $formulas$, $$displays$$, **bold** and *italics*.

    Never pass users' words: only fixed text and `core.formula.latex`.
    """
    return html.Div([html.P(_marked_up(part)) for part in text.strip().split("\n\n")], className="maths")


def _marked_up(text: str) -> list[Any]:
    parts: list[Any] = []
    position = 0
    for found in _MARKUP.finditer(text):
        display, inline, bold, italic = found.groups()
        part: Component
        if display or inline:  # assets/shell/maths.js typesets it
            kind = "tex display" if display else "tex"
            part = html.Span(className=kind, **attributes(data_tex=display or inline))
        else:
            part = html.Strong(_marked_up(bold)) if bold else html.Em(_marked_up(italic))
        parts += [text[position : found.start()], part]
        position = found.end()
    return [part for part in (*parts, text[position:]) if not isinstance(part, str) or part]


def findings(sections: Sequence[tuple[str, Sequence[str]]]) -> html.Dl:
    return html.Dl(
        [
            part
            for term, lines in sections
            for part in (html.Dt(term), html.Dd([html.Div(text) for text in lines]))
        ],
        className="findings",
    )
