"""Nonlinear games, against closed forms and dense grids."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from core.analysis import analyze
from core.analysis.nonlinear import proof
from core.game import build_game
from tests.analysis.cases import formulas, grid, matrix, points, random_formula, same_points, scenario


@pytest.mark.parametrize("seed", range(18))
def test_no_point_of_a_grid_beats_q_star(seed):
    random, arms = np.random.default_rng(seed), 2 + seed % 3
    typed = formulas(*(random_formula(random, arms, 2) for _ in range(arms)))
    game, analysis = build_game(typed.game), analyze(typed)
    assert analysis.certified and game.value(analysis.maximizers) == approx(analysis.q_star, abs=1e-9)
    best = game.value(grid(arms, {2: 20_000, 3: 250, 4: 45}[arms])).max()
    assert best <= analysis.q_star_upper <= analysis.q_star + 2e-6 * game.scale
    assert game.payoffs(points(analysis)).max(axis=1) == approx(
        [e.value for e in analysis.equilibria], abs=1e-7
    )


@pytest.mark.parametrize("seed", range(12))
def test_a_matrix_game_in_disguise_gives_the_same_analysis(seed):
    arms = 2 + seed % 3
    table = np.random.default_rng(seed).normal(size=(arms, arms)) + np.eye(arms)
    rows = [" + ".join(f"({entry})*x{arm}" for arm, entry in enumerate(row)) for row in table]
    exact, found = analyze(matrix(table)), analyze(formulas(*(f"log(exp({row}))" for row in rows)))
    assert found.certified and found.maximizers_complete and found.equilibria_complete
    assert found.q_star == approx(exact.q_star) and same_points(found.maximizers, exact.maximizers, 1e-8)
    assert same_points(points(found), points(exact), 1e-8)
    assert [e.stability for e in found.equilibria] == [e.stability for e in exact.equilibria]


@pytest.mark.parametrize("peak", [[0.31416], [0.31416, 0.2718], [0.31416, 0.2718, 0.1414]])
def test_the_proof_finds_a_peak_that_is_a_thousandth_wide(peak):
    distance = " + ".join(f"(x{arm} - {share})^2" for arm, share in enumerate(peak, start=1))
    typed = formulas(*["1"] * len(peak), f"20exp(-({distance})/0.0002^2)")
    assert not analyze(typed, prove=False).certified
    analysis = analyze(typed)
    assert analysis.certified and analysis.q_star == approx(1 + 19 * peak[-1], abs=1e-5)
    assert analysis.maximizers[0, 1:] == approx(peak, abs=1e-5)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (1e6, 0), (1, 1e5), (1e-6, -0.1)])
@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 1, 2), (2, 0, 1)])
def test_scaling_shifting_and_relabelling_change_nothing(scale, shift, order):
    gains = np.array(order) + 1
    analysis = analyze(formulas(*(f"a*{g}*x{arm}^2 + b" for arm, g in enumerate(gains)), a=scale, b=shift))
    assert analysis.certified and (analysis.q_star - shift) / scale == approx(len(order))
    used = np.indices((2,) * len(order)).reshape(len(order), -1).T[1:] / np.sqrt(gains)
    assert analysis.equilibria_complete and same_points(
        points(analysis), used / used.sum(axis=1)[:, None], 1e-7
    )
    for equilibrium in analysis.equilibria:
        expected = {1: "stable", 2: "saddle", len(order): "unstable"}[np.count_nonzero(equilibrium.point)]
        assert equilibrium.stability == expected


@pytest.mark.parametrize("prove", [False, True])
@pytest.mark.parametrize(
    ("payoffs", "q_star", "maximizers"),
    [
        (["sqrt(x)", "sqrt(1 - x)"], 0.5**0.5, [[0.5, 0.5]]),
        (["-(x - 0.2)^2*(x - 0.7)^2"] * 2, 0, [[0.3, 0.7], [0.8, 0.2]]),
        (["-abs(x - 1/pi)"] * 2, 0, [[1 - 1 / np.pi, 1 / np.pi]]),
        (["-xlogx(x0) - xlogx(x1) - xlogx(x2)"] * 3, np.log(3), [[1 / 3] * 3]),
        (["min(1, 4 - 8x0)", "min(0.8, 3 - 9x1)", "0.2"], 97 / 150, [[3 / 8, 11 / 45, 137 / 360]]),
        (["x1^2", "x0^2", "-sqrt(1 - x0 - x1)"], 0.25, [[0.5, 0.5, 0]]),
    ],
)
def test_roots_kinks_faces_and_equal_peaks(payoffs, q_star, maximizers, prove):
    analysis = analyze(formulas(*payoffs), prove)
    assert analysis.q_star == approx(q_star, abs=1e-11) and same_points(analysis.maximizers, maximizers, 1e-8)
    assert analysis.certified == analysis.maximizers_complete == prove and not analysis.maximizers_continuum


@pytest.mark.parametrize(
    "payoff", [["min(1, 3x, 3 - 3x)"] * 2, ["-((x1 - 0.3)^2 + (x2 - 0.3)^2 - 0.04)^2"] * 3]
)
def test_a_continuum_is_reported_and_never_called_complete(payoff):
    analysis = analyze(formulas(*payoff))
    assert analysis.certified and analysis.maximizers_continuum and analysis.equilibria_continuum
    assert not analysis.maximizers_complete and not analysis.equilibria_complete
    assert analysis.greedy_never_optimal is False


def test_a_flat_top_is_no_continuum():
    analysis = analyze(formulas(*["1 - (x - 0.4)^6"] * 2))
    assert not analysis.maximizers_continuum and same_points(analysis.maximizers, [[0.6, 0.4]], 5e-3)


@pytest.mark.parametrize(
    ("lead", "expected"),
    [
        ("(x - 1/pi)^2", {1 / np.pi: "saddle", 1: "stable"}),
        ("(x - 1/pi)^2 - 1e-8", {1 / np.pi - 1e-4: "stable", 1 / np.pi + 1e-4: "unstable", 1: "stable"}),
        ("(x - 1/pi)^2 + 1e-8", {1: "stable"}),
        ("(0.3 - x)^3", {0.3: "stable"}),
        ("x^2", {0: "unstable", 1: "stable"}),
    ],
)
def test_payoffs_that_touch_or_barely_cross(lead, expected):
    found = {e.point[1]: e.stability for e in analyze(formulas("0", lead), prove=False).equilibria}
    assert sorted(found) == approx(sorted(expected), abs=1e-7)
    assert [found[share] for share in sorted(found)] == list(expected.values())


def test_the_verdict_waits_for_the_proof():
    typed = formulas("x^2", "3(1 - x)")
    assert (
        analyze(typed, prove=False).greedy_never_optimal is None and not analyze(typed, prove=False).settled
    )
    assert analyze(typed).greedy_never_optimal and analyze(typed).condition_3 and analyze(typed).settled


def test_when_the_work_runs_out_the_bracket_still_holds(monkeypatch):
    monkeypatch.setattr(proof, "WORK", 100_000)
    typed = formulas("sin(9x1) + x2", "cos(7x2)*x0 + 1", "sin(5x3 + x0)", "cos(11x0)*x1")
    analysis = analyze(typed)
    assert not (analysis.certified or analysis.maximizers_complete or analysis.equilibria_complete)
    assert analysis.q_star_upper > analysis.q_star >= build_game(typed.game).value(grid(4, 40)).max()


def test_many_crowded_arms_are_certified_by_concavity():
    slopes = np.arange(1, 41)
    analysis = analyze(formulas(*(f"-{slope}x{arm}^2" for arm, slope in enumerate(slopes))))
    shares = slopes**-0.5 / (slopes**-0.5).sum()
    assert analysis.certified and analysis.maximizers_complete and analysis.equilibria_complete
    assert same_points(analysis.maximizers, [shares]) and same_points(points(analysis), [shares])


def test_a_network_with_shared_links_is_certified_by_concavity():
    links = {f"{side}{k}": f"{k + 1} + {9 - k}x^4" for side in "ab" for k in range(3)}
    analysis = analyze(
        scenario("congestion", links=links, routes=[[f"a{i}", f"b{j}"] for i in range(3) for j in range(3)])
    )
    stage = analyze(formulas(*(f"-{k + 1} - {9 - k}x{k}^4" for k in range(3))))
    assert analysis.certified and analysis.q_star == approx(2 * stage.q_star)
    assert analysis.maximizers_continuum and analysis.equilibria_continuum
    assert analysis.equilibria[0].value == approx(2 * stage.equilibria[0].value)


def test_payoffs_that_jump_leave_the_theorem_undecided():
    analysis = analyze(scenario("potential", phi="-abs(x1 - 0.3)", size=2))
    assert analysis.hypotheses[0].holds is analysis.bound_applies is analysis.greedy_never_optimal is None
    assert analysis.q_star <= 0.3 <= analysis.q_star_upper
    assert analysis.equilibria == () and analysis.worst_equilibrium_cost is None


@pytest.mark.parametrize("arms", [2, 3, 5])
@pytest.mark.parametrize("rate", [10, 20])
def test_costs_that_soar_elsewhere_do_not_blur_the_equilibrium(arms, rate):
    offsets = np.arange(arms) / 50
    analysis = analyze(formulas(*(f"-exp({rate}(x{arm} - {offsets[arm]}))" for arm in range(arms))))
    assert same_points(points(analysis), [offsets + (1 - offsets.sum()) / arms])
    assert analysis.equilibria[0].stability == "stable" and analysis.equilibria_complete
    assert analysis.certified and len(analysis.maximizers) == 1 and analysis.greedy_never_optimal


def test_formulas_too_long_to_differentiate_are_searched_but_not_certified():
    payoffs = ["+".join(f"sin({arm}.{k}x{(arm + k) % 30})" for k in range(110)) for arm in range(30)]
    typed = formulas(*payoffs)
    analysis = analyze(typed)
    assert analysis.q_star == approx(build_game(typed.game).value(analysis.maximizers[0]))
    assert (
        analyze(typed, prove=False).q_star < analysis.q_star < analysis.q_star_upper
        and not analysis.certified
    )


@pytest.mark.parametrize("arms", [8, 40])
def test_many_separate_saturating_grounds_are_certified(arms):
    analysis = analyze(formulas(*(f"2/(1 + 6x{arm})" for arm in range(arms))))
    assert analysis.certified and analysis.q_star == approx(2 / (1 + 6 / arms))


@pytest.mark.parametrize(("arms", "shift"), [(2, 0), (2, 1), (3, 0), (3, 1), (4, 0), (4, 1), (12, 0)])
@pytest.mark.parametrize("seed", range(2))
def test_q_star_is_proved_for_payoffs_given_as_points(arms, shift, seed):
    random = np.random.default_rng(seed)
    places = np.sort(random.choice(np.arange(1, 20), 4, replace=False)) / 20
    places, values = np.r_[0, places, 1], random.uniform(0, 3, (arms, 6)).round(2)
    lists = [", ".join(f"({x}, {y})" for x, y in zip(places, row, strict=True)) for row in values]
    analysis = analyze(formulas(*(f"points(x{(k + shift) % arms}, {lists[k]})" for k in range(arms))))

    def q(mixes):
        return sum(
            mixes[:, k] * np.interp(mixes[:, (k + shift) % arms], places, values[k]) for k in range(arms)
        )

    mixes = (
        grid(arms, {2: 20_000, 3: 200, 4: 40}[arms])
        if arms < 5
        else random.multinomial(20, [1 / 12] * 12, 50_000) / 20
    )
    assert analysis.certified and q(analysis.maximizers) == approx(analysis.q_star, abs=1e-9)
    assert q(mixes).max() <= analysis.q_star_upper < analysis.q_star + 1e-5


@pytest.mark.parametrize(
    ("payoff", "plainly"),
    [
        ("1/(1 + exp(-1000(x - 0.8)))", lambda x: expit(1000 * (x - 0.8))),
        ("1/(1 + 10^(900(x - 0.2)))", lambda x: expit(-900 * np.log(10) * (x - 0.2))),
        ("x0*exp(2000x)/(exp(2000x0) + exp(2000x))", lambda x: (1 - x) * expit(2000 * (2 * x - 1))),
        ("x0*(exp(900x) - exp(-900x))/(exp(900x) + exp(-900x))", lambda x: (1 - x) * np.tanh(900 * x)),
        ("0.7 - log(1 + exp(2000(x - 0.5)))/999", lambda x: 0.7 - np.logaddexp(0, 2000 * (x - 0.5)) / 999),
    ],
)
def test_overflow_inside_a_moderate_formula_is_no_pole(payoff, plainly):
    typed, mixes = formulas("0.1", payoff), grid(2, 200_000)
    analysis = analyze(typed)
    assert np.abs(build_game(typed.game).payoffs(mixes)[:, 1] - plainly(mixes[:, 1])).max() <= 1e-12
    assert analysis.certified and analysis.bound_applies
    assert analysis.q_star == approx((0.1 * mixes[:, 0] + mixes[:, 1] * plainly(mixes[:, 1])).max(), abs=1e-6)


def test_overflow_in_a_potential_or_a_cost_does_not_spoil_the_payoffs():
    mixes, softplus = grid(2, 100), "log(1 + exp(2000({} - 0.5)))/2000"
    slopes = build_game(scenario("potential", phi=softplus.format("x1"), size=2).game).payoffs(mixes)
    assert slopes[:, 1] == approx(expit(2000 * (mixes[:, 1] - 0.5)), abs=1e-12)
    roads = scenario("congestion", links={"a": "1", "b": softplus.format("x")}, routes=[["a"], ["b"]])
    assert build_game(roads.game).payoffs([0, 1]) == approx([-1, -0.5])


def test_with_many_arms_a_top_on_an_edge_is_found():
    payoffs = [f"0.2 + x{arm}*x{(arm + 1) % 24}/9" for arm in range(23)]
    analysis = analyze(formulas(*payoffs, "5*exp(-90((x23 - 0.5)^2 + (x7 - 0.5)^2))"))
    assert analysis.q_star > 2.6 and analysis.maximizers[0, [7, 23]] == approx(0.5, abs=0.02)
