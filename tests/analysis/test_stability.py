"""Stability, against simulated best-reply dynamics."""

import numpy as np
import pytest

from core.analysis import analyze
from tests.analysis.cases import matrix


def farthest(table, point, random):
    """How far from `point` best-reply paths that start 0.001 away have got after a while."""
    paths = point + 1e-3 * (random.dirichlet(np.ones(len(point)), size=40) - point)
    for _ in range(3000):
        paths += 2e-5 * (np.eye(len(point))[(paths @ table.T).argmax(axis=1)] - paths)
    return np.abs(paths - point).max()


@pytest.mark.parametrize("seed", range(12))
def test_paths_return_to_stable_equilibria_and_leave_the_others(seed):
    random = np.random.default_rng(seed)
    table = random.normal(size=(3 + seed % 2,) * 2)
    decided = [e for e in analyze(matrix(table)).equilibria if e.stability != "undecided"]
    assert decided
    for equilibrium in decided:
        assert (farthest(table, equilibrium.point, random) < 2e-3) == (equilibrium.stability == "stable")


@pytest.mark.parametrize(
    ("wins", "losses", "expected"),
    [
        ((2, 2, 2), (1, 1, 1), "stable"),
        ((1, 1, 1), (1, 1, 1), "stable"),
        ((1, 1, 1), (2, 2, 2), "unstable"),
        ((9, 1, 1), (1, 2, 2), "stable"),
        ((3, 1, 1), (1, 2, 2), "unstable"),
    ],
)
def test_a_cycle_is_stable_if_wins_outweigh_losses(wins, losses, expected):
    table = np.roll(np.diag(wins), 1, axis=0) - np.roll(np.diag(losses), -1, axis=0)
    (equilibrium,) = analyze(matrix(table)).equilibria
    assert equilibrium.stability == expected


def test_a_point_of_a_continuum_is_not_called_stable():
    assert {e.stability for e in analyze(matrix(np.ones((3, 3)))).equilibria} == {"undecided"}
