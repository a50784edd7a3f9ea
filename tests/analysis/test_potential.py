"""The potential test, its witness, and changes in Φ."""

import numpy as np
import pytest
from pytest import approx

from core.analysis import analyze, potential_steps
from core.game import build_game
from tests.analysis.cases import formulas, matrix, scenario


@pytest.mark.parametrize(
    "typed",
    [
        formulas("sin(x)", "exp(x)"),
        formulas("sqrt(x0)", "exp(x1)", "1"),
        formulas("x1*exp(x0*x1)", "x0*exp(x0*x1)", "x2^3"),
        formulas("0", "2x1*x2", "(1 - x0 - x2)^2"),  # symmetric on the simplex, but not on the cube
        formulas("sin(x0*x2) + x0^2", "sin(x0*x2) + 1/(1 + x1)", "sin(x0*x2)"),
        formulas("-abs(x0 + x1 - 0.5)", "-abs(x0 + x1 - 0.5) - x1", "0"),
        formulas("0.3x1^2", "(0.1 + 0.2)*2x0*x1", "pi"),
        scenario("potential", phi="sin(x1*x2)", base="x1", size=3),
        scenario("congestion", links={"a": "x^2", "b": "exp(x)"}, routes=[["a"], ["b"], ["a", "b"]]),
        matrix(np.array([[1, 2, 3], [2, 0, 5], [3, 5, 7]]) / 7 + [0.1, 0.2, 0.7] + [[0.3], [0.6], [0.9]]),
    ],
)
def test_yes_is_proved_and_loops_do_cancel(typed):
    potential, game = analyze(typed).potential, build_game(typed.game)
    assert potential.exists is True and potential.latex.startswith(r"\Phi") and potential.witness is None
    corners = np.random.default_rng(0).dirichlet(np.ones(len(game.arms)), size=4)
    assert potential_steps(game, corners, np.roll(corners, 1, axis=0)).sum() == approx(0, abs=1e-12)


@pytest.mark.parametrize(
    "typed",
    [
        matrix([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]),
        matrix([[0, 1e-9, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]),
        formulas("x1^2", "x2^2", "x0^2"),
        formulas("x0*x1*x2", "0", "0"),  # zero along the edges
        formulas("abs(x1 - 0.3)", "sqrt(x2)", "0"),
        formulas("1e-6*x1^2 + 1", "1", "1"),
        formulas(*(f"x{(arm + 1) % 9}^2" for arm in range(9))),
        scenario("continuum", cells=12, kernel="sin(s - 2t)"),
    ],
)
def test_no_comes_with_a_loop_that_does_not_cancel(typed):
    analysis, game = analyze(typed), build_game(typed.game)
    assert analysis.has_potential is False and analysis.potential.latex is None
    corners, times = analysis.potential.witness.corners, (np.arange(20_000)[:, None, None] + 0.5) / 20_000
    sides = np.roll(corners, -1, axis=0) - corners
    circulation = (game.payoffs(corners + times * sides) * sides).sum(axis=(1, 2)).mean()
    assert corners.min() >= 0 and corners.sum(axis=1) == approx(1)
    assert 0 < analysis.potential.witness.circulation == approx(circulation, rel=1e-4)


@pytest.mark.parametrize(
    "payoffs",
    [
        ("x1*(sin(x2)^2 + cos(x2)^2)", "x0", "0"),  # true, but not by algebra
        ("exp(-1e12*((x1 - 0.31)^2 + (x2 - 0.27)^2))", "0", "0"),  # false, in a spot that no loop meets
        ("(((x0 + 2x1 + 3x2)^20/3^20 + x1)^20/2^20 + x2)^20",) * 2
        + ("(((x0 + 2x1 + 3x2)^20/3^20 + x1)^20/2^20 + x2)^20 + 1",),
    ],
)
def test_what_is_not_shown_is_undecided(payoffs):
    analysis = analyze(formulas(*payoffs))
    assert analysis.has_potential is analysis.bound_applies is analysis.greedy_never_optimal is None


@pytest.mark.parametrize(
    ("typed", "phi"),
    [
        (formulas("x1", "3(1 - x1)"), r"3\,x_{1} - 2\,x_{1}^{2}"),
        (matrix([[4, 0], [3, 3]]), r"-x_{1} + 2\,x_{1}^{2}"),
        (formulas("0", "2x1*x2", "x1^2"), r"x_{1}^{2}\,x_{2}"),
    ],
)
def test_polynomials_get_a_closed_form(typed, phi):
    assert analyze(typed).potential.latex == rf"\Phi = {phi}"


@pytest.mark.parametrize(
    ("typed", "phi"),
    [
        (formulas("x", "3(1 - x)"), lambda x: 3 * x - 2 * x**2),
        (formulas("0", "cos(40x)"), lambda x: np.sin(40 * x) / 40),
        (formulas("sqrt(x)", "0"), lambda x: -2 / 3 * x**1.5),
        (formulas("0", "abs(x - 0.3)"), lambda x: (x - 0.3) * np.abs(x - 0.3) / 2),
        (scenario("potential", phi="abs(x1 - 0.3)", size=2), lambda x: np.abs(x - 0.3)),
    ],
)
def test_changes_in_phi_are_right_to_near_rounding(typed, phi):
    shares = np.r_[
        0,
        1,
        0.299,
        np.random.default_rng(0).random(200),
        0.3 + (-1) ** np.arange(40_000) / np.arange(5, 40_005),
    ]
    mixes = np.column_stack([1 - shares, shares])
    steps = potential_steps(build_game(typed.game), mixes[:-1], mixes[1:])
    assert np.abs(steps - np.diff(phi(shares))).max() < 1e-12


@pytest.mark.parametrize("closed", range(4))
def test_a_closed_arm_does_not_hide_a_cycle_among_the_others(closed):
    entries, others = np.full((4, 4), -1e15), np.delete(np.arange(4), closed)
    entries[np.ix_(others, others)] = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]
    assert analyze(matrix(entries)).potential.witness.circulation == 3
