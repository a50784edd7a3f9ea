"""Interval bounds must hold at every point of a box."""

import numpy as np
import pytest
from pytest import approx

from core.formula import Evaluator, gradient, parse
from core.formula.boxes import centres, halved, whole
from core.formula.interval import Bounds
from tests.analysis.cases import random_formula

NAMES = ("x0", "x1", "x2")


@pytest.mark.parametrize("seed", range(40))
def test_formulas_and_their_slopes_stay_within_their_bounds(seed):
    random = np.random.default_rng(seed)
    tree = parse(random_formula(random, 3), NAMES)
    roots = [tree, *gradient(tree, NAMES)]
    points = random.multinomial(1024, [1 / 3] * 3, size=300) / 1024
    points[:3], points[3:99] = np.eye(3), random.multinomial(1024, [0.3, 0.7, 0], size=96) / 1024
    reach = random.choice([0, 2**-20, 2**-6, 0.5], size=(2, 300, 1))
    low, high, _ = Bounds(roots, 3, {}).on(np.stack([points - reach[0], points + reach[1]]).clip(0, 1))
    values = Evaluator(roots).stacked(dict(zip(NAMES, points.T, strict=True)), (300,))
    assert not ((values < low) | (values > high)).any()
    assert (high - low)[(reach == 0).all(axis=0)[:, 0], 0].max() < 1e-6


@pytest.mark.parametrize(
    ("text", "ends", "is_regular"),
    [
        ("-3*x0", (-3, 0), True),
        ("x0*0", (0, 0), True),
        ("1/(1 + x0)", (0.5, 1), True),
        ("1/(x0 - 2)", (-1, -0.5), True),
        ("(1e200*x0)*1e-200", (0, 1), True),
        ("1/(1 + exp(1000*x0))", (0, 0.5), True),
        ("exp(-1/x0)", (0, np.exp(-1)), False),
        ("tanh(exp(1000*x0) - exp(1000*x1))", (-1, 1), False),
    ],
)
def test_constants_poles_and_overflow(text, ends, is_regular):
    low, high, regular = Bounds([parse(text, NAMES)], 3, {}).on(whole(3))
    assert (low[0, 0], high[0, 0]) == approx(ends) and regular[0] == is_regular


def test_bounds_know_that_the_shares_sum_to_one():
    low, high, regular = Bounds([parse("sqrt(1 - x0 - x1) + (x0 + x1 + x2)^2", NAMES)], 3, {}).on(whole(3))
    assert regular.all() and (low[0, 0], high[0, 0]) == approx((1, 2))


def test_halves_cover_the_simplex():
    boxes, points = whole(4), np.random.default_rng(0).dirichlet(np.full(4, 0.3), size=500)[:, None]
    for _ in range(9):
        boxes = halved(boxes)
    assert ((boxes[0] <= points) & (points <= boxes[1])).all(axis=2).any(axis=1).all()
    assert centres(boxes).sum(axis=1) == approx(1)
