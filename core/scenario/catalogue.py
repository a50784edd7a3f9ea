"""The payoff families that ship with the package: one TOML file each, in `core/catalogue`."""

from functools import cache
from pathlib import Path

from core.errors import InputError, nearest, quoted
from core.scenario.files import from_toml
from core.scenario.model import Scenario


@cache
def _files() -> dict[str, Path]:
    # The number that starts a file's name only sets the order.
    paths = sorted((Path(__file__).parents[1] / "catalogue").glob("*.toml"))
    return {path.stem.split("-", 1)[1]: path for path in paths}


def names() -> list[str]:
    return list(_files())


@cache
def family(name: str) -> Scenario:
    """The scenario of that name. The name is looked up in a list, and never used as a path."""
    if name not in _files():
        raise InputError(
            "", f"The catalogue has no {quoted(name)}. The nearest is “{nearest(name, names())}”."
        )
    return from_toml(_files()[name].read_text(encoding="utf-8"))
