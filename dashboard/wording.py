"""Numbers and findings in words, shared by the page, the report and the command line."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from core.analysis.report import Analysis
from core.game import Game
from core.result import Result, StrategyResult

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LISTED = 8  # the most maximisers or equilibria that are written out


def payoff_unit(game: Game) -> float:
    """How widely the payoffs range, which says how many digits matter."""
    best = float(np.abs(game.sampled.max(axis=1)).max())  # a prohibitive cost must not set the digits
    return min(float(np.ptp(game.sampled)) or game.scale, 10 * best or math.inf) or 1.0


def amount(value: float, unit: float = 0.0, digits: int = 4) -> str:
    """`value` to `digits` figures, or more if it is large beside `unit`; rounding noise reads as 0."""
    if not math.isfinite(value):
        return "undefined"
    if abs(value) <= 1e-12 * unit:
        return "0"
    extra = max(0, math.floor(math.log10(abs(value) / unit))) if unit else 0
    rounded = f"{value:.{min(digits + extra, 16)}g}"
    mantissa, _, power = rounded.partition("e")
    if power and 0 < int(power) < 9:
        mantissa, power = f"{float(rounded):,.0f}", ""
    return mantissa.replace("-", "−") + (f"×10{str(int(power)).translate(_RAISED)}" if power else "")


def in_column(value: float, unit: float) -> str:
    """A table's entry: the same decimals all the way down, but a small value keeps two figures."""
    decimals = 4 - math.floor(math.log10(unit))
    if 0 <= decimals <= 6 and 10.0**-decimals <= abs(value) < 1e9:
        return f"{value:.{decimals}f}".replace("-", "−")
    return amount(value, unit, 2 if abs(value) < 1e-4 * unit else 5)


def percent(share: float) -> str:
    """A share, never rounded to a misleading 0% or 100%."""
    whole = f"{share:.0%}"
    return f"{share:.1%}".replace(".0%", "%") if whole in ("0%", "100%") else whole


def mix(shares: ArrayLike, game: Game) -> str:
    """Every share of a few arms; of many, the largest; of a continuum, where the plays lie."""
    shares = np.asarray(shares)
    if game.spec.kind == "continuum":
        return _spread(shares, game)
    if len(shares) <= 6:
        return " · ".join(map(percent, shares))
    largest = [arm for arm in np.argsort(-shares, kind="stable")[:2] if shares[arm]]
    rest = ",\u00a0…" if np.count_nonzero(shares) > 2 else ""
    return ", ".join(f"{percent(shares[arm])} {game.arms[arm]}" for arm in largest) + rest


def _spread(shares: np.ndarray, game: Game) -> str:
    cells = int(np.searchsorted(np.cumsum(np.sort(shares)[::-1]), 0.9 - 1e-9)) + 1
    return game.arms[int(shares.argmax())] if cells == 1 else f"90% in {cells} of {len(shares)} cells"


def headline(result: Result, game: Game) -> list[tuple[StrategyResult, str]]:
    """The first two strategies, each with the words that follow its name: "settles at 75% on …"."""
    first, *others = result.strategies
    average, unit = float(first.average.mean[-1]), payoff_unit(game)
    if math.isnan(average):
        return [(first, "has no average yet, since every weight so far is 0.")]

    def earns(strategy: StrategyResult) -> str:
        value = float(strategy.average.mean[-1])
        return f"earns {amount(value, unit, 2 if abs(value) < 0.01 * unit else 3)}"

    against = standing(average, result.q_star, unit)
    opening = f"{_whereabouts(first, result, game)}{earns(first)} a step, {against}."
    return [(first, opening), *((second, f"{earns(second)}.") for second in others[:1])]


def standing(average: float, q_star: float, unit: float) -> str:
    """How an average compares with Q*. A percentage needs both to be clearly positive."""
    gap, target = q_star - average, f"Q* = {amount(q_star, unit)}"
    if abs(gap) <= 1e-12 * unit:
        return f"exactly {target}"
    side = "below" if gap > 0 else "above"
    if q_star > 0.01 * unit and average >= 0 and abs(gap) >= 0.01 * q_star:
        return f"{percent(abs(gap) / q_star)} {side} {target}"
    return f"{amount(abs(gap), digits=2)} {side} {target}"


def _whereabouts(strategy: StrategyResult, result: Result, game: Game) -> str:
    shares = strategy.shares
    if (shares.high[-1] - shares.low[-1]).max() > 0.4:
        return "ends in different places from run to run and "
    if game.spec.kind == "continuum":
        return f"plays {_spread(shares.mean[-1], game)} and "
    late = result.steps > result.steps[-1] / 2
    movement = (shares.run_max[0, late].max(axis=0) - shares.run_min[0, late].min(axis=0)).max()
    verb = "settles at" if movement < 0.015 and result.steps[-1] >= 100 else "is at"
    top = len(game.arms) - 1 - int(shares.mean[-1, ::-1].argmax())
    return f"{verb} {percent(shares.mean[-1, top])} on {game.arms[top]} and "


def coverage(analysis: Analysis) -> str:
    """What Q* means for this scenario."""
    if analysis.bound_applies:
        if analysis.certified:
            return "No strategy can keep a fixed lead over Q* for ever."
        return "No strategy can keep a fixed lead over the true Q* for ever; ours is the best value found."
    reason = next(h.reason for h in analysis.hypotheses if h.holds is analysis.bound_applies)
    if analysis.bound_applies is None:
        return f"It is undecided whether the theorem covers this scenario, so Q* may be no bound. {reason}"
    return (
        f"The theorem does not cover this scenario, so Q* is only the value of the best fixed mix. {reason}"
    )


def q_star_status(analysis: Analysis, unit: float) -> str:
    """Q*, and how sure it is."""
    value = amount(analysis.q_star, unit, 7)
    if analysis.certified:
        return f"{value}, proved"
    if analysis.q_star_upper is None:
        return f"{value}, the best found; no upper bound is proved"
    return f"{value}, the best found; proved to be at most {amount(analysis.q_star_upper, unit, 7)}"


def findings(analysis: Analysis, game: Game) -> list[tuple[str, list[str]]]:
    """The whole analysis, as headings with lines."""
    unit = payoff_unit(game)
    maximizers = [mix(point, game) for point in analysis.maximizers[:_LISTED]]
    equilibria = [
        f"{mix(found.point, game)} pays {amount(found.value, unit)}, "
        + ("stability undecided" if found.stability == "undecided" else found.stability)
        for found in analysis.equilibria[:_LISTED]
    ]
    maximizers += _list_notes(
        analysis.maximizers, analysis.maximizers_continuum, analysis.maximizers_complete
    )
    equilibria += _list_notes(
        analysis.equilibria, analysis.equilibria_continuum, analysis.equilibria_complete
    )
    if (cost := analysis.worst_equilibrium_cost or 0) > 1e-9 * unit:
        equilibria.append(f"The worst found is {amount(cost, unit)} below Q*.")
    return [
        ("Q*", [q_star_status(analysis, unit), *grid_effect(analysis, game)]),
        ("Best mix", maximizers),
        ("Equilibria", equilibria),
        ("Potential", [analysis.potential.reason]),
        ("Theorem", [coverage(analysis)]),
        ("Greedy", [analysis.greedy_reason]),
    ]


def grid_effect(analysis: Analysis, game: Game) -> list[str]:
    """For a continuum, how much Q* depends on the grid."""
    if analysis.coarse_q_star is None:
        return []
    change = amount(abs(analysis.q_star - analysis.coarse_q_star), payoff_unit(game), 2)
    return [f"With half as many cells, Q* moves by {change}."]


def _list_notes(found: Sequence[object] | np.ndarray, continuum: bool, complete: bool) -> list[str]:
    notes = {
        f"And {len(found) - _LISTED:,} more.": len(found) > _LISTED,
        "Some are part of a continuum.": continuum,
        "There may be others.": not complete,
    }
    return [note for note, applies in notes.items() if applies]


def results_table(result: Result, game: Game) -> list[list[str]]:
    """A header, then each strategy's means at the last step reached."""
    unit = payoff_unit(game)
    rows = [
        [s.name, mix(s.shares.mean[-1], game), *(in_column(q.mean[-1], unit) for q in (s.average, s.gap))]
        for s in result.strategies
    ]
    return [["Strategy", "Shares", "Average", "Gap"], *rows]


def results_caption(result: Result, game: Game) -> str:
    replicas = max(strategy.replicas for strategy in result.strategies)
    last = int(result.steps[-1])
    caption = (
        f"After {last:,} step{'s' * (last > 1)}" + f", as means of {replicas:,} runs" * (replicas > 1) + "."
    )
    listed = len(game.arms) <= 6 and game.spec.kind != "continuum"
    caption += f" Shares: {' · '.join(game.arms)}." * listed
    fading = result.scenario.memory.kind in ("window", "discounted")
    return caption + " The shares count recent plays, as the game does." * fading
