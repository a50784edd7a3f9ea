"""A saved run resumes exactly, and forged state is refused or harmless."""

import zlib

import numpy as np
import pytest

from core.engine import Simulation, state_bytes
from core.engine.kernel import compiled
from core.errors import InputError
from tests.engine.cases import (
    BEACH,
    CURVED,
    MEMORIES,
    assert_identical,
    every_strategy,
    known,
    scenario,
    simulate,
)

HEADER = 12
CASE = scenario(BEACH, "logit", "ucb", steps=60, replicas=5, memory={"kind": "window", "size": 8})


def saved_after(case, steps):
    simulation = Simulation(case, known(case))
    for _ in range(steps):
        simulation.advance(0)
    return simulation.save()


def resume(data, case=CASE):
    return Simulation.resume(case, known(case), data)


@pytest.mark.parametrize("memory", MEMORIES)
@pytest.mark.parametrize(("game", "arms"), [(CURVED, 3), (BEACH, 9)])
def test_a_resumed_run_gives_the_same_bits(game, arms, memory):
    case = scenario(game, *every_strategy(arms), steps=3000, replicas=37, memory=memory)
    simulation = resume(saved_after(case, 0), case)
    for seconds in (0, 0, 0.002, 0, 0.004, 0, 9):
        simulation.advance(seconds)
        data = simulation.save()
        assert len(data) <= state_bytes(case)
        before, simulation = simulation.result(), resume(data, case)
        assert_identical(before, simulation.result())
    assert_identical(simulate(case), simulation.result())


def test_another_processor_can_resume(monkeypatch):
    data, expected = saved_after(CASE, 20), simulate(CASE)
    monkeypatch.setattr(compiled, "WIDE", 4)
    monkeypatch.setattr(compiled, "_files", lambda width: [])
    simulation = resume(data)
    simulation.advance()
    assert_identical(expected, simulation.result())


@pytest.mark.parametrize(
    "change", [{"seed": 2}, {"steps": 61}, {"game": BEACH | {"value": "s"}}, {"memory": {"kind": "full"}}]
)
def test_another_scenarios_state_is_refused(change):
    with pytest.raises(InputError, match="not of this scenario"):
        resume(saved_after(CASE, 20), CASE.replace(**change))


def test_damaged_state_is_refused():
    data = saved_after(CASE, 20)
    steps = [step.to_bytes(8, "little", signed=True) + data[8:] for step in (-1, 19, 61, 2**62)]
    bomb = data[:HEADER] + zlib.compress(bytes(50_000_000))
    for damaged in (b"", data[:HEADER], data[:-1], data + b"0", data[:HEADER] + b"text", bomb, *steps):
        with pytest.raises(InputError):
            resume(damaged)


def test_forged_numbers_are_refused_or_harmless():
    data, random, refused = saved_after(CASE, 20), np.random.default_rng(0), 0
    body = zlib.decompress(data[HEADER:])
    for _ in range(400):
        forged, place = bytearray(body), 8 * random.integers(300 if random.random() < 0.8 else len(body) // 8)
        forged[place : place + 8] = random.choice([np.nan, np.inf, -1, 1e308, -1e300, 300, 0.1]).tobytes()
        try:
            simulation = resume(data[:HEADER] + zlib.compress(forged))
            simulation.advance()
        except InputError:
            refused += 1
            continue
        for run in simulation.result().strategies:
            assert np.isfinite(run.final_shares).all() and not np.isinf(run.average.mean).any()
    assert refused > 200
