"""Scenarios at the edge of the theorem, one file each in `cases`. The first strategy makes the point."""

from functools import cache
from pathlib import Path

from core.scenario import Scenario
from core.scenario.files import from_toml


@cache
def edge_cases() -> dict[str, Scenario]:
    """The cases by name. The number that starts a file's name only sets the order."""
    paths = sorted((Path(__file__).parent / "cases").glob("*.toml"))
    return {path.stem.split("-", 1)[1]: from_toml(path.read_text(encoding="utf-8")) for path in paths}
