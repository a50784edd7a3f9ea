import numpy as np
import pytest

from core.formula import Evaluator, gradient, is_affine, parse
from core.formula.tree import in_order

NAMES = ("x0", "x1", "x2")


def slopes(text, point, floor=0.0):
    trees = gradient(parse(text, NAMES), NAMES, floor)
    return Evaluator(trees).stacked(dict(zip(NAMES, point, strict=True)))


@pytest.mark.parametrize("floor", [0, 1e-200])
@pytest.mark.parametrize(
    "text",
    [
        "x0*x1/(1 + x2) - x0^3",
        "sqrt(x0)*exp(-x1) + log(1 + x2)",
        "sin(x0*x1) + cos(x2)*tan(x0) - tanh(3x1)",
        "x0^x1 + 2^x2 + xlogx(x0 + x2) + x1^0.5",
        "abs(x0 - x1) + min(x0, x2^2) - max(x1, 0.4, x2)",
        "(x0 - 2)^(1 + 2)",
    ],
)
def test_gradient_matches_central_differences(text, floor):
    formula = Evaluator([parse(text, NAMES)])
    for point in np.random.default_rng(2).uniform(0.05, 1, (10, 3)):
        up, down = (
            formula(dict(zip(NAMES, (point + h * np.eye(3)).T, strict=True)))[0] for h in (1e-6, -1e-6)
        )
        assert slopes(text, point, floor) == pytest.approx((up - down) / 2e-6, abs=1e-7)


@pytest.mark.parametrize("text", ["x0*sqrt(x0)", "x0*xlogx(x0)", "x0*x0^0.3", "x1*sqrt(x0)"])
def test_a_term_that_is_zero_drops_its_infinite_slope(text):
    assert slopes(text, (0, 0, 1)).tolist() == [0, 0, 0]


def test_a_floor_lets_two_infinite_slopes_be_compared():
    assert slopes("sqrt(2x0) - sqrt(x0)", (0, 0, 1), floor=1e-200)[0] > 1e50


def test_a_gradient_grows_in_proportion_to_its_formula():
    root = parse("*".join(f"sin({k}x0 + x1)" for k in range(1, 100)), NAMES)
    assert len(in_order(gradient(root, NAMES))) < 5 * len(in_order([root]))


@pytest.mark.parametrize(
    ("text", "affine"),
    [("a*x0/3 - exp(a)*(1 - x1)", True), ("x0^1", True), ("x0*x1", False), ("1/x0", False), ("x0^a", False)],
)
def test_affine_by_form(text, affine):
    assert is_affine([parse(text, NAMES, ("a",))], NAMES) is affine
