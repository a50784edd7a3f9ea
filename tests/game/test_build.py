import numpy as np
import pytest

import core
from core.game import build_game

POINTS = np.random.default_rng(0).dirichlet(np.ones(3), 20)
X0, X1, X2 = POINTS.T


def game(**spec):
    return build_game(core.load({"game": spec}).game)


def test_a_matrix_row_is_what_that_arm_earns():
    built = game(
        kind="matrix", matrix=[[1, "2a", 3], [0, 0, 1], [0, 0, 0]], offset=[0, 5, "-a"], params={"a": 2}
    )
    assert built.payoffs(POINTS) == pytest.approx(np.c_[X0 + 4 * X1 + 3 * X2, X2 + 5, -2 + 0 * X0])


def test_a_potential_gives_the_payoff_differences():
    built = game(kind="potential", phi="x1^2*x2 + x0^2", base="x0", size=3)
    assert built.payoffs(POINTS) == pytest.approx(np.c_[X0, 2 * X1 * X2 - X0, X1**2 - X0])


def test_a_route_earns_minus_the_costs_of_its_links_at_their_loads():
    links = {"a": "x^2", "b": "1 + x", "c": 3}
    built = game(kind="congestion", links=links, routes=[["a"], ["a", "b"], ["b", "c"]], demand=2)
    a, b = (2 * (X0 + X1)) ** 2, 1 + 2 * (X1 + X2)
    assert built.payoffs(POINTS) == pytest.approx(-np.c_[a, a + b, b + 3])
    assert built.arms == ("a", "a → b", "b → c")


def test_a_continuum_is_played_on_the_midpoints_of_its_cells():
    built, s = game(kind="continuum", cells=3, value="s", kernel="s*t^2"), np.array([1, 3, 5]) / 6
    assert built.payoffs(POINTS) == pytest.approx(s + np.outer(POINTS @ s**2, s))


def test_marginals_are_the_slopes_of_q_along_the_simplex():
    built, step = game(kind="formula", payoffs=["sqrt(x1)", "x0*x2", "exp(x2)"]), np.array([1e-7, -1e-7, 0])
    slope = (built.value(POINTS + step) - built.value(POINTS - step)) / 2e-7
    assert built.marginals(POINTS) @ [1, -1, 0] == pytest.approx(slope, abs=1e-6)


def test_valid_games_give_no_nan_on_the_faces():
    built = game(kind="formula", payoffs=["sqrt(1 - x0 - x1)", "xlogx(x1) - sqrt(x2)", "x0^0.2"])
    x = np.linspace(0, 1, 101)
    faces = np.vstack([np.roll(np.c_[x, 1 - x, 0 * x], shift, axis=1) for shift in range(3)])
    assert np.isfinite(built.payoffs(faces)).all() and np.isfinite(built.marginals(faces)).all()
