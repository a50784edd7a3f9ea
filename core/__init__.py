"""Bandits whose payoffs depend on how often each arm has been played.

scenario = core.load("linear")
analysis = core.analyze(scenario)
result = core.simulate(scenario)
"""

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
lazy from core.notebook.environment import environment
lazy from core.scenario import Scenario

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
