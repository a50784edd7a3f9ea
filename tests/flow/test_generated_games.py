"""Predictions for seeded games, against many runs and against topology."""

import numpy as np
import pytest

import core
from core import engine, flow

REPLICAS, STEPS = 10_000, 4_000


def congested_game(random, arms):
    """Crowding keeps the pull strong, and the other terms leave no potential."""
    matrix = random.uniform(-0.6, 0.6, (arms, arms)) - 2 * np.eye(arms)
    linear = [" + ".join(f"({entry:.2f})*x{j}" for j, entry in enumerate(row)) for row in matrix]
    return {"kind": "formula", "payoffs": [f"{text} - x{i}^2" for i, text in enumerate(linear)]}


@pytest.mark.parametrize("seed", range(6))
def test_the_predicted_variances_match_ten_thousand_runs(seed):
    random = np.random.default_rng(seed)
    arms = 2 + seed % 3
    strategies = [
        {"kind": "logit", "beta": random.uniform(0.5, 4)},
        {"kind": "iid", "mix": random.dirichlet([4] * arms).tolist()},
    ]
    more = {"steps": STEPS, "replicas": REPLICAS, "seed": seed, "start_weight": 1}
    scenario = core.load({"game": congested_game(random, arms), "strategies": strategies, **more})
    analysis = core.analyze(scenario, prove=False)
    result = engine.simulate(scenario, analysis, record=[STEPS])
    for predicted in flow.dynamics(scenario, analysis).strategies:
        (rest,), run = predicted.rest_points, result[predicted.id]
        variances = rest.covariance.diagonal()
        error = np.sqrt((np.outer(variances, variances) + rest.covariance**2) / REPLICAS)
        assert (np.abs(STEPS * np.cov(run.final_shares.T) - rest.covariance) < 4 * error).all()
        # The limit leaves out terms of order 1/n, which show where the arms pay nearly the same.
        assert STEPS * run.final_average.var() == pytest.approx(
            rest.average_variance, rel=4 * np.sqrt(2 / REPLICAS), abs=0.5 / STEPS
        )


@pytest.mark.parametrize("seed", range(30))
def test_logits_rest_points_are_fixed_and_none_is_missing_by_their_indices(seed):
    """The flow points into the simplex, so the indices of its rest points sum to 1 (Poincaré–Hopf)."""
    random = np.random.default_rng(seed)
    arms, beta = 3 + seed % 2, 10 ** random.uniform(0, 2.5)
    matrix = random.normal(size=(arms, arms)) + random.uniform(0, 2) * np.eye(arms)
    game = {"kind": "matrix", "matrix": matrix.tolist()}
    scenario = core.load({"game": game, "strategies": [{"kind": "logit", "beta": beta}]})
    indices = 0
    for point, stability in flow.rest_points(scenario, scenario.strategies[0]):
        odds = np.exp(beta * (matrix @ point - (matrix @ point).max()))
        assert point == pytest.approx(odds / odds.sum(), abs=1e-7)
        rates = np.linalg.eigvals(np.eye(arms) - beta * (np.diag(point) - np.outer(point, point)) @ matrix)
        assert (stability == "stable") == (rates.real.min() > 0)
        indices += np.sign(rates.prod().real)
    assert indices == 1
