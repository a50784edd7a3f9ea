"""The functions that `core` offers at its top level."""

import re
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any
lazy from concurrent.futures import Executor

import numpy as np
from numpy.typing import ArrayLike

from core.errors import InputError, nearest, quoted
from core.game import build_game
from core.result import Floats, Result, Trace
from core.scenario import Scenario, catalogue, files, link, paths
from core.scenario.strategies import Strategy
lazy from core import analysis, choices, engine, flow, sweeps

Source = Scenario | str | PathLike[str] | Mapping[str, Any]

_MIX_SLACK = 1e-6  # by which shares may miss the simplex, as single-precision ones do


def load(source: Source) -> Scenario:
    """The scenario in a TOML file, a catalogue name, a share link, or a dictionary with a file's keys."""
    if isinstance(source, Scenario):
        return _playable(source)
    if isinstance(source, Mapping):
        return _playable(Scenario.from_data(source))
    if isinstance(source, str) and link.is_fragment(fragment := source.partition("#")[2]):
        return _playable(link.from_fragment(fragment))
    if not isinstance(source, str | PathLike):
        wanted = "Give a family's name, a TOML file, a share link or a dictionary."
        raise InputError("scenario", f"{quoted(source)} is not a scenario. {wanted}")
    path = Path(source)
    if isinstance(source, str) and re.fullmatch(r"[\w-]{1,80}", source) and not path.is_file():
        if source not in catalogue.names():
            advice = f"The nearest name in the catalogue is “{nearest(source, catalogue.names())}”."
            raise InputError("", f"There is no file or family {quoted(source)}. {advice}")
        return catalogue.family(source)
    return loads(files.decode(files.read_bytes(path)))


def loads(text: str) -> Scenario:
    """The scenario in a string of TOML."""
    return _playable(files.from_toml(text))


def to_toml(scenario: Source) -> str:
    """The text of the scenario's file."""
    return files.to_toml(scenario if isinstance(scenario, Scenario) else load(scenario))


def with_numbers(scenario: Source, values: Mapping[str, float]) -> Scenario:
    """A copy with other numbers, named as in a sweep: `{"a": 2, "strategies.logit.beta": 3}`."""
    if not isinstance(values, Mapping) or not all(isinstance(path, str) for path in values):
        raise InputError("values", f'{quoted(values)} is not a dictionary of numbers, such as {{"a": 2}}.')
    return paths.with_numbers(scenario if isinstance(scenario, Scenario) else load(scenario), values)


def _playable(scenario: Scenario) -> Scenario:
    build_game(scenario.game)
    return scenario


def analyze(scenario: Source, prove: bool = True) -> analysis.Analysis:
    """Q*, its maximisers, the equilibria and the theorem's hypotheses. Without `prove`, only a search."""
    return analysis.analyze(load(scenario), prove)


def simulate(scenario: Source, record: Sequence[int] | None = None) -> Result:
    """Play every strategy, and measure each against Q*. `record` chooses the steps that the curves keep."""
    scenario = load(scenario)
    return engine.simulate(scenario, analyze(scenario), record=record)


def trace(
    scenario: Source, strategy: str | int | Strategy | None = None, replica: int = 0, steps: int | None = None
) -> Trace:
    """Every step of one run, exactly as `simulate` plays it. `strategy` is an id; by default the first."""
    return engine.trace(load(scenario), strategy, steps=steps, replica=replica)


def dynamics(scenario: Source) -> flow.Dynamics:
    """Where each strategy's play can come to rest, and how fast its runs close in, without simulating."""
    scenario = load(scenario)
    return flow.dynamics(scenario, analyze(scenario))


def sweep(
    scenario: Source,
    axes: sweeps.Axes,
    executor: Executor | str | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> sweeps.SweepResult:
    """Run the scenario at every point of one or two axes.

    `axes` is text such as `["a=0.1:5:50", "strategies.logit.beta=0.1:100:31:log"]`, or a dictionary such as
    `{"a": [1, 2, 5]}`. The work goes to this machine's threads, or to `executor`, which may be the address of
    a Dask scheduler. The numbers are the same. `progress(points done, points)` is called after each piece.
    """
    return sweeps.run(sweeps.Sweep(load(scenario), axes), executor, progress)


def replay(scenario: Source, files: Any, *how: Any, **named: Any) -> choices.Replay:
    """Score people's recorded choices in the scenario's game. See `core.choices.replay` for the rest."""
    return choices.replay(load(scenario), files, *how, **named)


def payoffs(scenario: Source, mixes: ArrayLike) -> Floats:
    """f: what each arm pays at each of `mixes`. Both have shape (..., arms)."""
    game = build_game(load(scenario).game)
    return game.payoffs(_read_mixes(mixes, len(game.arms)))


def value(scenario: Source, mixes: ArrayLike) -> Floats:
    """q: the value of each of `mixes` (..., arms), with shape (...)."""
    game = build_game(load(scenario).game)
    return game.value(_read_mixes(mixes, len(game.arms)))


def potential(scenario: Source, mixes: ArrayLike) -> Floats:
    """Φ at each of `mixes` (..., arms), with shape (...). It is 0 where arm 0 alone is played."""
    game = build_game(load(scenario).game)
    points, found = _read_mixes(mixes, len(game.arms)), analysis.potential_of(game, prove=True)
    if found.exists is False:
        raise InputError("game", f"This game has no potential. {found.reason}")
    return analysis.potential_values(game, points)


def _read_mixes(given: ArrayLike, arms: int) -> Floats:
    try:
        mixes = np.asarray(given, dtype=np.float64)
    except TypeError, ValueError:
        raise InputError("mixes", f"{quoted(given)} is not an array of numbers.") from None
    if mixes.shape[-1:] != (arms,):
        wanted = f"The game has {arms} arms, so the last axis must hold {arms} shares."
        raise InputError("mixes", f"{wanted} This array has the shape {mixes.shape}.")
    # NumPy reduces slowly along a short axis, so that is left until a bad mix has to be named.
    sums_to_one, lowest = np.abs(np.einsum("...i->...", mixes) - 1) <= _MIX_SLACK, mixes.min(initial=0)
    if not (sums_to_one.all() and lowest >= -_MIX_SLACK):
        is_mix = sums_to_one & (mixes.min(axis=-1) >= -_MIX_SLACK)
        first = quoted(mixes[~is_mix][0].tolist(), 80)
        raise InputError("mixes", f"{first} is not a mix. Its shares must be at least 0, and sum to 1.")
    return mixes.clip(0, 1)
