"""A scenario as a Gymnasium environment."""

import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import core

LINEAR = core.load("linear").replace(steps=60)
NOISY = LINEAR.replace(noise={"kind": "gaussian", "sd": 0.5})
MEMORIES = [
    {"kind": "full"},
    {"kind": "weighted", "weights": "n"},
    {"kind": "window", "size": 5},
    {"kind": "discounted", "rate": 0.3},
]


def episode(environment, plays, seed=0):
    environment.reset(seed=seed)
    return [environment.step(arm) for arm in plays]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scenario", [NOISY, "harvard", "beach"])
def test_it_passes_gymnasiums_own_checker(scenario):
    check_env(gymnasium.make("core.notebook.environment:BanditCommons-v0", scenario=scenario).unwrapped)


@pytest.mark.parametrize("memory", MEMORIES)
@pytest.mark.parametrize("family", ["linear", "fishery"])
def test_it_pays_what_the_engine_does(family, memory):
    scenario = core.load(family).replace(
        steps=60, start_weight=0, memory=memory, strategies=[{"kind": "logit"}]
    )
    path = core.trace(scenario)
    shares, rewards, terminated, truncated, facts = zip(
        *episode(core.environment(scenario), path.plays), strict=True
    )
    np.testing.assert_allclose(rewards, path.payoffs, rtol=1e-13)
    np.testing.assert_allclose(shares, path.shares[1:], rtol=1e-13)
    assert facts[-1]["average"] == pytest.approx(path.average[-1], rel=1e-13)
    assert not any(terminated) and list(truncated) == [False] * 59 + [True]


def test_the_papers_first_steps():
    """Arm 1 pays 3·(1 − ½) at the start, then arm 0 pays 1·1, then arm 1 pays 3·(1 − ½)."""
    assert [step[1] for step in episode(core.environment("linear"), [1, 0, 1])] == [1.5, 1, 1.5]


def test_the_seed_fixes_the_noise():
    environment = core.environment(NOISY.replace(steps=500))
    first, again, other = (
        np.array(
            [reward - facts["payoff"] for _, reward, _, _, facts in episode(environment, [0, 1] * 250, seed)]
        )
        for seed in (1, 1, 2)
    )
    assert (first == again).all() and abs(np.corrcoef(first, other)[0, 1]) < 0.15
    assert first.std() == pytest.approx(0.5, abs=0.05)


def test_a_bad_action_and_a_step_past_the_end_are_refused():
    environment = core.environment(LINEAR.replace(steps=1))
    environment.reset()
    for action in (2, -1, 0.5, "a", None):
        with pytest.raises(core.InputError, match="from 0 to 1"):
            environment.step(action)
    environment.step(0)
    with pytest.raises(gymnasium.error.ResetNeeded):
        environment.step(0)


def test_without_gymnasium_only_the_environment_is_missing():
    script = (
        "import sys; sys.modules['gymnasium'] = None; import core; help(core); core.environment('linear')"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "simulate(scenario" in done.stdout and "environment(scenario" in done.stdout
    assert done.stderr.endswith("Run: pip install gymnasium\n")
