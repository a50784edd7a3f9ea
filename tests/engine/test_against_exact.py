"""The engine against a plain loop over fractions, on generated games that are full of ties."""

import numpy as np
import pytest

from core.engine import trace_plays
from tests import exact
from tests.engine.cases import MEMORIES, formulas, matrix, scenario, simulate, trace

WEIGHTS = [{"kind": "weighted", "weights": weights} for weights in ("max(0, n - 3)", "1/n", "0.1")]
EDGES = [{"kind": "window", "size": 1}, {"kind": "window", "size": 50}, {"kind": "discounted", "rate": 1}]


def generated_game(random, form):
    if form in ("small matrix", "large matrix"):
        arms = random.integers(2, 5) if form == "small matrix" else random.integers(5, 8)
        return arms, matrix(random.integers(-3, 4, (arms, arms)) / 10 - 0.3 * np.eye(arms))
    arms = random.integers(2, 5) if form == "polynomial" else 7

    def term(power):
        return f"{random.integers(-3, 4) / 10}*x{random.integers(arms)}^{power}"

    powers = (1, 2, 3) if form == "polynomial" else (1,) * 9
    return arms, formulas(*(" + ".join([f"-x{arm}", *map(term, powers)]) for arm in range(arms)))


def generated(seed, form, memory, *strategies):
    random = np.random.default_rng(seed)
    arms, game = generated_game(random, form)
    mix, start = random.multinomial(10, np.full(arms, 1 / arms), size=2) / 10
    deterministic = [
        *("greedy", "marginal", {"kind": "greedy", "ties": "lowest"}, {"kind": "ucb", "c": 0.3}),
        {"kind": "tracking", "mix": mix},
        {"kind": "blocks", "order": [1, 0, 0], "ratio": 1.5},
        {"kind": "score", "scores": [f"min(f{arm}, 0.1) - abs(x{arm} - 1/n)" for arm in range(arms)]},
    ]
    weight = random.choice([0, 0, 2.5]) if memory["kind"] in ("full", "weighted") else 0
    settings = {"steps": 24, "replicas": 5, "start": start, "start_weight": weight, "memory": memory}
    return scenario(game, *(strategies or deterministic), **settings)


def assert_close(path, truth):
    assert path.plays.tolist() == truth.plays
    for name in ("rewards", "shares", "average"):
        np.testing.assert_allclose(
            getattr(path, name), np.array(getattr(truth, name), float), rtol=0, atol=3e-15
        )


@pytest.mark.parametrize("memory", MEMORIES)
@pytest.mark.parametrize("form", ["matrix", "formulas"])
def test_many_arms(form, memory):
    entries = np.random.default_rng(0).integers(-3, 4, (18, 18)) / 10 - np.eye(18)
    game = matrix(entries) if form == "matrix" else formulas(*(f"x{17 - i}^2 - x{i}" for i in range(18)))
    strategies = "greedy", "ucb", {"kind": "tracking", "mix": [1 / 18] * 18}, "blocks", "iid"
    case = scenario(game, *strategies, steps=24, memory=memory)
    for index, strategy in enumerate(case.strategies):
        path = trace(case, index)
        assert_close(path, exact.play(case, strategy, path.plays if strategy.kind == "iid" else None))


FORMS = ["small matrix", "large matrix", "polynomial", "long affine formulas"]
CASES = [(form, memory) for form in FORMS for memory in MEMORIES + WEIGHTS + EDGES]


@pytest.mark.parametrize("seed", range(len(CASES)))
def test_deterministic_strategies(seed):
    case = generated(seed, *CASES[seed])
    for index, strategy in enumerate(case.strategies):
        if strategy.kind != "marginal" or case.game.arm_count < 5 or seed % 5 == 0:  # the exact one is slow
            assert_close(trace(case, index), exact.play(case, strategy))


@pytest.mark.parametrize("seed", range(len(CASES)))
def test_random_strategies_are_scored_by_their_plays(seed):
    case = generated(seed, *CASES[seed], "logit")
    path = trace(case)
    truth = exact.play(case, given=path.plays)
    assert_close(path, truth)
    assert_close(trace_plays(case, path.plays), truth)
    in_a_pack = simulate(case)["logit"]
    np.testing.assert_array_equal(in_a_pack.shares.runs[0], path.shares[1:])
    np.testing.assert_array_equal(in_a_pack.average.runs[0], path.average)


def test_shares_are_correctly_rounded():
    path = trace(scenario(matrix(np.eye(3)), "iid", steps=200_000))
    counts = np.cumsum(np.eye(3)[path.plays], axis=0)
    np.testing.assert_array_equal(path.shares[1:], counts / np.arange(1, 200_001)[:, None])


@pytest.mark.parametrize("weights", ["sqrt(n)", "1.1^n", "1e-200/n"])
def test_a_vertex_is_exact(weights):
    memory = {"kind": "weighted", "weights": weights}
    assert (trace(scenario(matrix(np.eye(2)), steps=5000, memory=memory)).shares[1:] == [0, 1]).all()


@pytest.mark.parametrize("rate", [1e-5, 0.5])
def test_discounted_shares_stay_on_the_simplex(rate):
    memory = {"kind": "discounted", "rate": rate}
    shares = trace(scenario(matrix(np.eye(3)), "blocks", steps=300_000, memory=memory)).shares
    assert shares.min() >= 0 and np.abs(shares.sum(axis=1) - 1).max() < 1e-15
