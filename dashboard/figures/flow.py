"""One strategy's flow on the landscape: a phase line for two arms, and streamlines for three."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
lazy from scipy.ndimage import gaussian_filter
lazy from scipy.spatial import KDTree

from core.analysis.simplex import samples
from core.engine import ChoiceLaw
from core.flow import StrategyFlow
from core.flow.attractors import attractors, basins
from core.flow.paths import COARSE_STEP, paths
from core.game import Game
from core.result import Floats
from dashboard.figures import style, triangle
from dashboard.figures.style import Figure, Pen, Trace
from dashboard.wording import flow as words

_BASIN_TINTS = (0.2, 0.05, 0.12, 0.28)
_LINE_HEIGHT = 0.045  # of the phase line, as a part of the plot's height
_ARROW_GAP = 0.07  # between the arrows of a phase line, in shares
_STREAM_GAP = 0.045  # a streamline ends where it comes this close to another, in sides of the triangle
_STREAM_TIMES = np.linspace(0, 4, 201)
_BASIN_X, _BASIN_Y = np.linspace(0, 1, 81), np.linspace(0, triangle.CORNERS[2, 1], 71)


@dataclass
class FlowLayer:
    """`shades` go under all of a landscape, `lines` under its runs, and `marks` on top."""

    caption: str
    shades: list[Trace] = field(default_factory=list)
    lines: list[Trace] = field(default_factory=list)
    marks: list[Trace] = field(default_factory=list)

    def finish(self, figure: Figure) -> None:
        """Add the rest of the layer to a landscape that has `lines` as its underlay."""
        figure["data"] = [*self.shades, *figure["data"], *self.marks]
        if any(trace.get("yaxis") == "y2" for trace in self.lines):
            layout = figure["layout"]
            low, high = layout["yaxis"]["range"]
            layout["yaxis"] |= {"range": [low - 3 * _LINE_HEIGHT * (high - low), high]}
            layout["yaxis2"] = style.axis(overlaying="y", range=[0, 1], visible=False)


def flow_layer(law: ChoiceLaw, flow: StrategyFlow, game: Game, pen: Pen) -> FlowLayer:
    if game.spec.kind == "continuum" or len(game.arms) > 3:
        found = f"{flow.name} has {words.census(flow)} (found numerically)."
        first = next((rest for rest in flow.rest_points if rest.stability == "stable"), None)
        where = words.rest_point(first, game) if first else ""
        return FlowLayer(f"The flow is drawn for two or three arms. {found} {where}")
    layer = (_phase_line if len(game.arms) == 2 else _streamlines)(law, flow, game, pen)
    notes = [f"Arrows: the mean drift of {flow.name}.", _rest_key(flow)]
    if flow.cycles:
        notes.append("The thick line is a cycle.")
    if layer.shades:
        notes.append("Tints: basins.")
    layer.caption = " ".join(notes)
    return layer


def _rest_key(flow: StrategyFlow) -> str:
    """As in "Rest points found: ■ 3 stable, □ 4 unstable"."""
    stable = sum(rest.stability == "stable" for rest in flow.rest_points)
    undecided = sum(rest.stability == "undecided" for rest in flow.rest_points)
    unstable = len(flow.rest_points) - stable - undecided
    counts = [("■", stable, "stable"), ("□", unstable, "unstable"), ("□", undecided, "undecided")]
    listed = ", ".join(f"{sign}\u00a0{n}\u00a0{kind}" for sign, n, kind in counts if n) or "none"
    return f"Rest points found: {listed}{', with a continuum between some' if flow.continuum else ''}."


def _rest_marks(flow: StrategyFlow, game: Game, places: Floats, pen: Pen, size: int, **extra: Any) -> Trace:
    fills = [pen.color if rest.stability == "stable" else style.PAPER for rest in flow.rest_points]
    marker = {"symbol": "square", "size": size, "color": fills, "line": {"color": pen.color, "width": 2}}
    text = [style.plain(words.rest_point(rest, game), 120) for rest in flow.rest_points]
    shown = {"text": text, "hoverinfo": "text", "cliponaxis": False, "meta": "rest points"}
    return style.points(places.reshape(-1, 2), marker, **extra) | shown


def _phase_line(law: ChoiceLaw, flow: StrategyFlow, game: Game, pen: Pen) -> FlowLayer:
    rests = np.array([rest.point[1] for rest in flow.rest_points])
    x = np.arange(_ARROW_GAP / 2, 1, _ARROW_GAP)
    x = x[np.abs(x[:, None] - rests).min(axis=1, initial=1) > _ARROW_GAP / 2]
    drift = np.nan_to_num(law.chances(np.column_stack([1 - x, x]))[:, 1] - x)
    heads = {"symbol": np.where(drift > 0, "triangle-right", "triangle-left").tolist(), "color": pen.color}
    heads |= {"size": np.where(drift == 0, 0, 6 + 7 * np.sqrt(np.abs(drift))).tolist(), "line": {"width": 0}}

    def on_line(shares: Floats) -> Floats:
        return np.column_stack([shares, np.full(len(shares), _LINE_HEIGHT)])

    lines = [
        style.path(on_line(np.array([0.0, 1.0])), Pen(pen.color), width=1.2, yaxis="y2"),
        style.points(on_line(x), heads, yaxis="y2", meta="arrows"),
    ]
    marks = [_rest_marks(flow, game, on_line(rests), pen, 9, yaxis="y2")]
    # On a line, a stable point's basin reaches to its neighbours.
    ends, shades = np.r_[0, rests, 1], []
    stable = [index for index, rest in enumerate(flow.rest_points) if rest.stability == "stable"]
    for number, index in enumerate(stable if len(stable) > 1 else []):
        area = style.band(ends[[index, index + 2]], [0, 0], [2 * _LINE_HEIGHT] * 2, pen, yaxis="y2")
        shades.append(area | {"fillcolor": _basin_tint(pen, number, 1.6), "meta": "basin"})
    return FlowLayer("", shades, lines, marks)


def _basin_tint(pen: Pen, number: int, strength: float = 1.0) -> str:
    return pen.tint(round(strength * _BASIN_TINTS[number % len(_BASIN_TINTS)], 3))


def _streamlines(law: ChoiceLaw, flow: StrategyFlow, game: Game, pen: Pen) -> FlowLayer:
    seeds = samples(3, 140)[1:]
    seeds = 0.985 * seeds[np.argsort(seeds.min(axis=1), kind="stable")] + 0.005  # the edges first
    streams = _spaced(
        triangle.to_plane(paths(law, flow.rest_points, seeds, _STREAM_TIMES, COARSE_STEP / 4)).swapaxes(0, 1)
    )
    gap = np.full((1, 2), np.nan)
    lines = [
        style.path(np.vstack([gap, *(np.vstack([s, gap]) for s in streams)]), Pen(pen.tint(0.5)), width=1)
    ]
    if streams:
        lines.append(_arrowheads(streams, pen))
    lines += [
        style.path(triangle.to_plane(cycle.points), Pen(pen.color), width=3.5, meta="cycle")
        for cycle in flow.cycles
    ]
    rests = np.array([rest.point for rest in flow.rest_points]).reshape(-1, 3)
    # Under the stars and the equilibria, and larger: greedy rests exactly on them, and both must show.
    lines.append(_rest_marks(flow, game, triangle.to_plane(rests), pen, 14))
    return FlowLayer("", _basin_shades(law, flow, pen), lines)


def _spaced(streams: Floats) -> list[Floats]:
    """Each of the paths (k, times, 2) for as long as it keeps clear of those before it."""
    kept: list[Floats] = []
    taken = KDTree([[-1.0, -1.0]])
    for stream in streams:
        clearance = np.asarray(taken.query(stream)[0])
        crowded = np.flatnonzero(clearance < _STREAM_GAP / 2)
        part = stream[: crowded[0]] if len(crowded) else stream
        if clearance[0] > _STREAM_GAP and len(part) > 2 and np.hypot(*np.ptp(part, axis=0)) > _STREAM_GAP:
            kept.append(part)
            taken = KDTree(np.vstack(kept))
    return kept


def _arrowheads(streams: list[Floats], pen: Pen) -> Trace:
    """One on each streamline, a third of the way along it."""
    places, angles = [], []
    for stream in streams:
        travelled = np.cumsum(np.hypot(*np.diff(stream, axis=0).T))
        index = int(np.searchsorted(travelled, travelled[-1] / 3))
        across, up = stream[min(index + 2, len(stream) - 1)] - stream[index]
        places.append(stream[index])
        angles.append(float(np.degrees(np.arctan2(across, up))))
    heads = {"symbol": "arrow", "size": 8, "angle": angles, "color": pen.tint(0.75), "line": {"width": 0}}
    return style.points(np.array(places), heads, meta="arrows")


def _basin_shades(law: ChoiceLaw, flow: StrategyFlow, pen: Pen) -> list[Trace]:
    if len(attractors(flow)) < 2 or flow.continuum:
        return []
    mixes = triangle.to_mix(*np.meshgrid(_BASIN_X, _BASIN_Y))
    # Outside the triangle the grid repeats its edges, which need to be followed only once.
    starts, places = np.unique(mixes.reshape(-1, 3).round(2), axis=0, return_inverse=True)
    reached = basins(law, flow, starts / starts.sum(axis=1, keepdims=True))[places].reshape(mixes.shape[:2])
    shared: Trace = {"type": "contour", "x": style.typed(_BASIN_X), "y": style.typed(_BASIN_Y)}
    shared |= {"showscale": False, "hoverinfo": "skip", "line": {"width": 0}, "zmin": 0, "zmax": 1}
    shared |= {"meta": "basin", "contours": {"coloring": "fill", "start": 0.5, "end": 0.5, "size": 1}}
    return [
        shared
        | {"z": style.typed(_blurred(reached == number))}
        | {"colorscale": [[0, pen.tint(0)], [0.5, pen.tint(0)], [0.5, tint], [1, tint]]}
        for number in np.unique(reached[reached >= 0])
        for tint in [_basin_tint(pen, number)]
    ]


def _blurred(inside: Floats) -> Floats:
    """So that a basin's edge is drawn as a line, and not as the grid's staircase."""
    return gaussian_filter(inside.astype(float), sigma=1, mode="nearest")
