"""Where the flow ends up: its cycles, and the basin of each attractor."""

from collections.abc import Sequence

import numpy as np
lazy from scipy.spatial.distance import cdist

from core.analysis.simplex import samples
from core.engine import ChoiceLaw
from core.flow.paths import COARSE_STEP, FINE_STEP, jumps, paths
from core.flow.report import Cycle, RestPoint, StrategyFlow
from core.result import Floats, Integers

_ARRIVED = 0.035  # a path this close to an attractor has reached it: nearly two coarse steps
_SAME_TURN = 0.01  # two turns are one cycle if their sizes differ by less than this fraction, or by a step
_TURN_TIME = 30.0  # the time watched for three crossings, so that a cycle's period may be up to a third of it
_STARTS, _MOST_FOLLOWED = 12, 6


def _ends(law: ChoiceLaw, rest_points: Sequence[RestPoint], starts: Floats) -> Floats:
    """A smooth flow may close in slowly, while one that jumps moves at full speed until it arrives."""
    time = 12.0 if jumps(law, starts.shape[1]) else 60.0
    return paths(law, rest_points, starts, np.linspace(0, time, 41), COARSE_STEP)[-1]


def _distances(points: Floats, attractor: Floats) -> Floats:
    """From each point (k, arms) to the nearest point of an attractor (m, arms)."""
    return cdist(points, attractor, "chebyshev").min(axis=1, initial=np.inf)


def find_cycles(law: ChoiceLaw, rest_points: Sequence[RestPoint], arms: int) -> tuple[Cycle, ...]:
    """The closed orbits that attract one of a dozen starts."""
    if arms == 2:
        return ()
    ends = _ends(law, rest_points, samples(arms, _STARTS)[: 2 * _STARTS])
    resting = np.array([rest.point for rest in rest_points]).reshape(-1, arms)
    loose = ends[_distances(ends, resting) > _ARRIVED][:_MOST_FOLLOWED]
    if not len(loose):
        return ()
    cycles: list[Cycle] = []
    for path in paths(law, rest_points, loose, np.arange(0, _TURN_TIME, FINE_STEP)).swapaxes(0, 1):
        is_new = all(_distances(path[-1:], cycle.points) > _ARRIVED for cycle in cycles)
        if is_new and (found := _last_turn(path)):
            cycles.append(found)
    return tuple(cycles)


def _last_turn(path: Floats) -> Cycle | None:
    """The last turn of a path recorded at each fine step, if it repeats the one before (a Poincaré map)."""
    late = path[len(path) // 2 :]
    share = path[:, np.ptp(late, axis=0).argmax()]
    low, high = share[len(path) // 2 :].min(), share[len(path) // 2 :].max()
    if high - low < 2 * _ARRIVED:
        return None
    # A turn begins where the share rises through its middle, having been low: sliding paths jitter.
    side = np.select([share < 0.75 * low + 0.25 * high, share > (low + high) / 2], [-1, 1], 0)
    marked = np.flatnonzero(side)
    crossings = marked[1:][np.diff(side[marked]) > 0]
    if len(crossings) < 3:
        return None
    first, second, third = crossings[-3:]
    sizes = np.ptp(path[first:second], axis=0), np.ptp(path[second:third], axis=0)
    is_closed = np.abs(path[third] - path[second]).max() < _ARRIVED / 2
    if not is_closed or np.abs(sizes[0] - sizes[1]).max() > _SAME_TURN * sizes[1].max() + FINE_STEP / 2:
        return None
    turn = path[second:third]
    return Cycle(np.vstack([turn[:: 1 + len(turn) // 400], turn[:1]]), float((third - second) * FINE_STEP))


def attractors(flow: StrategyFlow) -> list[Floats]:
    """The stable rest points and then the cycles, each as points of shape (m, arms)."""
    stable = [rest.point[None] for rest in flow.rest_points if rest.stability == "stable"]
    return stable + [cycle.points for cycle in flow.cycles]


def basins(law: ChoiceLaw, flow: StrategyFlow, starts: Floats) -> Integers:
    """For each start, the index in `attractors(flow)` of the one that it reaches, or −1 if unclear."""
    ends = _ends(law, flow.rest_points, starts)
    nowhere = np.full(len(starts), _ARRIVED)
    return np.argmin([nowhere, *(_distances(ends, attractor) for attractor in attractors(flow))], axis=0) - 1
