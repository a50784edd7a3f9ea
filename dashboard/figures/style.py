"""The look that all figures share, and the pieces that they are built from."""

import base64
import html
import textwrap
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Figure = dict[str, Any]
Trace = dict[str, Any]

# assets/figures.css swaps these four for the dark theme, so a figure need not know the theme.
INK, MUTED, GRID, PAPER = "#1f2937", "#667085", "#e7e9ee", "#ffffff"
FONT = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif"
CONFIG = {"displayModeBar": False, "showSendToCloud": False, "showTips": True, "responsive": True}

_SINGLE_SIZES = (1e-30, 1e7)  # between these, single precision neither underflows nor blurs a step's number
_SINGLE_SPREAD = 1e-2  # values that spread over this part of their size keep five digits of their differences


class Pen(NamedTuple):
    color: str
    dash: str = "solid"

    def tint(self, opacity: float) -> str:
        red, green, blue = bytes.fromhex(self.color[1:])
        return f"rgba({red},{green},{blue},{opacity})"


THEORY = Pen(INK, "2px,3px")

# The Okabe-Ito colours, which readers with colour blindness can tell apart, then again with other dashes.
_COLORS = ("#d55e00", "#0b7fc4", "#009e73", "#cc79a7", "#d99500", "#56b4e9")
_DASHES = ("solid", "9px,3px", "4px,3px", "10px,3px,2px,3px", "14px,4px", "2px,2px")
PENS = tuple(Pen(_COLORS[i % 6], _DASHES[(i + 3 * (i // 6)) % 6]) for i in range(12))
# Where two of these meet in one scenario, the earlier keeps its pen.
_USUAL_PEN = {
    "greedy": 0,
    "iid": 1,
    "marginal": 2,
    "logit": 3,
    "best_sequence": 4,
    "blocks": 2,
    "tracking": 5,
    "learned_marginal": 2,
    "reward_inaction": 0,
    "policy_gradient": 2,
    "q_learning": 3,
    "ucb": 4,
    "thompson": 3,
    "exp3": 5,
}


def pens(ids: Iterable[str]) -> dict[str, Pen]:
    """A pen for each strategy id. The usual strategies get the same pen on every page."""
    ids = list(ids)
    chosen: dict[str, int] = {}
    for name in [*(one for one in _USUAL_PEN if one in ids), *(one for one in ids if one not in _USUAL_PEN)]:
        preferred = (_USUAL_PEN.get(name, 2), 2, 3, 4, 5, *range(len(PENS)))
        chosen[name] = next((pen for pen in preferred if pen not in chosen.values()), 0)
    return {name: PENS[chosen[name]] for name in ids}


def plain(text: str, longest: int = 40) -> str:
    """Users' text, made inert: Plotly would read tags, and %{…} as a template."""
    short = text if len(text) <= longest else text[: longest - 1] + "…"
    return html.escape(short, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def typed(values: ArrayLike) -> dict[str, str]:
    """An array in Plotly's binary form: single precision, unless that would lose the picture."""
    array = np.asarray(values, dtype=np.float64)
    low, high = (
        np.fmin.reduce(array, axis=None, initial=np.inf),
        np.fmax.reduce(array, axis=None, initial=-np.inf),
    )
    size = max(-low, high)
    fits_single = _SINGLE_SIZES[0] < size < _SINGLE_SIZES[1] and high - low > _SINGLE_SPREAD * size
    dtype = "f4" if size == 0 or fits_single else "f8"
    encoded = {"dtype": dtype, "bdata": base64.b64encode(array.astype("<" + dtype).tobytes()).decode()}
    return encoded | {"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else encoded


def line(x: ArrayLike, y: ArrayLike, pen: Pen, name: str = "", width: float = 2.2, **extra: Any) -> Trace:
    """A curve. With a `name`, which is escaped here, it answers the pointer and joins an exported legend."""
    labelled = {"name": plain(name), "hovertemplate": "%{y:.5~g}"} if name else {"hoverinfo": "skip"}
    style = {"color": pen.color, "dash": pen.dash, "width": width}
    drawn = {"x": typed(x), "y": typed(y), "mode": "lines" if np.size(x) > 1 else "markers", "line": style}
    return drawn | {"showlegend": bool(name)} | labelled | extra


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, pen: Pen, **extra: Any) -> Trace:
    """The area between two curves, as one outline, which also works on a log axis."""
    known = np.isfinite(np.array([low, high])).all(axis=0)
    x, low, high = (np.asarray(values)[known] for values in (x, low, high))
    outline = line(np.r_[x, x[::-1]], np.r_[low, high[::-1]], Pen(pen.color), width=0, **extra)
    return outline | {"fill": "toself", "fillcolor": pen.tint(0.17)}


def path(places: ArrayLike, pen: Pen, **extra: Any) -> Trace:
    """A line through `places`, of shape (k, 2)."""
    x, y = np.transpose(places)
    return line(x, y, pen, **extra)


def points(places: ArrayLike, marker: dict[str, Any], name: str = "", **extra: Any) -> Trace:
    """Markers at `places`, of shape (k, 2)."""
    x, y = np.transpose(places)
    labelled = {"name": plain(name), "hoverinfo": "name"} if name else {"hoverinfo": "skip"}
    dots = {"x": typed(x), "y": typed(y), "mode": "markers", "marker": marker, "showlegend": False}
    return dots | labelled | extra


def label(text: str, x: float, y: float, **extra: Any) -> dict[str, Any]:
    """An annotation. `text` may hold Plotly's tags, so pass users' words through `plain` first."""
    return {
        "text": text,
        "x": float(x),
        "y": float(y),
        "showarrow": False,
        "align": extra.get("xanchor", "center"),  # so that the larger type of a presentation stays anchored
        "font": {"color": INK, "size": 12},
    } | extra


def explained(meaning: str) -> dict[str, Any]:
    """What a label needs to show its `meaning` on hover."""
    look = {"bgcolor": PAPER, "bordercolor": MUTED, "font": {"color": INK}}
    return {"hovertext": "<br>".join(textwrap.wrap(meaning, 44)), "hoverlabel": look} if meaning else {}


def padded_range(values: ArrayLike, rounding: float) -> list[float]:
    """An axis that holds `values`. If they differ by no more than `rounding`, it shows them as flat."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if high - low > rounding:
        margin = 0.07 * (high - low)
    else:
        margin = 0.1 * abs(high) if abs(high) > 10 * rounding else 1.0
    return [low - margin, high + margin]


def axis(title: str = "", **extra: Any) -> dict[str, Any]:
    is_measured = title or extra.get("automargin")  # a standoff would have Plotly measure the others too
    return {
        "title": {"text": title, "standoff": 6} if is_measured else {},
        "gridcolor": GRID,
        "zeroline": False,
        "ticks": "",
        "ticklabeloverflow": "allow",  # otherwise Plotly measures every label, which is a sixth of a redraw
        "ticklabelstandoff": 3,
        "fixedrange": True,
        "exponentformat": "power",
        "type": "linear",
    } | extra


def step_axis(last: float, log: bool = True, **extra: Any) -> dict[str, Any]:
    """The axis of steps 1..last."""
    last = max(last, 2)
    if not log:
        written_out = {"tickformat": ",d", "nticks": 4} if 10 <= last <= 10**6 else {}
        return axis("step n", range=[0, last], **written_out | extra)
    decades = np.log10(last)
    ticks = {"dtick": 1 if decades <= 7 else 2} if decades >= 1.5 else {}
    return axis("step n", type="log", range=[0, float(decades)], **ticks, **extra)


def shading(pen: Pen, strongest: float = 1.0) -> list[list[Any]]:
    """A colour scale from clear to the pen's colour, which suits both themes."""
    return [[0, pen.tint(0)], [1, pen.tint(strongest)]]


def figure(traces: list[Trace], **layout: Any) -> Figure:
    base = {
        "font": {"family": FONT, "size": 12, "color": MUTED},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 52, "r": 16, "t": 12, "b": 42},
        "showlegend": False,
        "dragmode": False,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": PAPER, "bordercolor": GRID, "font": {"color": INK}, "namelength": -1},
    }
    return {"data": traces, "layout": base | layout}


EMPTY = figure([], xaxis={"visible": False}, yaxis={"visible": False})
