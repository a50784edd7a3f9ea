"""Paths of the flow."""

from collections.abc import Sequence

import numpy as np
lazy from scipy.integrate import solve_ivp

from core import progress
from core.analysis.simplex import samples
from core.engine import ChoiceLaw
from core.flow.law import inside, log_odds
from core.flow.report import RestPoint
from core.result import Floats
from core.strategies.definition import Choice

FINE_STEP, COARSE_STEP = 0.004, 0.02  # in t, and so about the error in a share, where the choice jumps
_CAPTURE = 1.2  # in steps: a path this close to a stable point heads straight for it
_STEP_ROUNDING = 1e-9  # in steps: a stretch that is longer only by rounding takes no extra step
_AS_A_JUMP = 200  # log-odds further apart than this would stall an explicit solver


def paths(
    law: ChoiceLaw, rest_points: Sequence[RestPoint], starts: Floats, times: Floats, step: float = FINE_STEP
) -> Floats:
    """Where the flow takes `starts` (k, arms) by each of the increasing `times`, shape (times, k, arms)."""
    if law.choice == Choice.MIX:
        mix = law.chances(starts)
        return mix + (starts - mix) * np.exp(-times)[:, None, None]
    if not times[-1] or jumps(law, starts.shape[1]):
        stable = [rest.point for rest in rest_points if rest.stability == "stable"]
        return _in_straight_steps(law, np.reshape(stable, (-1, starts.shape[1])), starts, times, step)
    return _by_runge_kutta(law, starts, times, tolerance=step**2 / 100)


def jumps(law: ChoiceLaw, arms: int) -> bool:
    if not law.is_smooth:
        return True
    return (
        law.choice != Choice.MIX
        and not np.ptp(log_odds(law, inside(samples(arms, 30))), axis=1).max() < _AS_A_JUMP
    )


def _by_runge_kutta(law: ChoiceLaw, starts: Floats, times: Floats, tolerance: float) -> Floats:
    def velocity(time: float, flat: Floats) -> Floats:
        progress.check("The flow", time / times[-1])
        points = flat.reshape(starts.shape)
        return (_chances(law, points.clip(min=0)) - points).ravel()

    distinct_times, repeats = np.unique(times, return_inverse=True)
    solution = solve_ivp(
        velocity, (0, times[-1]), starts.ravel(), t_eval=distinct_times, rtol=tolerance, atol=tolerance
    )
    return solution.y.T.reshape(-1, *starts.shape)[repeats].clip(0, 1)


def _in_straight_steps(law: ChoiceLaw, stable: Floats, starts: Floats, times: Floats, step: float) -> Floats:
    """Between its switches such a flow heads straight for π, so each short step is exact but for a switch.

    An adaptive solver would never finish a path that slides along a switch, as greedy's do. A path that is
    within a step or so of one of the `stable` points heads for that, where it would otherwise jitter.
    """
    points, targets, now, found = starts.copy(), starts.copy(), 0.0, []
    free = np.arange(len(starts))
    for time in times:
        progress.check("The flow", time / max(times[-1], step))
        count = int(np.ceil((time - now) / step - _STEP_ROUNDING)) if len(free) else 1
        kept = np.exp((now - time) / max(count, 1))
        for _ in range(count):
            if len(free):
                targets[free] = _chances(law, points[free])
            points = targets + (points - targets) * kept
        if len(stable) and len(free):
            distances = np.abs(points[free, None] - stable).max(axis=2)
            targets[free] = stable[distances.argmin(axis=1)]
            free = free[distances.min(axis=1) > _CAPTURE * step]
        found.append(points)
        now = time
    return np.array(found)


def _chances(law: ChoiceLaw, points: Floats) -> Floats:
    """π, except that the flow stands still wherever a score is undefined."""
    chances = law.chances(points)
    return np.where(np.isnan(chances), points, chances)
