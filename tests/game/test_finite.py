"""A payoff must be finite on the whole closed simplex, also between the samples."""

import math
import re

import pytest

from core.errors import InputError
from core.game import build_game
from core.game.finite import proved_continuous
from tests.analysis.cases import formulas, scenario


def with_last_payoff(payoff, arms):
    return build_game(formulas(*["0"] * (arms - 1), payoff, p=2.5).game)


@pytest.mark.parametrize("arms", [2, 3, 12])
@pytest.mark.parametrize(
    ("payoff", "place"),
    [
        ("log(1 - x1)", 1),
        ("1/(x1 - 1/pi)", 1 / math.pi),
        ("1/(x1 - 0.3001)^2", 0.3001),
        ("(x1 - 1/pi)^(-2)", 1 / math.pi),
        ("1/(x1^2 - 0.6002x1 + 0.3001^2)", 0.3001),
        ("log(abs(x1 - 1/pi))", 1 / math.pi),
        ("tan(3x1)", math.pi / 6),
        ("sqrt((x1 - 0.3021)^2 - 1e-8)", 0.3021),
        ("((x1 - 0.3021)^2 - 1e-8)^p", 0.3021),
        ("1e-30/(x1^2 - 0.5)", 0.5**0.5),
        ("exp(900exp(-1e9*(x1 - 1/pi)^2))", 1 / math.pi),
    ],
)
def test_a_fault_is_refused_with_its_place(payoff, place, arms):
    with pytest.raises(InputError) as refusal:
        with_last_payoff(payoff, arms)
    assert refusal.value.field == f"game.payoffs.{arms - 1}"
    assert float(re.search(r"x1 = (\d+\.?\d*)", refusal.value.cause)[1]) == pytest.approx(place, abs=2e-4)


@pytest.mark.parametrize(
    ("payoff", "arms"),
    [
        ("1/((x1 - 1/pi)^2 + (x2 - 1/e)^2)", 3),
        ("log(abs(x0*x1 - 0.1001))", 3),
        ("1/((x1 - 1/pi)^2 + (x2 - 1/e)^2 + (x3 - 0.1)^2)", 4),
        ("1/(" + " + ".join(f"x{arm}^2" for arm in range(30)) + " - 1/pi)^2", 40),
    ],
)
def test_a_pole_among_several_shares_is_refused(payoff, arms):
    with pytest.raises(InputError, match="not finite"):
        with_last_payoff(payoff, arms)


@pytest.mark.parametrize("arms", [2, 3, 12])
@pytest.mark.parametrize(
    "payoff",
    [
        *("sqrt(1 - x0 - x1)", "xlogx(x0)", "x1^p", "sqrt(x1 - x1^2)", "sqrt(1 - x1^2)", "tan(1.5x1)"),
        *(
            "1/(x1^2 - x1 + 0.26)",
            "1/(1.001 - x0 - x1)",
            "log(x1 + 1e-20)",
            "abs(x0 - x1)^0.5",
            "(x1 - 2)^(2p)",
        ),
    ],
)
def test_valid_payoffs_are_proved_continuous(payoff, arms):
    assert proved_continuous(with_last_payoff(payoff, arms))


@pytest.mark.parametrize("payoff", ["tanh(1/(x1 - 1/pi))", "x0^x1", "exp(-1/x1)", "x1/(x1 + 1e-300)"])
def test_finite_payoffs_that_may_jump_pass_without_a_proof(payoff):
    assert not proved_continuous(with_last_payoff(payoff, 3))


def test_the_slopes_of_a_potential_are_checked_too():
    assert build_game(scenario("potential", phi="x1*sqrt(x1)", size=2).game).scale == pytest.approx(1.5)
    with pytest.raises(InputError, match=r"game\.phi: .* x1 = 0\.3183"):
        build_game(scenario("potential", phi="sqrt(abs(x1 - 1/pi))", size=2).game)
