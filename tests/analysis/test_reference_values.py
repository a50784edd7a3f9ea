"""Games whose Q*, equilibria and potential are known in closed form."""

import json

import numpy as np
import pytest
from pytest import approx

from core.analysis import analyze
from core.scenario import catalogue
from tests.analysis.cases import formulas, matrix, points, same_points, scenario


@pytest.mark.parametrize(("a", "b"), [(1, 3), (0.3, 0.7), (5, 0.1), (2, 2)])
def test_the_papers_linear_example(a, b):
    analysis = analyze(formulas("a*x1", "b*(1 - x1)", a=a, b=b), prove=False)
    assert analysis.q_star == analysis.q_star_upper == approx((a + b) / 4)
    assert analysis.maximizers.tolist() == [[0.5, 0.5]]
    (equilibrium,) = analysis.equilibria
    assert (equilibrium.point[1], equilibrium.value) == approx((b / (a + b), a * b / (a + b)))
    assert equilibrium.stability == "stable"
    assert analysis.worst_equilibrium_cost == approx((a - b) ** 2 / (4 * (a + b)))
    assert analysis.greedy_never_optimal is analysis.condition_3 is (a != b)
    assert analysis.certified and analysis.settled and analysis.bound_applies and analysis.iid_converges


def test_the_json_of_the_linear_example():
    report = analyze(formulas("x1", "3(1 - x1)")).to_json()
    expected = {
        "q_star": 1.0,
        "q_star_upper": 1.0,
        "certified": True,
        "maximizers": [[0.5, 0.5]],
        "has_potential": True,
        "bound_applies": True,
        "greedy_never_optimal": True,
        "equilibria": [{"point": [0.25, 0.75], "value": 0.75, "stability": "stable"}],
    }
    assert {key: report[key] for key in expected} == expected


def test_the_harvard_game_gets_no_verdict_under_a_window():
    payoffs = ("1/3 + (2/3)*x1", "(2/3)*x1")
    analysis = analyze(formulas(*payoffs, memory={"kind": "window", "size": 10}))
    assert (analysis.q_star, analysis.equilibria[0].value) == approx((2 / 3, 1 / 3))
    assert analysis.maximizers.tolist() == [[0, 1]]
    assert analysis.bound_applies is False and analysis.greedy_never_optimal is None
    # With full memory condition 3 fails, as the maximiser is a vertex, but the sharper test still decides.
    full = analyze(formulas(*payoffs))
    assert full.condition_3 is False and full.greedy_never_optimal is True


@pytest.mark.parametrize(("cost", "q_star"), [("x", -0.75), ("x^4", -0.465007756)])
def test_pigou(cost, q_star):
    analysis = analyze(scenario("congestion", links={"a": "1", "b": cost}, routes=[["a"], ["b"]]))
    assert analysis.certified and analysis.q_star == approx(q_star, abs=1e-9)
    assert [(e.point.tolist(), e.value, e.stability) for e in analysis.equilibria] == [([0, 1], -1, "stable")]


def test_braess():
    links = {"a": "x", "b": "1", "c": "1", "d": "x", "free": "0"}
    analysis = analyze(
        scenario("congestion", links=links, routes=[["a", "b"], ["c", "d"], ["a", "free", "d"]])
    )
    assert (analysis.q_star, analysis.maximizers.tolist()) == (-1.5, [[0.5, 0.5, 0]])
    assert [(e.point.tolist(), e.value, e.stability) for e in analysis.equilibria] == [
        ([0, 0, 1], -2, "stable")
    ]
    assert analysis.greedy_never_optimal and not analysis.equilibria_continuum


def test_three_links():
    analysis = analyze(formulas("-1 - 8x0", "-2 - 4x1", "-4"))
    assert (analysis.q_star, analysis.maximizers.tolist()) == (-3.46875, [[3 / 16, 1 / 4, 9 / 16]])
    assert [(e.point.tolist(), e.value) for e in analysis.equilibria] == [([3 / 8, 1 / 2, 1 / 8], -4)]


def test_hawk_dove():
    analysis = analyze(matrix([[-1, 5], [0, 2.5]]))
    assert (analysis.q_star, *(e.value for e in analysis.equilibria)) == approx((2.5, 5 / 7))


def test_stag_hunt():
    analysis = analyze(matrix([[4, 0], [3, 3]]))
    assert analysis.q_star == 4 and analysis.greedy_never_optimal is False
    assert {e.point[0]: e.stability for e in analysis.equilibria} == {
        0: "stable",
        0.75: "unstable",
        1: "stable",
    }


def test_coordination():
    analysis = analyze(matrix(np.diag([1, 2, 3])))
    assert analysis.q_star == 3 and analysis.worst_equilibrium_cost == approx(3 - 6 / 11)
    kinds = sorted((np.count_nonzero(e.point), e.stability) for e in analysis.equilibria)
    assert kinds == [(1, "stable")] * 3 + [(2, "saddle")] * 3 + [(3, "unstable")]


def test_rock_paper_scissors():
    analysis = analyze(matrix([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]))
    assert analysis.q_star == 0 and analysis.maximizers_continuum
    assert analysis.maximizers[0].tolist() == [1 / 3] * 3
    assert analysis.has_potential is analysis.bound_applies is False
    assert analysis.greedy_never_optimal is analysis.condition_3 is None
    assert same_points(points(analysis), [[1 / 3] * 3])


def test_the_five_cycle():
    step = np.roll(np.eye(5), 1, axis=0)
    analysis = analyze(matrix(step + step.T))
    assert analysis.certified and analysis.q_star == approx(0.5) and analysis.maximizers_continuum


@pytest.mark.parametrize(("cells", "q_star"), [(16, 0.08203125), (64, 0.08325195), (256, 0.08332825)])
def test_the_beach(cells, q_star):
    beach = scenario("continuum", cells=cells, value="-4(s - 1/2)^2", kernel="abs(s - t)")
    analysis, off_centre = analyze(beach, prove=False), np.abs(np.array(beach.game.midpoints) - 0.5)
    assert analysis.certified and analysis.q_star == approx(q_star, abs=5e-9)
    assert analysis.coarse_q_star == approx(1 / 12 - 1 / (3 * (cells // 2) ** 2))
    assert analysis.maximizers == approx((off_centre[None] < 1 / 4) * 2 / cells, abs=1e-9)
    assert points(analysis) == approx((off_centre[None] < 1 / 8) * 4 / cells, abs=1e-9)
    assert analysis.equilibria[0].value == approx(1 / 16, abs=2 / cells**2)
    assert analysis.has_potential and analysis.greedy_never_optimal and analysis.settled


@pytest.mark.parametrize(("c", "cells"), [(2, 48), (1.1, 64), (6, 256), (3, 8)])
def test_the_circle(c, cells):
    analysis = analyze(
        scenario("continuum", space="circle", cells=cells, value="cos(s)", kernel=f"-{c}cos(s - t)")
    )
    assert analysis.certified and analysis.q_star == approx(1 / (4 * c))
    assert max(abs(equilibrium.value) for equilibrium in analysis.equilibria) < 1e-10
    assert analysis.maximizers_continuum and analysis.equilibria_continuum and analysis.greedy_never_optimal


@pytest.mark.parametrize("name", catalogue.names())
def test_every_family_is_decided_and_the_proof_keeps_the_search(name):
    quick, proved = analyze(catalogue.family(name), prove=False), analyze(catalogue.family(name))
    assert proved.certified and proved.maximizers_complete and proved.equilibria_complete
    assert proved.bound_applies is not None
    assert (proved.q_star, proved.maximizers[0].tolist()) == (quick.q_star, quick.maximizers[0].tolist())
    assert same_points(points(quick), points(proved))
    assert json.loads(json.dumps(proved.to_json(), allow_nan=False))["q_star"] == proved.q_star
