"""The functions that `core` offers at its top level."""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from core import analysis, engine
from core.errors import InputError, nearest, quoted
from core.game import build_game
from core.result import Result
from core.scenario import Scenario, catalogue, files, link

Source = Scenario | str | PathLike[str] | Mapping[str, Any]


def load(source: Source) -> Scenario:
    """The scenario in a TOML file, a catalogue name, a share link, or a dictionary with a file's keys."""
    if isinstance(source, Scenario):
        return _playable(source)
    if isinstance(source, Mapping):
        return _playable(Scenario.from_data(source))
    if isinstance(source, str) and link.is_fragment(fragment := source.partition("#")[2]):
        return _playable(link.from_fragment(fragment))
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


def _playable(scenario: Scenario) -> Scenario:
    build_game(scenario.game)
    return scenario


def analyze(scenario: Source, prove: bool = True) -> analysis.Analysis:
    """Q*, its maximisers, the equilibria and the theorem's hypotheses. Without `prove`, only a search."""
    return analysis.analyze(load(scenario), prove)


def simulate(scenario: Source) -> Result:
    """Play every strategy of the scenario, and measure each against Q*."""
    scenario = load(scenario)
    return engine.simulate(scenario, analysis.analyze(scenario))
