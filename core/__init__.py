"""Bandits whose payoffs depend on how often each arm has been played.

scenario = core.load("linear")
analysis = core.analyze(scenario)
result = core.simulate(scenario)
"""

from typing import TYPE_CHECKING

# Each name is imported on first use, so that a command pays only for what it needs.
lazy from core.api import (
    analyze,
    dynamics,
    load,
    loads,
    payoffs,
    potential,
    replay,
    simulate,
    sweep,
    to_toml,
    trace,
    value,
    with_numbers,
)
lazy from core.errors import InputError
lazy from core.scenario import Scenario

if TYPE_CHECKING:
    from core.api import Source
    from core.notebook.environment import Environment

__all__ = [
    "InputError",
    "Scenario",
    "analyze",
    "dynamics",
    "environment",
    "load",
    "loads",
    "payoffs",
    "potential",
    "replay",
    "simulate",
    "sweep",
    "to_toml",
    "trace",
    "value",
    "with_numbers",
]


def environment(scenario: Source) -> Environment:
    """The scenario as a Gymnasium environment, in which any agent can play."""
    # Not a lazy name, which help(core) would look up, and fail on without Gymnasium.
    from core.notebook.environment import Environment

    return Environment(scenario)
