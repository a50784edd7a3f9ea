"""The shares of more than three arms over time: stacked bands up to eight, and then heat maps."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from core.game import Game
from core.result import Floats, Result, StrategyResult
from dashboard.figures import style
from dashboard.figures.panels import Mark, Panel
from dashboard.figures.style import Pen, Trace
from dashboard.wording.numbers import ARMS_WRITTEN_OUT

ARMS_AS_LINES = 3
_HEAT_COLUMNS = 50  # Plotly paints each cell by itself
_ALL_ARMS_SHOWN = 16  # of more arms, those that are hardly used are left out
_TINTS = (0.58, 0.14, 0.36)  # neighbouring bands differ even where one between them is empty


def uses_heat_maps(game: Game) -> bool:
    return len(game.arms) > ARMS_WRITTEN_OUT or game.spec.kind == "continuum"


def uses_bands(game: Game) -> bool:
    return len(game.arms) > ARMS_AS_LINES and not uses_heat_maps(game)


def arms_in_use(result: Result, game: Game, optimal: Floats) -> np.ndarray:
    """Of many arms, those with a tenth of an even share, in the best mix or in a run's last decade."""
    arms = len(game.arms)
    if arms <= _ALL_ARMS_SHOWN or game.spec.kind == "continuum":
        return np.arange(arms)
    late = result.steps >= result.steps[-1] / 10
    most = np.max([optimal, *(one.shares.mean[late].max(axis=0) for one in result.strategies)], axis=0)
    return np.flatnonzero(most >= 0.1 / arms)


def spread_out(steps: np.ndarray, count: int, log: bool) -> np.ndarray:
    """The indices of at most `count` recorded steps, evenly spread along the axis, the last included."""
    wanted = (np.geomspace if log else np.linspace)(steps[0], steps[-1], count)
    return np.unique(np.searchsorted(steps, np.rint(wanted)).clip(max=len(steps) - 1))


def wrapped(name: str) -> str:
    """A name on two short lines, for the margin."""
    lines = textwrap.wrap(name, 10, max_lines=2, placeholder="…")
    return "<br>".join(map(style.plain, lines)).replace("<br>…", "…")


def bands(strategy: StrategyResult, steps: np.ndarray, game: Game, pen: Pen) -> Panel:
    """One strategy's shares, with the first arm on top and each band named where it ends."""
    shares = strategy.shares.mean
    tops = shares[:, ::-1].cumsum(axis=1)[:, ::-1]
    middles = (tops - shares / 2)[np.isfinite(tops[:, 0])][-1]  # a person may have stopped before the others
    traces: list[Trace] = []
    marks = []
    for arm in reversed(range(len(game.arms))):
        fill = {"fill": "tonexty" if traces else "tozeroy", "fillcolor": pen.tint(_TINTS[arm % len(_TINTS)])}
        hover = {"customdata": style.typed(shares[:, arm]), "hovertemplate": "%{customdata:.1%}"}
        traces.append(style.line(steps, tops[:, arm], Pen(pen.color), game.arms[arm], 0.6, **fill, **hover))
        if (shares[:, arm] > 0).any():
            marks.append(Mark(style.plain(game.arms[arm], 12), middles[arm]))
    yaxis = style.axis(range=[0, 1], tickvals=[0, 0.5, 1], tickformat=".0%", showgrid=False)
    title = f"<b>Shares</b> x̄<sub>n</sub> of {style.plain(strategy.name, 28)}"
    return Panel("shares", traces, yaxis, title, marks=marks, height=max(1.2, 0.3 * len(game.arms)))


def heat_maps(result: Result, game: Game, optimal: Floats, pens: Sequence[Pen], log: bool) -> list[Panel]:
    """A map for each strategy, with the `optimal` mix in a strip beside it."""
    kept = spread_out(result.steps, _HEAT_COLUMNS, log)
    edges = style.typed(np.r_[0.9, result.steps[kept] + 0.1])
    arms = arms_in_use(result, game, optimal)
    places: Sequence[float | str]
    ticks: dict[str, Any]
    if game.spec.kind == "continuum":
        places, where = game.spec.midpoints, "place s"
        ticks = {"tickvals": [game.spec.length / 4, 3 * game.spec.length / 4], "tickformat": ".3~g"}
    else:
        places, ticks = [str(arm) for arm in arms], {"type": "category"}
        where = "arm in use" if len(arms) < len(game.arms) else "arm"
    shared = {"type": "heatmap", "y": places, "zmin": 0, "zmax": 1.2 * optimal.max()}
    shared |= {"showscale": False, "hovertemplate": "%{y}: %{z:.1%}<extra></extra>"}
    best = {"x": [0, 1], "z": style.typed(optimal[arms, None]), "colorscale": style.shading(Pen(style.MUTED))}
    panels = []
    for strategy, pen in zip(result.strategies, pens, strict=True):
        shares = style.typed(strategy.shares.mean[kept].T[arms])
        heat: Trace = {"x": edges, "z": shares, "colorscale": style.shading(pen)}
        # Its own scale, or one strategy's spike would fade the maps of all the others.
        heat["zmax"] = 1.2 * np.fmax(strategy.shares.mean[-1].max(), 1 / len(optimal))
        yaxis, tag = style.axis(showgrid=False, **ticks), wrapped(strategy.name)
        panels.append(Panel("shares", [shared | heat], yaxis, tag=tag, height=0.65, strip=[shared | best]))
    panels[0].title = f"<b>Share</b> of plays x̄<sub>n</sub> on each {where}"
    return panels
