"""The shares, the running average and the gap, one above the other on a shared step axis."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.formula.evaluate import Array
from core.game import Game
from core.result import Result, Series
from dashboard.figures import style
from dashboard.figures.style import Figure, Pen, Trace

ARMS_AS_LINES = 6  # beyond this, each strategy's shares become a heat map
_HEAT_COLUMNS = 70


@dataclass(frozen=True)
class TimeView:
    log_steps: bool = True
    log_gap: bool = False
    single_runs: bool = False
    panels: tuple[str, ...] = ("shares", "average", "gap")
    theory: bool = True  # whether the best mix and Q* are marked


@dataclass
class _Panel:
    traces: list[Trace]
    yaxis: dict[str, Any]
    title: str = ""  # above the panel
    tag: str = ""  # beside it
    level: tuple[str, float] | None = None  # the label and height of a line from theory
    height: float = 1.0
    optimal_strip: list[Trace] = field(default_factory=list)


def time_plots(
    result: Result, game: Game, optimal: Array, view: TimeView, pens: Mapping[str, Pen] | None = None
) -> Figure:
    pens = pens or style.pens(strategy.id for strategy in result.strategies)
    drawing = _Drawing(result, view, pens)
    builders = {
        "shares": lambda: (drawing.share_maps if uses_heat_maps(game) else drawing.share_lines)(
            game, optimal
        ),
        "average": drawing.average,
        "gap": drawing.gap,
    }
    return _stack([panel for name in view.panels for panel in builders[name]()], result, view)


def shades_caption(figure: Figure, result: Result) -> str:
    """What the shades in these time plots are."""
    replicas = max(strategy.replicas for strategy in result.strategies)
    meanings = {
        "band": f"Random strategies: the median and the 10–90% band of {replicas:,} runs.",
        "range": "The shade around a single run is how far it swings between records.",
    }
    drawn = {trace.get("meta") for trace in figure["data"]}
    return " ".join(meaning for shade, meaning in meanings.items() if shade in drawn)


def uses_heat_maps(game: Game) -> bool:
    return len(game.arms) > ARMS_AS_LINES or game.spec.kind == "continuum"


def arms_in_use(result: Result, game: Game, optimal: Array) -> np.ndarray:
    """Of many arms, those with a tenth of an even share, in the best mix or in a run's last decade."""
    arms = len(game.arms)
    if arms <= 16 or game.spec.kind == "continuum":
        return np.arange(arms)
    late = result.steps >= result.steps[-1] / 10
    most = np.max(
        [optimal, *(strategy.shares.mean[late].max(axis=0) for strategy in result.strategies)], axis=0
    )
    return np.flatnonzero(most >= 0.1 / arms)


def spread_out(steps: np.ndarray, count: int, log: bool) -> np.ndarray:
    """The indices of at most `count` recorded steps, evenly spread along the axis, the last included."""
    wanted = (np.geomspace if log else np.linspace)(steps[0], steps[-1], count)
    return np.unique(np.searchsorted(steps, np.rint(wanted)).clip(max=len(steps) - 1))


@dataclass
class _Drawing:
    result: Result
    view: TimeView
    pens: Mapping[str, Pen]

    def share_lines(self, game: Game, optimal: Array) -> list[_Panel]:
        arms = [1] if len(game.arms) == 2 else range(len(game.arms))
        panels = []
        for arm in arms:
            traces = self._curves("shares", lambda values, arm=arm: values[..., arm], percent=True)
            ticks = [0, 0.5, 1] if len(arms) == 1 else [0, 0.5]
            yaxis = style.axis(range=[-0.04, 1.04], tickvals=ticks, tickformat=".0%")
            level = ("best" * (len(arms) == 1), float(optimal[arm]))
            tag = _wrapped(game.arms[arm]) if len(arms) > 1 else ""
            panels.append(_Panel(traces, yaxis, tag=tag, level=level, height=max(1 / len(arms), 0.42)))
        of_whom = style.plain(game.arms[1], 24) if len(arms) == 1 else "each arm; dotted: best mix"
        panels[0].title = f"<b>Share</b> of plays x̄<sub>n</sub> on {of_whom}"
        return panels

    def share_maps(self, game: Game, optimal: Array) -> list[_Panel]:
        kept = spread_out(self.result.steps, _HEAT_COLUMNS, self.view.log_steps)
        steps = self.result.steps[kept]
        edges = style.typed(np.r_[0.9, steps + 0.1])
        arms = arms_in_use(self.result, game, optimal)
        places: Sequence[float | str]
        ticks: dict[str, Any]
        if game.spec.kind == "continuum":
            places, where = game.spec.midpoints, "place s"
            ticks = {"tickvals": [game.spec.length / 4, 3 * game.spec.length / 4], "tickformat": ".3~g"}
        else:
            places, where = [str(arm) for arm in arms], "arm" + " in use" * (len(arms) < len(game.arms))
            ticks = {"type": "category"}
        shared = {"type": "heatmap", "y": places, "zmin": 0, "zmax": 1.2 * optimal.max()}
        shared |= {"showscale": False, "hovertemplate": "%{y}: %{z:.1%}<extra></extra>"}
        best = {
            "x": [0, 1],
            "z": style.typed(optimal[arms, None]),
            "colorscale": style.shading(Pen(style.MUTED)),
        }
        panels = []
        for strategy in self.result.strategies:
            shares = style.typed(strategy.shares.mean[kept].T[arms])
            heat: Trace = {"x": edges, "z": shares, "colorscale": style.shading(self.pens[strategy.id])}
            # Its own scale, or one strategy's spike would fade the maps of all the others.
            heat["zmax"] = 1.2 * np.fmax(strategy.shares.mean[-1].max(), 1 / len(optimal))
            panel = _Panel([shared | heat], style.axis(showgrid=False, **ticks), height=0.65)
            panel.tag, panel.optimal_strip = _wrapped(strategy.name), [shared | best]
            panels.append(panel)
        panels[0].title = f"<b>Share</b> of plays x̄<sub>n</sub> on each {where}"
        return panels

    def average(self) -> list[_Panel]:
        q_star = self.result.q_star
        yaxis = style.axis(nticks=5, range=self._range("average", q_star))
        title = "<b>Running average</b> reward A<sub>n</sub>"
        return [_Panel(self._curves("average"), yaxis, title, level=("Q*", q_star))]

    def gap(self) -> list[_Panel]:
        limits = self._range("gap", 0.0)
        title = "<b>Gap</b> Q* − A<sub>n</sub>"
        if not self.view.log_gap:
            return [_Panel(self._curves("gap"), style.axis(nticks=5, range=limits), title, level=("0", 0.0))]
        # Logarithmic on both sides of zero and linear across it, so that no negative value is hidden.
        top = int(np.ceil(np.log10(max(-limits[0], limits[1]))))
        decades = int(np.clip(np.ceil(np.log10(self.result.steps[-1])) + 1, 3, 9))

        def squeeze(values: Array) -> Array:
            return np.arcsinh(values / 10.0 ** (top - decades))

        powers = range(top, top - decades, -2 if decades <= 6 else -3)
        ticks = {sign * 10.0**p: f"{'−' * (sign < 0)}10<sup>{p}</sup>" for p in powers for sign in (-1, 1)}
        yaxis = style.axis(tickvals=squeeze(np.array([0, *ticks])).tolist(), ticktext=["0", *ticks.values()])
        traces = self._curves("gap", squeeze, raw_hover=True)
        return [_Panel(traces, yaxis, title + ", logarithmic on each side of 0", level=("0", 0.0))]

    def _curves(
        self,
        quantity: str,
        pick: Callable[..., Array] = np.asarray,
        percent: bool = False,
        raw_hover: bool = False,
    ) -> list[Trace]:
        steps = self.result.steps
        behind: list[Trace] = []
        in_front: list[Trace] = []
        centres = np.array([pick(getattr(one, quantity).median) for one in self.result.strategies])
        height = 1 if percent else np.fmax.reduce(centres, axis=None) - np.fmin.reduce(centres, axis=None)
        for strategy in self.result.strategies:
            series: Series = getattr(strategy, quantity)
            pen, centre = self.pens[strategy.id], pick(series.median)
            random = strategy.replicas > 1
            low, high = (series.low, series.high) if random else (series.run_min[0], series.run_max[0])
            if random or _swings(centre, pick(low), pick(high), height):
                behind.append(
                    style.band(steps, pick(low), pick(high), pen, meta="band" if random else "range")
                )
            if random and self.view.single_runs:
                behind += [style.line(steps, pick(run), Pen(pen.color), width=0.7) for run in series.runs]
            curve = style.line(
                steps, centre, pen, strategy.name, legendgroup=strategy.id, legendrank=len(in_front)
            )
            if percent:
                curve["hovertemplate"] = "%{y:.1%}"
            if raw_hover:
                curve |= {"customdata": style.typed(series.median), "hovertemplate": "%{customdata:.4~g}"}
            in_front.append(curve)
        return behind + in_front[::-1]

    def _range(self, quantity: str, level: float) -> list[float]:
        """What is visible: on a linear axis the first hundredth of the run is too narrow to set the scale."""
        steps = self.result.steps
        seen = steps >= (0 if self.view.log_steps else steps[-1] / 100)
        values = [np.array([level])]
        for strategy in self.result.strategies:
            series: Series = getattr(strategy, quantity)
            values += [series.low[seen], series.high[seen]]
            if strategy.replicas == 1 or self.view.single_runs:
                later = seen & np.r_[True, seen[:-1]]
                values += [series.run_min[:, later].ravel(), series.run_max[:, later].ravel()]
        low, high = np.nanmin(np.concatenate(values)), np.nanmax(np.concatenate(values))
        flat = high - low <= 1e-12 * abs(self.result.q_star)
        margin = (0.1 * abs(self.result.q_star) or 1.0) if flat else 0.07 * (high - low)
        return [float(low - margin), float(high + margin)]


def _wrapped(name: str) -> str:
    return "<br>".join(map(style.plain, textwrap.wrap(name, 10, max_lines=2, placeholder="…"))).replace(
        "<br>…", "…"
    )


def _swings(centre: Array, low: Array, high: Array, height: float) -> bool:
    """Whether a run strays visibly, between two records, from the straight line that joins them."""
    ends = np.stack([centre[:-1], centre[1:]])
    beyond = np.fmax(high[1:] - ends.max(axis=0), ends.min(axis=0) - low[1:])
    return bool((beyond > 0.02 * height).any())


def _stack(panels: list[_Panel], result: Result, view: TimeView) -> Figure:
    for_title = float(np.clip(0.09 * sum(panel.height for panel in panels), 0.26, 0.42))
    gaps = [0.0] + [for_title if panel.title else 0.04 for panel in panels[1:]]
    unit = 1 / (sum(gaps) + sum(panel.height for panel in panels))
    last = result.scenario.steps
    has_strip = bool(panels[0].optimal_strip)
    traces, notes, axes, top = [], [], {}, 1.0
    for number, (panel, gap) in enumerate(zip(panels, gaps, strict=True), start=1):
        name = f"y{number}" if number > 1 else "y"
        top -= gap * unit
        bottom = max(top - panel.height * unit, 0)
        axes["yaxis" + name[1:]] = panel.yaxis | {"domain": [bottom, top], "anchor": "x"}
        on_paper = {"xref": "paper", "yref": "paper"}
        if panel.title:
            notes.append(style.label(panel.title, 0, top, xanchor="left", yanchor="bottom", **on_paper))
        if panel.tag:
            side = {"xanchor": "left", "yanchor": "middle", "align": "left", "xshift": 2}
            notes.append(style.label(panel.tag, 1, (top + bottom) / 2, **side, **on_paper))
        if panel.level and view.theory:
            text, height = panel.level
            panel.traces.append(style.line([1, max(last, 2)], [height] * 2, style.THEORY, width=1.3))
            beside = {"xref": "x domain", "yref": name, "xanchor": "left", "xshift": 2}
            notes += [style.label(text, 1, height, **beside)] if text else []
        in_legend = {} if number == len(panels) else {"showlegend": False}
        traces += [trace | in_legend | {"yaxis": name} for trace in panel.traces]
        traces += [trace | {"xaxis": "x2", "yaxis": name} for trace in panel.optimal_strip]
        top = bottom

    axes["xaxis"] = style.step_axis(last, view.log_steps, anchor=name, fixedrange=False, hoverformat=",d")
    if has_strip:
        axes["xaxis"]["domain"] = [0, 0.95]
        axes["xaxis2"] = style.axis(domain=[0.965, 1], visible=False)
        notes.append(style.label("best", 0.9825, 1, xanchor="center", yanchor="bottom", **on_paper))
    return style.figure(
        traces,
        annotations=notes,
        margin={"l": 52, "r": 76 if panels[0].tag else 40, "t": 26, "b": 42},
        hovermode="x unified",
        dragmode="zoom",
        uirevision=f"{last} {view.log_steps} {result.scenario.title}",
        **axes,
    )
