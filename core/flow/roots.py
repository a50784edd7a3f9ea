"""The search for rest points, the mixes at which π(x) = x."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

import numpy as np
lazy from scipy.optimize import brentq

from core import progress
from core.analysis.report import Stability
from core.analysis.simplex import cleaned, clipped, distinct, samples
from core.engine import ChoiceLaw
from core.flow.best_replies import best_reply_roots
from core.flow.law import OFF_THE_FACES, inside, log_odds, never_played, slopes
from core.flow.linearised import linearised
from core.flow.report import Roots
from core.result import Floats
from core.strategies.definition import Choice

_NEAR_AN_END = np.geomspace(1e-9, 2e-4, 12)
_LINE = np.union1d(np.linspace(0, 1, 4097), np.r_[_NEAR_AN_END, 1 - _NEAR_AN_END])
_MOST_STARTS, _START_WORK = 150, 2**17  # Newton's method starts from at most `_START_WORK` / arms² points
_NEWTON_STEPS = 60
_STEP_FRACTIONS = 0.5 ** np.array([0, 1, 2, 4, 7, 11])
_SOLVED = 1e-9  # the residual of a root, relative to the size of its log-odds
_SHARP = 1e9  # log-odds this far apart leave logit's rest points about 1e-9 from those of best replies
_FINEST_SHARE = 1e-15  # where Brent's method stops: a few roundings of a share
_MILD_SPREAD = 16  # of log-odds, up to which Newton's method needs no gentler stage first
_SHARPENING, _MOST_STAGES = 4.0, 24  # each stage multiplies the log-odds by the first
_PROGRESS = 0.9999  # a start is given up when a step leaves more of its residual than this
# At a bifurcation, Newton's method finds a root only to about the cube root of rounding.
_SAME_REST_POINT = 1e-5
_NO_DRIFT = 1e-14  # the rounding of a chance
_TOUCHING = 1e-9  # two roots this close on a line are one, which the drift touches without crossing
_SHORTEST_CONTINUUM = 1e-3  # roots that are closer than this in every share make no continuum
_LISTED_APART = 0.2  # the spacing of the points that stand for a continuum
_ALL_FACES_UP_TO = 6  # arms; with more, only the corners are tried

LogOdds = Callable[[Floats], Floats]


def find_roots(law: ChoiceLaw, arms: int) -> Roots:
    if law.choice == Choice.MIX:
        return Roots(cleaned(law.chances(np.full((1, arms), 1 / arms))), ["stable"])
    if arms == 2:
        return _on_a_line(law)
    if law.is_smooth:
        return _of_smooth_choice(law, arms)
    if law.trees is None and not _is_affine(law, arms):
        return _as_sharp_logit(law, arms)
    roots = best_reply_roots(law, arms)
    return roots if len(roots.points) else _as_sharp_logit(law, arms)


def _is_affine(law: ChoiceLaw, arms: int) -> bool:
    points = samples(arms, _MOST_STARTS)
    corners = law.scores(np.eye(arms))
    with np.errstate(invalid="ignore"):
        return bool((np.abs(law.scores(points) - points @ corners) <= _SOLVED * np.abs(corners).max()).all())


def _as_sharp_logit(law: ChoiceLaw, arms: int) -> Roots:
    """Best replies to scores that the analysis cannot read as a game, as the limit of logit's choices."""
    spread = np.ptp(law.scores(inside(samples(arms, _MOST_STARTS)))) or 1.0
    sharp = replace(law, definition=replace(law.definition, choice=Choice.SOFTMAX, beta=_SHARP / spread))

    def explored(points: Floats) -> Floats:
        return law.epsilon / arms + (1 - law.epsilon) * points

    points = explored(clipped(_by_newton(lambda at: log_odds(sharp, explored(at)), arms)))
    if law.epsilon:
        return Roots(points, ["undecided"] * len(points))
    return Roots(points, [linearised(sharp, law.game, point, None).stability for point in points])


def _on_a_line(law: ChoiceLaw) -> Roots:
    """Two arms: wherever the drift changes sign on a fine grid, by a root or by a jump (Brent's method)."""

    def drift(x: Floats | float) -> Floats:
        return law.chances(np.stack([1 - x, x], axis=-1))[..., 1] - x

    # Beyond the ends the flow points inwards, so that a rest point at an end is like any other.
    drifts = drift(_LINE)
    x, signs = np.r_[0, _LINE, 1], np.r_[1, np.sign(drifts) * (np.abs(drifts) > _NO_DRIFT), -1]
    moving = np.flatnonzero(np.abs(signs) == 1)
    left, right = moving[:-1], moving[1:]
    holds_one = (signs[left] != signs[right]) | (right - left > 1)
    shares: list[float] = []
    stabilities: list[Stability | None] = []
    for before, after in zip(left[holds_one], right[holds_one], strict=True):
        stability: Stability = "stable" if signs[before] > 0 > signs[after] else "unstable"
        if after - before == 1:
            found = [
                brentq(lambda at: float(drift(at)), x[before], x[after], xtol=_FINEST_SHARE, maxiter=200)
            ]
        else:  # on the grid itself: one point, or the two ends of a stretch of them
            found = sorted({x[index] for index in (before + 1, after - 1) if signs[index] == 0})
        if len(found) == 1 and shares and found[0] - shares[-1] < _TOUCHING:
            stabilities[-1] = "unstable"
            continue
        shares += found
        stabilities += [stability if len(found) == 1 else "undecided"] * len(found)
    points = np.array([[1 - share, share] for share in shares]).reshape(-1, 2)
    return Roots(cleaned(points), stabilities, continuum="undecided" in stabilities)


def _of_smooth_choice(law: ChoiceLaw, arms: int) -> Roots:
    points = np.vstack([_on_a_face(law, arms, face) for face in _closed_faces(law, arms)])
    points = points[distinct(points, _SAME_REST_POINT)]
    if continuum := _rests_between(law, points):
        points = points[np.argsort(-points.max(axis=1), kind="stable")]
        points = points[distinct(points, _LISTED_APART)]
    return Roots(points[np.lexsort(points.round(6).T)], [None] * len(points), continuum)


def _closed_faces(law: ChoiceLaw, arms: int) -> list[list[int]]:
    """The sets of arms that play cannot leave. Log-odds are infinite there, so each needs its own search."""
    sizes = range(1, arms if arms <= _ALL_FACES_UP_TO else 2)
    faces = [list(face) for size in sizes for face in combinations(range(arms), size)]
    centres = np.array([np.bincount(face, minlength=arms) / len(face) for face in faces])
    is_closed = (never_played(law, centres) == (centres == 0)).all(axis=1)
    return [face for face, closed in zip(faces, is_closed, strict=True) if closed] + [list(range(arms))]


def _on_a_face(law: ChoiceLaw, arms: int, face: list[int]) -> Floats:
    def among_all(shares: Floats) -> Floats:
        points = np.zeros((*shares.shape[:-1], arms))
        points[..., face] = shares
        return points

    if len(face) == 1:
        return among_all(np.ones((1, 1)))
    return among_all(_by_newton(lambda shares: log_odds(law, among_all(shares))[..., face], len(face)))


def _rests_between(law: ChoiceLaw, points: Floats) -> bool:
    """Whether the flow also stands still at some odd fraction of the way from one root to the next."""
    between = points[:-1] + np.diff(points, axis=0) / np.pi
    is_still = np.abs(law.chances(between) - between).max(axis=1) < _SOLVED * _SHORTEST_CONTINUUM
    return bool((is_still & (np.abs(np.diff(points, axis=0)).max(axis=1) > _SHORTEST_CONTINUUM)).any())


def _by_newton(odds: LogOdds, arms: int) -> Floats:
    """Newton's method from a lattice, and along the branch of roots that starts from even odds."""
    starts = samples(arms, _MOST_STARTS)[: max(1, _START_WORK // arms**2)]
    spread = float(np.ptp(odds(inside(starts)), axis=1).max())
    # Sharp choices make Newton's method overshoot, so each family of starts is sharpened a stage at a time.
    guesses = np.zeros((0, arms))
    on_faces = np.log(starts[starts.min(axis=1) == 0].clip(min=OFF_THE_FACES))  # where sharp roots lie
    fresh = np.vstack([np.log(inside(starts)), on_faces])
    stages = int(min(np.ceil(np.log(max(spread / _MILD_SPREAD, 1)) / np.log(_SHARPENING)), _MOST_STAGES))
    for stage in range(stages, -1, -1):
        joining = fresh if stage >= stages - 2 else on_faces if stage % 2 == 0 else fresh[:0]
        guesses = _solved(odds, np.vstack([guesses, joining]), sharpness=_SHARPENING**-stage)
        guesses = guesses[distinct(_mixes(guesses), _SAME_REST_POINT)]
    points = _mixes(guesses)
    return points[np.lexsort(points.round(6).T)]


def _mixes(logs: Floats) -> Floats:
    weights = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def _from_top(values: Floats, logs: Floats) -> Floats:
    """`values` less that of the most played arm. A mean would bring in the rounding of unplayed arms."""
    return values - np.take_along_axis(values, logs.argmax(axis=-1, keepdims=True), axis=-1)


def _solved(odds: LogOdds, logs: Floats, sharpness: float) -> Floats:
    """The roots of ln x = sharpness·ln π(x) + a constant that damped Newton steps reach from `logs`."""

    def residual(at: Floats) -> Floats:
        excess = at - sharpness * odds(_mixes(at))
        return _from_top(excess, at)

    arms, active = logs.shape[1], np.arange(len(logs))
    with np.errstate(all="ignore"):
        errors = residual(logs)
        for _ in range(_NEWTON_STEPS):
            progress.check("The rest points", 0.5)
            response = sharpness * np.nan_to_num(slopes(odds, _mixes(logs[active])))
            jacobian = np.eye(arms) - _from_top(response.swapaxes(1, 2), logs[active, None]).swapaxes(1, 2)
            jacobian[np.linalg.slogdet(jacobian).sign == 0] = np.eye(arms)
            full_step = np.linalg.solve(jacobian, errors[active, :, None])[..., 0]
            trials = logs[active] - _STEP_FRACTIONS[:, None, None] * full_step
            trial_errors = residual(trials)
            sizes = np.nan_to_num(np.linalg.norm(trial_errors, axis=-1), nan=np.inf)
            gains = np.flatnonzero(sizes.min(axis=0) < _PROGRESS * np.linalg.norm(errors[active], axis=-1))
            best, active = sizes.argmin(axis=0)[gains], active[gains]
            logs[active], errors[active] = trials[best, gains], trial_errors[best, gains]
            if not len(active):
                break
        size = 1 + np.abs(sharpness * odds(_mixes(logs))).max(axis=1)
    worst = np.abs(errors).max(axis=1)
    order = np.argsort(worst)
    return logs[order[worst[order] <= _SOLVED * size[order]]]
