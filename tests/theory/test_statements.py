"""The paper's conclusions, observed on generated games."""

import re
from pathlib import Path

import numpy as np
import pytest

from core.analysis import analyze
from core.scenario import Scenario, catalogue
from core.theory.identity import identity
from core.theory.run import follow
from core.theory.tail import tail


def potential_game(seed, strategy):
    random = np.random.default_rng(seed)
    arms = 2 + seed % 3
    noise = random.uniform(-1, 1, size=(arms, arms))
    matrix = noise + noise.T + random.uniform(-1, 1, size=arms)
    memory = {"kind": "weighted", "weights": "sqrt(n)"} if seed % 2 else {"kind": "full"}
    game = {"kind": "matrix", "matrix": matrix.tolist()}
    return Scenario.from_data({"game": game, "memory": memory, "steps": 50_000, "strategies": [strategy]})


@pytest.mark.parametrize("seed", range(12))
def test_blocks_keep_falling_back_to_q_star_and_k_to_zero(seed):
    scenario = potential_game(seed, {"kind": "blocks", "ratio": 1.3 + seed / 20})
    run, analysis = follow(scenario, scenario.strategies[0]), analyze(scenario)
    assert analysis.bound_applies
    assert run.limits.low <= analysis.q_star
    assert tail(identity(run, analysis).kronecker).low <= 0


@pytest.mark.parametrize("seed", range(6))
def test_random_play_from_a_best_mix_earns_q_star(seed):
    scenario = potential_game(seed, {"kind": "iid"})
    average = follow(scenario, scenario.strategies[0]).trace.average[-1]
    assert average == pytest.approx(analyze(scenario).q_star, abs=0.02)


def test_with_a_window_of_one_greedy_earns_twice_q_star():
    scenario = catalogue.family("linear").replace(memory={"kind": "window", "size": 1})
    assert follow(scenario, scenario.strategies[0]).trace.average[-1] == pytest.approx(2, abs=1e-3)
    assert analyze(scenario).greedy_never_optimal is None


def test_the_tests_that_the_theory_page_names_exist():
    tests = Path(__file__).parents[1]
    named = re.findall(
        r"`([\w/]+\.py)::(\w+)`", (tests.parent / "docs/theory.md").read_text(encoding="utf-8")
    )
    assert len(named) > 15
    for file, name in named:
        assert f"def {name}(" in (tests / file).read_text(encoding="utf-8")
