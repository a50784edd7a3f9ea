"""What the flow's linearisation says of a rest point: its stability, its rate, and the central limit theorem.

The coordinates are zᵢ = δxᵢ/√xᵢ along the simplex. In them one play's noise has the identity as its
covariance, and arms that are hardly played drop out instead of spoiling the arithmetic.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
lazy from scipy.linalg import null_space, solve_continuous_lyapunov

from core.analysis.report import Stability
from core.engine import ChoiceLaw
from core.flow.law import NEGLIGIBLE_SHARE, log_odds, never_played, slopes
from core.flow.report import RestPoint
from core.game import Game
from core.result import Floats
from core.strategies.definition import Choice

_LEVEL = 1e-6  # a pull this close to 0 or to ½ is taken to be on that threshold
_KINK = 1e-2  # slopes on the two sides that differ by this fraction mean a kink
_BESIDE = 1e-7  # a step off a rest point: a best reply that differs there switches at the point
_SAME_CHANCE = 1e-9  # chances this close to the shares keep a rest point at rest
_NO_LUCK = 1e-6  # of the payoffs' range: Aₙ varies this little only because the point is inexact
_LEAST_RANGE = 1e-7  # of the payoffs' size, which keeps their rounding from passing for a kink or for luck


def linearised(law: ChoiceLaw, game: Game, point: Floats, stability: Stability | None) -> RestPoint:
    """The rest point with all that holds under full memory. A known `stability` is kept."""
    rest = RestPoint(point, stability or "undecided", float(game.value(point)))
    if not law.is_smooth and _switches(law, point):
        return _without_rate(
            rest, "The choice switches from one arm to another here, so the flow has a kink."
        )
    played = point > NEGLIGIBLE_SHARE
    root = np.sqrt(np.where(played, point, 0.0))
    basis = np.zeros((len(point), played.sum() - 1))
    basis[played] = null_space(root[None, played])
    to_shares, to_logs = root[:, None] * basis, basis / np.where(played, root, 1.0)[:, None]

    follows = np.zeros((basis.shape[1],) * 2)  # how the chances follow z: a best reply's do not
    if law.is_smooth:
        if _has_kink(partial(log_odds, law), point, floor=1):
            return _without_rate(rest, "The scores have a kink here.")
        follows = to_shares.T @ np.nan_to_num(slopes(partial(log_odds, law), point)) @ to_logs
    rates = 1 - np.r_[np.linalg.eigvals(follows).real, _regrowth(law, point)[~played]]
    if stability is None or (stability == "undecided" and not law.is_smooth):
        stability = _stability(rates)
    rest = replace(rest, stability=stability, pull=float(rates.min()))
    if rest.stability != "stable":
        return rest
    pull = max(float(rates.min()), 0.0)
    if pull < 0.5 + _LEVEL:
        weak = "The pull κ is not above ½, so the start is forgotten too slowly for a central limit theorem."
        return replace(rest, exponent=min(pull, 0.5) if pull > _LEVEL else 0.0, reason=weak)

    covariance, average_variance = _limit_variances(game, point, follows, to_shares)
    # Where one arm is played for certain there is no noise, and only the flow's own rate is left.
    exponent = 0.5 if played.sum() > 1 else pull
    return replace(rest, exponent=exponent, covariance=covariance, average_variance=average_variance)


def _without_rate(rest: RestPoint, reason: str) -> RestPoint:
    return replace(rest, reason=f"{reason} No rate is predicted.")


def _beside(point: Floats) -> Floats:
    """Row i is a small step from `point` towards arm i."""
    return point + _BESIDE * (np.eye(len(point)) - point)


def _switches(law: ChoiceLaw, point: Floats) -> bool:
    return not np.allclose(law.chances(_beside(point)), point, rtol=0, atol=_SAME_CHANCE)


def _regrowth(law: ChoiceLaw, point: Floats) -> Floats:
    """∂πᵢ/∂xᵢ for each arm that has no chance until it is played. Other unplayed arms just fade."""
    if not law.is_smooth or law.choice == Choice.MIX:
        return np.zeros(len(point))
    growth = np.nan_to_num(law.chances(_beside(point)).diagonal()) / _BESIDE
    return np.where(never_played(law, point), growth.round(6), 0.0)  # the step's own error is below that


def _has_kink(function: Callable[[Floats], Floats], point: Floats, floor: float) -> bool:
    """Whether the played arms' values have different slopes on two sides. Slopes under `floor` are small."""
    ahead, behind = (
        np.nan_to_num(slopes(function, point, *sides))[point > NEGLIGIBLE_SHARE] for sides in ((1, 0), (0, 1))
    )
    size = max(np.abs(ahead).max(initial=floor), np.abs(behind).max(initial=floor))
    return bool(np.abs(ahead - behind).max() > _KINK * size)


def _stability(rates: Floats) -> Stability:
    if rates.min() > _LEVEL:
        return "stable"
    return "unstable" if rates.max() < -_LEVEL else "saddle" if rates.min() < -_LEVEL else "undecided"


def _limit_variances(
    game: Game, point: Floats, follows: Floats, to_shares: Floats
) -> tuple[Floats, float | None]:
    """The limits of n·Cov(x̄ₙ) and n·Var(Aₙ), from one Lyapunov equation for z and the average together."""
    size, played = len(follows), point > NEGLIGIBLE_SHARE
    payoffs = game.payoffs(point)
    effects = np.where(played, game.marginals(point) - payoffs, 0.0)  # of each share on all the payoffs
    luck = (payoffs - point @ payoffs) @ to_shares  # what a play's noise does to its reward
    jacobian = -np.eye(size + 1)
    jacobian[:size, :size] += follows
    jacobian[size, :size] = luck @ follows + np.nan_to_num(effects) @ to_shares
    noise = np.vstack([np.eye(size), luck])
    limit = solve_continuous_lyapunov(jacobian + np.eye(size + 1) / 2, -noise @ noise.T)
    sampled = game.sampled[:, played]
    reach = max(np.ptp(sampled), _LEAST_RANGE * np.abs(sampled).max())
    is_kinked = _has_kink(game.payoffs, point, floor=reach)
    variance = float(limit[size, size]) if limit[size, size] > (_NO_LUCK * reach) ** 2 else 0.0
    return to_shares @ limit[:size, :size] @ to_shares.T, None if is_kinked else variance
