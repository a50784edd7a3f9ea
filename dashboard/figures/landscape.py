"""The landscape: where the strategies are among all mixes, beside Q* and the equilibria."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.analysis.report import Analysis
from core.formula.evaluate import Array
from core.game import Game
from core.result import Result, StrategyResult
from core.theory import endings
from dashboard import wording
from dashboard.figures import style, triangle
from dashboard.figures.marks import is_covered, marks_key, theory_marks
from dashboard.figures.share_panels import arms_in_use, spread_out, uses_heat_maps
from dashboard.figures.style import GRID, INK, MUTED, Figure, Pen, Trace
from dashboard.wording.introduction import MEANINGS
from dashboard.wording.numbers import ARMS_WRITTEN_OUT

_FRAMES_AN_AXIS = 40
_LETTERS_ACROSS = 36  # that fit side by side under the landscape, on a projector
_ROOM_FOR_A_NAME = 0.14  # of the payoff axis, so that a name under a curve clears the ticks of a low figure
_CLOUD = 200  # the most replicas that get a dot
_DOT_PLACES = 500  # along a side of the simplex: about one a pixel
_OPAQUE_STACK = 5  # dots, beyond which one more in the same place does not show


@dataclass
class Landscape:
    """A figure, its caption, and what playback needs to draw it at the earlier `steps`.

    Each actor is one strategy's `x` and `y` at every frame, with shape (frames, points).
    """

    figure: Figure
    title: str
    caption: str
    steps: list[int]
    actors: list[dict[str, Any]]


@dataclass
class _Stage:
    """Collects the traces that move with time, and their frames."""

    result: Result
    pens: Mapping[str, Pen]
    frames: np.ndarray
    underlay: Sequence[Trace]
    traces: list[Trace] = field(default_factory=list)
    actors: list[dict[str, Any]] = field(default_factory=list)
    shows_split: bool = False

    def add(self, trace: Trace) -> None:
        # Playback hides the traces whose uid starts like this, and draws the actors instead.
        self.traces.append(trace | {"uid": f"moving{len(self.traces)}"})

    def act(self, strategy: StrategyResult, shape: str, x: Array, y: Array, yaxis: str = "yaxis") -> None:
        frames = {"shape": shape, "x": style.typed(x), "y": style.typed(y), "yaxis": yaxis}
        self.actors.append(frames | {"name": style.plain(strategy.name), **self.pens[strategy.id]._asdict()})

    def add_walkers(self, to_plane: Callable[[Array], Array], shape: str) -> None:
        """Each strategy as a ring in the plane, and a dot for each run. A "trail" adds the way there."""
        for index in range(len(self.result.strategies)):
            self._add_walker(index, to_plane, shape)

    def _add_walker(self, index: int, to_plane: Callable[[Array], Array], shape: str) -> None:
        strategy = self.result.strategies[index]
        pen, path = self.pens[strategy.id], to_plane(strategy.shares.mean)
        if shape == "trail":
            self.add(style.path(path, pen, width=1.7, opacity=0.9))
        if strategy.replicas > 1:
            ends = _without_hidden(strategy.final_shares[:_CLOUD])
            self.add(style.points(to_plane(ends), {"color": pen.tint(0.45), "size": 5}))
        if groups := endings.split(strategy, self.result.steps):
            # Runs that end on a star or an equilibrium would be hidden under it.
            places = to_plane(np.array([group.shares for group in groups]))
            circle = {"symbol": "circle-open", "color": pen.color, "size": 32, "line": {"width": 1.2}}
            text = [f"{style.plain(strategy.name)}: {wording.percent(g.fraction)} of runs" for g in groups]
            # These stay during playback, as the caption that names them does.
            self.traces.append(style.points(places, circle, text=text, hoverinfo="text", cliponaxis=False))
            self.shows_split = True
        size = max(26 - 3 * index, 15)  # so that strategies which end together all stay visible
        ring = {"color": pen.tint(0.3), "size": size, "line": {"color": pen.color, "width": 2.5}}
        self.add(style.points(path[-1:], ring, strategy.name, showlegend=True, cliponaxis=False))
        self.act(strategy, shape, path[:, :1], path[:, 1:])


def _without_hidden(mixes: Array) -> Array:
    """The mixes whose dots add to the picture. Plotly takes as long over a hidden dot as over any other."""
    stacks: dict[bytes, list[Array]] = defaultdict(list)
    for mix, place in zip(mixes, np.rint(mixes * _DOT_PLACES), strict=True):
        stacks[place.tobytes()].append(mix)
    return np.array([mix for stack in stacks.values() for mix in stack[:_OPAQUE_STACK]])


def landscape(
    result: Result,
    game: Game,
    analysis: Analysis,
    log_steps: bool = True,
    pens: Mapping[str, Pen] | None = None,
    underlay: Sequence[Trace] = (),
) -> Landscape:
    """Each strategy's mean shares. With two or three arms, `underlay`, a flow, is drawn under them."""
    frames = np.arange(len(result.steps))
    if uses_heat_maps(game):  # fewer frames, and the same for both step axes, so that a pause stays on one
        frames = np.union1d(*(spread_out(result.steps, _FRAMES_AN_AXIS, log) for log in (True, False)))
    pens = pens or style.pens(strategy.id for strategy in result.strategies)
    stage = _Stage(result, pens, frames, underlay)
    draw = {2: _two_arms, 3: _three_arms}.get(len(game.arms), _many_arms)
    figure, title, caption = (_continuum if game.spec.kind == "continuum" else draw)(stage, game, analysis)
    if stage.shows_split:
        caption += " Thin rings: where split runs end."
    return Landscape(figure, title, caption, result.steps[frames].tolist(), stage.actors)


def with_every_trace_named(figure: Figure) -> Figure:
    """For a landscape that replaces another. Plotly gives a trace without a uid that of the trace which had
    its place before, and playback would then hide it as one that moves."""
    return figure | {"data": [{"uid": f"still{index}"} | trace for index, trace in enumerate(figure["data"])]}


def on_curve(game: Game, shares: Array) -> Array:
    """Two-arm mixes (..., 2) as points (..., 2) on the curve of q."""
    x = shares[..., 1]
    return np.stack([x, game.value(np.stack([1 - x, x], axis=-1))], axis=-1)


def payoff_curves(game: Game, x: Array) -> Figure:
    """What each of two arms pays, over the shares `x` of arm 1."""
    mixes = np.column_stack([1 - x, x])
    payoffs, value = game.payoffs(mixes), game.value(mixes)
    traces, notes = [], []
    low, high = style.padded_range(payoffs, wording.rounding_error(game))
    floor = low
    for arm, dash in enumerate(("6px,3px", "solid")):
        # Each curve is named where it is furthest from q.
        end = int(np.abs(payoffs[:, arm] - value).argmax()) if np.ptp(payoffs, axis=1).any() else arm - 1
        above = payoffs[end, arm] >= value[end]
        rises = payoffs[min(end + 1, len(x) - 1), arm] > payoffs[max(end - 1, 0), arm]
        clear_of_curve = "right" if rises == above else "left"
        inward = "left" if x[end] < 0.2 else "right" if x[end] > 0.8 else clear_of_curve
        text = f"f<sub>{arm}</sub> {style.plain(game.arms[arm], 20)}"
        traces.append(style.line(x, payoffs[:, arm], Pen(MUTED, dash), width=1.3))
        side = {"yanchor": "bottom"} if above else {"yanchor": "top", "yshift": -3}
        notes.append(style.label(text, x[end], payoffs[end, arm], xanchor=inward, **side))
        if not above:
            floor = min(floor, float(payoffs[end, arm]) - _ROOM_FOR_A_NAME * (high - low))
    return style.figure(
        traces,
        xaxis=style.axis(
            f"share of plays on {style.plain(game.arms[1])}", range=[-0.04, 1.04], tickformat=".0%"
        ),
        yaxis=style.axis("payoff", nticks=6, range=[floor, high]),
        annotations=notes,
    )


def _two_arms(stage: _Stage, game: Game, analysis: Analysis) -> tuple[Figure, str, str]:
    special = [*analysis.maximizers[:, 1], *(found.point[1] for found in analysis.equilibria)]
    x = np.union1d(np.linspace(0, 1, 301), special)  # so that a narrow peak is drawn
    mixes = np.column_stack([1 - x, x])
    payoffs, value = game.payoffs(mixes), game.value(mixes)
    figure = payoff_curves(game, x)
    traces, notes = figure["data"], figure["layout"]["annotations"]
    traces.append(
        style.line(x, value, Pen(INK), "q", width=2.6, hovertemplate="q(%{x:.1%}) = %{y:.5~g}<extra></extra>")
    )
    # q is named where the two payoffs leave it room, away from the ends and from the label of Q*.
    room = (np.abs(payoffs[:, 0] - payoffs[:, 1]) + wording.rounding_error(game)) * (x * (1 - x)) ** 0.7
    clear = int(np.argmax(room * (np.abs(x - special[0]) > 0.12)))
    meaning = style.explained(MEANINGS["q"])
    downhill = 7 if np.gradient(value)[clear] < 0 else -7
    notes.append(style.label("<b>q</b>", x[clear], value[clear], yshift=11, xshift=downhill, **meaning))

    stage.add_walkers(lambda shares: on_curve(game, shares), "dot")
    marks, star_label = theory_marks(game, analysis, lambda shares: on_curve(game, shares))
    traces += [*stage.underlay, *stage.traces, *marks]
    notes += star_label
    figure["layout"]["margin"]["t"] = 26  # for the label of a star at the very top
    return figure, "What each arm pays, and each mix is worth", marks_key(game, analysis)


def _three_arms(stage: _Stage, game: Game, analysis: Analysis) -> tuple[Figure, str, str]:
    start = np.array(stage.result.scenario.start_mix)
    stage.add_walkers(triangle.to_plane, "trail")
    marks, star_label = theory_marks(game, analysis, triangle.to_plane)
    key = marks_key(game, analysis)
    if not is_covered(start, game, analysis):
        cross = {"symbol": "x-thin-open", "color": INK, "size": 8}
        marks.append(style.points(triangle.to_plane(start[None]), cross, "Start"))
        key += " ×\u00a0start."
    heat, values = [], game.value(triangle.GRID_MIXES)
    low = float(values.min())
    if analysis.q_star - low > wording.rounding_error(game) and not stage.underlay:
        heat = [triangle.heat_map(values, low, analysis.q_star)]
        key += f" Shade: q, from {wording.amount(low, wording.payoff_unit(game), 3)} up to Q*."
    figure = triangle.figure(heat, [*stage.underlay, *stage.traces, *marks], game.arms, star_label)
    return (
        figure,
        "The flow, and the paths" if stage.underlay else "What each mix is worth, and the paths",
        key,
    )


def _many_arms(stage: _Stage, game: Game, analysis: Analysis) -> tuple[Figure, str, str]:
    used = arms_in_use(stage.result, game, analysis.maximizers[0])
    arms, strategies = np.arange(len(used)), stage.result.strategies
    best_name = wording.best_mix_name(analysis)
    best = {
        "type": "bar",
        "x": arms.tolist(),
        "y": style.typed(analysis.maximizers[0, used]),
        "name": best_name.capitalize(),
    }
    best |= {"marker": {"color": GRID, "line": {"color": MUTED, "width": 1}}, "hovertemplate": "%{y:.1%}"}
    for index, strategy in enumerate(strategies):
        pen, shares = stage.pens[strategy.id], strategy.shares.mean[stage.frames][:, used]
        x: Array = arms.astype(float) + 0.7 * ((index + 0.5) / len(strategies) - 0.5)
        marker = {"color": pen.color, "size": 10 if len(arms) <= 24 else 5}
        hover = {"hoverinfo": "all", "hovertemplate": "%{y:.1%}", "showlegend": True, "cliponaxis": False}
        stems = np.column_stack([np.zeros(len(arms)), shares[-1], np.full(len(arms), np.nan)])
        stage.add(style.line(x.repeat(3), stems.ravel(), pen, width=1.5))
        stage.add(style.points(np.column_stack([x, shares[-1]]), marker, strategy.name, **hover))
        stage.act(strategy, "dots", x[None], shares)
    every = -(-len(used) // 28)
    names = [style.plain(game.arms[arm], 12) for arm in used[::every]]
    ticks: dict[str, Any] = {"tickvals": arms[::every].tolist(), "ticktext": names}
    # Plotly would slant them only if they touched in its own type, which is smaller than a projector's.
    if len(names) <= ARMS_WRITTEN_OUT and len(names) * (max(map(len, names)) + 1) > _LETTERS_ACROSS:
        ticks["tickangle"] = 30
    figure = style.figure(
        [best, *stage.traces],
        xaxis=style.axis(showgrid=False, automargin=True, **ticks),
        yaxis=style.axis("share of plays", tickformat=".0%", rangemode="tozero", nticks=6),
    )
    caption = f"Bars: the {best_name}. Dots: each strategy's shares."
    if left_out := len(game.arms) - len(used):
        caption += f" Hardly used, and not shown: {wording.counted(left_out, 'arm')}."
    return figure, f"Each strategy's shares, beside the {best_name}", caption


def _continuum(stage: _Stage, game: Game, analysis: Analysis) -> tuple[Figure, str, str]:
    assert game.spec.kind == "continuum"
    s, density = np.array(game.spec.midpoints), game.spec.cells / game.spec.length
    best = analysis.maximizers[0]
    theory = [
        style.line(
            s,
            best * density,
            style.THEORY,
            "Best spread",
            1.3,
            fill="tozeroy",
            fillcolor=Pen(MUTED).tint(0.15),
        ),
        style.line(s, game.payoffs(best), style.THEORY, width=1.3, yaxis="y2"),
    ]
    for strategy in stage.result.strategies:
        pen, shares = stage.pens[strategy.id], strategy.shares.mean[stage.frames]
        payoffs = game.payoffs(shares)
        stage.add(style.line(s, shares[-1] * density, pen, strategy.name))
        stage.add(style.line(s, payoffs[-1], pen, strategy.name, yaxis="y2", showlegend=False))
        stage.act(strategy, "line", s[None], shares * density)
        stage.act(strategy, "line", s[None], payoffs, "yaxis2")
    figure = style.figure(
        [*theory, *stage.traces],
        xaxis=style.axis("place s", range=[0, game.spec.length], anchor="y2"),
        yaxis=style.axis("density of plays", domain=[0.53, 1], rangemode="tozero", nticks=5),
        yaxis2=style.axis("payoff f(s, μ)", domain=[0, 0.47], nticks=5),
        hovermode="x unified",
    )
    caption = " ".join(["Grey and dotted: the best spread.", *wording.grid_effect(analysis, game)])
    return figure, "Where the plays fall, and what each place then pays", caption
