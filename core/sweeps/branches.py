"""A bifurcation diagram: a strategy's rest points along a sweep's one axis, joined into branches.

The rest points are found afresh at each of some *stations*. These are values of the axis at first, and
then midpoints wherever two neighbours differ much (bisection). Nearest points of neighbours are joined.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from core import analysis, flow, progress
from core.analysis.report import Stability
from core.errors import InputError
from core.game import build_game
from core.result import Floats, with_id
from core.sweeps.result import SweepResult

MOST_STATIONS = 250
MOST_SHARES = 512  # of one station's rest points together
_MOST_REST_POINTS = 32  # at one station: more could not be told apart
_WIDEST, _NARROWEST = 1 / 64, 1 / 4096  # the space between two stations, as a part of the axis
_SMOOTH_MOVE = 0.04  # a share that moves further between two stations gets another between them
_JUMP = 0.1  # rest points that are further apart than this, in any share, are not joined


@dataclass(frozen=True, eq=False)
class Branch:
    """Rest points of one stability, at k `values` of the axis: their `shares` (k, arms), and q and Q* − q."""

    stability: Stability
    values: Floats
    shares: Floats
    average: Floats
    gap: Floats


@dataclass(frozen=True, eq=False)
class Diagram:
    """`note` says why there are no branches, or why some may be missing."""

    branches: tuple[Branch, ...] = ()
    note: str = ""


NO_DIAGRAM = Diagram()


class _Station(NamedTuple):
    """The rest points (k, arms) at one value of the axis, of which an invalid one has none."""

    value: float
    shares: Floats
    stabilities: list[Stability]
    average: Floats
    q_star: float


class _Rest(NamedTuple):
    """One rest point, by its places in the list of stations and in its station."""

    station: int
    point: int


class _TooMany(Exception):
    pass


def diagram_of(result: SweepResult, strategy_id: str) -> Diagram:
    """The branches of one strategy. If a `progress.budget` ends, they are those found so far."""
    scenario = result.sweep.scenario
    if len(result.sweep.axes) > 1:
        raise InputError("vary", "Rest points are followed along one axis, and this sweep has two.")
    if obstacle := flow.obstacle(scenario, with_id(scenario.strategies, strategy_id)):
        return Diagram(note=obstacle)
    stations, note = [], ""
    try:
        for station in _stations(result, strategy_id):
            stations.append(station)
    except _TooMany:
        return Diagram(note="There are too many rest points to draw.")
    except progress.Stopped:
        note = "The search for rest points ran out of time, so some may be missing."
    stations.sort(key=lambda station: station.value)
    return Diagram(tuple(_branches(stations)), note)


def _stations(result: SweepResult, strategy_id: str) -> Iterator[_Station]:
    """Coarse ones first, so that a search which is cut short still covers the axis."""
    valid = np.isfinite(result.q_star)
    q_stars = dict(zip(result.values[valid, 0].tolist(), result.q_star[valid].tolist(), strict=True))
    values = np.sort(result.values[:, 0])
    to_place, to_value = (np.log, np.exp) if result.sweep.axes[0].is_logarithmic else (np.array, np.array)
    places = to_place(values)

    def station_at(value: float) -> _Station:
        return _station(result, strategy_id, value, q_stars.get(value))

    def value_between(left: _Station, right: _Station) -> float | None:
        low, high = to_place([left.value, right.value])
        width, middle = (high - low) / np.ptp(places), (low + high) / 2
        inside = np.flatnonzero((left.value < values) & (values < right.value))
        differ = not _are_alike(left, right)
        if len(inside) and (width > _WIDEST or (differ and width > _NARROWEST)):
            return float(values[inside[np.abs(places[inside] - middle).argmin()]])
        are_valid = left.stabilities and right.stabilities
        return float(to_value(middle)) if are_valid and differ and width > _NARROWEST else None

    ends = []
    for value in np.unique([*values[:1], *values[-1:]]).tolist():
        ends.append(station_at(value))
        yield ends[-1]
    waiting, count = deque(pairwise(ends)), len(ends)
    while waiting and count < MOST_STATIONS:
        left, right = waiting.popleft()
        if (between := value_between(left, right)) is not None:
            yield (middle := station_at(between))
            waiting += (left, middle), (middle, right)
            count += 1


def _station(result: SweepResult, strategy_id: str, value: float, q_star: float | None) -> _Station:
    arms = result.sweep.scenario.game.arm_count
    try:
        scenario = result.sweep.scenario_with([value])
        game = build_game(scenario.game)
        found = flow.rest_points(scenario, with_id(scenario.strategies, strategy_id)) or []
    except InputError:
        return _Station(value, np.empty((0, arms)), [], np.empty(0), np.nan)
    if len(found) > min(_MOST_REST_POINTS, MOST_SHARES // arms):
        raise _TooMany
    if q_star is None:
        q_star = analysis.optima_of([game], [scenario.memory])[0].q_star
    progress.check("The rest points", 0)  # a search that was cut short may have missed some
    shares = np.reshape([point for point, _ in found], (-1, arms))
    return _Station(value, shares, [stability for _, stability in found], game.value(shares), q_star)


def _distances(left: _Station, right: _Station) -> Floats:
    """The largest difference in a share, between each rest point of one station and each of the other."""
    return np.abs(left.shares[:, None] - right.shares[None]).max(axis=-1)


def _are_alike(left: _Station, right: _Station) -> bool:
    if sorted(left.stabilities) != sorted(right.stabilities):
        return False
    is_near = _distances(left, right) <= _SMOOTH_MOVE
    is_partner = is_near & np.equal.outer(left.stabilities, right.stabilities)
    return bool(is_partner.any(axis=0).all() and is_partner.any(axis=1).all())


def _links(stations: list[_Station]) -> Iterator[tuple[_Rest, _Rest]]:
    """Pairs to join, from left to right: one to one where possible (the Hungarian method), then the rest."""
    for place, (left, right) in enumerate(pairwise(stations)):
        if not (left.stabilities and right.stabilities):
            continue
        distances = _distances(left, right)
        matched = np.transpose(linear_sum_assignment(distances**2)).tolist()
        pairs = [(one, other) for one, other in matched if distances[one, other] <= _JUMP]
        yield from ((_Rest(place, one), _Rest(place + 1, other)) for one, other in pairs)
        # A branch that ends here meets another: one that goes on at a fork, and one that also ends at a fold.
        for side, across in enumerate((distances, distances.T)):
            here, there = place + side, place + 1 - side
            loose = sorted(set(range(len(across))) - {pair[side] for pair in pairs})
            beside = _distances(stations[here], stations[here])
            for one in loose:
                if across[one].min() <= _JUMP:
                    first, second = sorted([_Rest(here, one), _Rest(there, int(across[one].argmin()))])
                    yield first, second
                elif near := [other for other in loose if other > one and beside[one, other] <= _JUMP]:
                    yield _Rest(here, one), _Rest(here, near[0])


def _branches(stations: list[_Station]) -> Iterator[Branch]:
    """The links chained into lines of one stability, so that a dash pattern runs on along each."""
    lines: list[tuple[Stability, list[_Rest]]] = []
    ending_at: dict[tuple[Stability, _Rest], list[_Rest]] = {}
    for first, second in _links(stations):
        one, other = (stations[rest.station].stabilities[rest.point] for rest in (first, second))
        stability = other if one == "undecided" else one
        if (line := ending_at.pop((stability, first), None)) is None:
            lines.append((stability, line := [first]))
        line.append(second)
        ending_at[stability, second] = line
    joined = {rest for _, line in lines for rest in line}
    for place, station in enumerate(stations):
        alone = (point for point in range(len(station.shares)) if (place, point) not in joined)
        lines += ((station.stabilities[point], [_Rest(place, point)]) for point in alone)

    for stability, line in lines:
        rests = [(stations[rest.station], rest.point) for rest in line]
        average = np.array([station.average[point] for station, point in rests])
        yield Branch(
            stability,
            values=np.array([station.value for station, _ in rests]),
            shares=np.array([station.shares[point] for station, point in rests]),
            average=average,
            gap=np.array([station.q_star for station, _ in rests]) - average,
        )
