"""A scenario as a Gymnasium environment, so that any agent written in Python can play it."""

from typing import Any

import numpy as np

from core.api import Source, load
from core.engine import Stepper
from core.errors import InputError, quoted
from core.result import Floats

try:
    import gymnasium
except ImportError:
    raise ImportError("The environment needs Gymnasium. Run: pip install gymnasium") from None

NAME = "BanditCommons-v0"


class Environment(gymnasium.Env[Floats, np.int64]):
    """An action is an arm, the observation is x̄, and the reward is the payoff with the scenario's noise.

    An episode is truncated after the scenario's steps. The scenario's strategies and replicas play no part.
    """

    def __init__(self, scenario: Source = "linear", render_mode: None = None) -> None:
        self.scenario = load(scenario)
        arms = self.scenario.game.arm_count
        self.action_space = gymnasium.spaces.Discrete(arms)
        self.observation_space = gymnasium.spaces.Box(0, 1, (arms,), np.float64)
        self._stepper: Stepper | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self._stepper = Stepper(self.scenario, stream=self.np_random.bytes(16).hex())
        return self._stepper.shares.clip(0, 1), {"step": 0}

    def step(self, action: np.int64) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        stepper = self._stepper
        if stepper is None or stepper.step == self.scenario.steps:
            raise gymnasium.error.ResetNeeded("No episode is under way. Call reset() to start one.")
        if not self.action_space.contains(action):
            last = self.scenario.game.arm_count - 1
            raise InputError(
                "action", f"{quoted(action)} is not an arm. Give a whole number from 0 to {last}."
            )
        payoff, reward = stepper.play(int(action))
        facts = {"step": stepper.step, "payoff": payoff, "average": stepper.average}
        return stepper.shares.clip(0, 1), reward, False, stepper.step == self.scenario.steps, facts


gymnasium.register(NAME, entry_point=f"{__name__}:Environment")
