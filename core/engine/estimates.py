"""What a scenario would take, known before it is analysed or run."""

import numpy as np

from core.engine.cost import record_cost, setup_cost, step_cost
from core.engine.player import Player
from core.engine.recording import Curves, checkpoints
from core.scenario import Scenario


def _players(scenario: Scenario) -> list[Player]:
    return Player.all_of(scenario, lambda: np.array(scenario.start_mix))  # every mix costs the same


def work(scenario: Scenario) -> float:
    """The cost of `simulate`, in roughly nanoseconds on one core. It is the same on every machine."""
    records = len(checkpoints(scenario.steps, scenario.game.arm_count))
    sizes = [(player.course.program, player.replicas) for player in _players(scenario)]
    return sum(
        setup_cost(*size) + scenario.steps * step_cost(*size) + records * record_cost(*size) for size in sizes
    )


def state_bytes(scenario: Scenario) -> int:
    """An upper bound on the size of `Simulation.save()`."""
    arms, size = scenario.game.arm_count, 0
    for player in _players(scenario):
        program, replicas = player.course.program, player.replicas
        size += replicas * (8 * len(program.state_rows) + min(program.layout.window, scenario.steps))
        size += 8 * Curves.count(replicas, arms) * len(checkpoints(scenario.steps, arms)) * (arms + 1)
    return size + size // 1000 + 64  # the header, and zlib's worst case
