from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from core.analysis import analyze
from core.scenario import Scenario, catalogue
from core.theory.identity import identity
from core.theory.run import follow

LINEAR = catalogue.family("linear")
WEIGHTS = {
    "1": lambda n: 1,
    "n": lambda n: n,
    "max(n - 3, 0)": lambda n: max(n - 3, 0),
    "2^n": lambda n: 2**n,
}


def terms_of(scenario, index=0):
    run = follow(scenario, scenario.strategies[index])
    return run, identity(run, analyze(scenario))


def exact_terms(plays, weight, start_weight):
    """M, K and R in fractions, for f₀ = x² and f₁ = 3(1 − x), whose Φ is 3x − 3x²/2 − x³/3."""
    weights = [Fraction(weight(n)) for n in range(1, len(plays) + 1)]
    states, sums, count = [Fraction(1, 4)], [Fraction(start_weight)], Fraction(start_weight, 4)
    for arm, delta in zip(plays, weights, strict=True):
        count += delta * arm
        sums.append(sums[-1] + delta)
        states.append(count / sums[-1] if sums[-1] else states[0])
    m = k = r = 0
    for (x, y), delta, total in zip(pairwise(states), weights, sums[1:], strict=True):
        climb = 3 * (y - x) - 3 * (y**2 - x**2) / 2 - (y**3 - x**3) / 3
        m += delta * ((1 - x) * x**2 + x * 3 * (1 - x))
        k += total * climb
        r += total * (climb - (3 * (1 - x) - x**2) * (y - x))
    return [float(term / sum(weights)) for term in (m, k, r)]


def test_the_terms_for_twenty_greedy_steps_of_the_papers_example():
    _, terms = terms_of(LINEAR.replace(steps=20))
    found = [terms.average[-1], terms.mixes[-1], terms.kronecker[-1], terms.remainder[-1]]
    expected = [52282267 / 58198140, 0.7582637137578541, 0.021203664153188445, -0.11888207105760154]
    assert found == pytest.approx(expected, abs=1e-14)


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("start_weight", [0, 10, 10**6, 10**15])
def test_each_term_matches_exact_arithmetic(weights, start_weight):
    plays = np.random.default_rng(1).integers(2, size=40).tolist()
    scenario = LINEAR.replace(
        game={"kind": "formula", "payoffs": ["x^2", "3(1 - x)"]},
        memory={"kind": "weighted", "weights": weights},
        strategies=[{"kind": "sequence", "plays": plays}],
        start=[0.75, 0.25],
        start_weight=start_weight,
        steps=40,
    )
    _, terms = terms_of(scenario)
    found = [terms.mixes[-1], terms.kronecker[-1], terms.remainder[-1]]
    assert found == pytest.approx(exact_terms(plays, WEIGHTS[weights], start_weight), abs=1e-9)
    assert np.isnan(terms.kronecker).sum() == (3 if "max" in weights else 0)


@pytest.mark.parametrize("name", [name for name in catalogue.names() if "scissors" not in name])
def test_the_identity_holds_at_every_step_and_m_stays_below_q_star(name):
    scenario = catalogue.family(name).replace(steps=2000, memory={"kind": "full"})
    for index in range(len(scenario.strategies)):
        run, terms = terms_of(scenario, index)
        assert terms.mismatch < 1e-11 * run.game.scale
        assert terms.mixes.max() <= analyze(scenario).q_star + 1e-11 * run.game.scale
        assert abs(terms.remainder[-1]) < 0.02 * run.game.scale


def test_a_typed_potential_gives_k_through_its_own_differences():
    game = {"kind": "potential", "phi": "sin(3x1*x2) - x1^2", "base": "x2", "size": 3}
    run, terms = terms_of(Scenario.from_data({"game": game, "steps": 300}), index=1)
    _, x1, x2 = run.trace.shares.T
    expected = np.arange(1, 301) @ np.diff(np.sin(3 * x1 * x2) - x1**2) / 300
    assert terms.kronecker[-1] == pytest.approx(expected, abs=1e-12)
    assert terms.mismatch < 1e-12


@pytest.mark.parametrize(
    "scenario",
    [
        catalogue.family("rock-paper-scissors"),
        catalogue.family("harvard"),
        LINEAR.replace(memory={"kind": "discounted", "rate": 0.2}),
    ],
)
def test_without_a_potential_or_with_short_memory_only_m_is_split_off(scenario):
    run, terms = terms_of(scenario.replace(steps=50))
    assert (terms.kronecker, terms.remainder, terms.mismatch) == (None, None, None)
    assert terms.mixes[-1] == pytest.approx(run.game.value(run.trace.shares[:-1]).mean())


def test_huge_weights_and_payoffs_do_not_overflow():
    game = {"kind": "formula", "payoffs": ["1e90*x", "3e90*(1 - x)"]}
    _, terms = terms_of(LINEAR.replace(game=game, steps=20, memory={"kind": "weighted", "weights": "1e200"}))
    assert terms.kronecker[-1] == pytest.approx(0.021203664153188445e90)
