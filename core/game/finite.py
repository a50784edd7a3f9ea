"""Every run visits the edge of the simplex, so payoffs must be finite on all of it."""

from collections.abc import Callable

import numpy as np

from core import limits
from core.errors import InputError
from core.formula.evaluate import Array
from core.game.model import Game, sample_points


def check_entries(values: Array, blame: Callable[..., tuple[str, str]]) -> None:
    """Refuse the first unusable value. `blame(*its index)` gives the field, and the place in words."""
    usable = np.abs(values) <= limits.PAYOFF
    if not usable.all():
        index = np.argwhere(~usable)[0]
        field, place = blame(*index)
        value = values[tuple(index)]
        fault = f"larger than {limits.PAYOFF:g}" if np.isfinite(value) else "not finite"
        raise InputError(field, f"This is {fault}{place}. A payoff must be a finite number for every mix.")


def check_finite(game: Game) -> None:
    arms = game.spec.arm_count
    points = sample_points(arms) if game.matrix is None else np.eye(arms)
    values = game.payoffs(points) if game.matrix is None else game.matrix.T
    check_entries(values, lambda point, arm: (_field(game, arm), _place(points[point])))


def _field(game: Game, arm: int) -> str:
    if game.spec.kind == "potential":
        return "game.phi" if arm else "game.base"
    return f"game.routes.{arm}" if game.spec.kind == "congestion" else f"game.payoffs.{arm}"


def _place(point: Array) -> str:
    shares = [f"x{arm} = {share:.4g}" for arm, share in enumerate(point) if share or len(point) <= 4]
    return f" at {', '.join(shares[:6])}{', …' * (len(shares) > 6)}"
