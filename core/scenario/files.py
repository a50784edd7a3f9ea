"""Scenarios as TOML."""

import re
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from core import limits
from core.errors import InputError
from core.scenario import stored
from core.scenario.model import Scenario

# The TOML reader needs memory in the square of a dotted key's length. A scenario's have four parts at most.
_LONG_KEY = re.compile(
    r"""^[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){9}""", re.M
)
_LARGEST_WHOLE = 10**15 - 1  # a larger number is shorter with an exponent
_MOST_PARTS, _MOST_DOTS = 10_000, 200_000  # the reader needs up to a kilobyte for each


def read_bytes(path: Path) -> bytes:
    """A file's content, refused if it is past the limit."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(str(path), f"Cannot read this file: {error.strerror}.") from None
    if len(content) > limits.FILE_BYTES:
        raise InputError(str(path), f"A file can be at most {limits.FILE_BYTES // 2**20} MB.")
    return content


def decode(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("", "This file is not UTF-8 text. Save it again with the encoding UTF-8.") from None


def from_toml(text: str) -> Scenario:
    return Scenario.from_data(data_in(text))


def data_in(text: str) -> dict[str, Any]:
    """What a file holds, before it is checked as a scenario."""
    if sum(map(text.count, "[{=")) > _MOST_PARTS or text.count(".") > _MOST_DOTS:
        most = f"{_MOST_PARTS:,} of the signs [ {{ = and {_MOST_DOTS:,} points"
        raise InputError("", f"This file has too many parts to be a scenario. The most is {most}.")
    too_deep = InputError("", "This file is nested too deeply to be a scenario.")
    if _LONG_KEY.search(text):
        raise too_deep
    try:
        data = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"line {error.lineno}", f"This is not valid TOML. {_fault(text, error)}") from None
    except ValueError:
        raise InputError("", "This file holds a number with too many digits.") from None
    _refuse_misplaced(data, text)
    return stored.from_file(data)


def _fault(text: str, error: tomllib.TOMLDecodeError) -> str:
    character = text[error.pos : error.pos + 1]
    if character == "\r":
        return "Its lines end as on an old Mac. Save it again with Unix or Windows line ends."
    if character and character not in "\t\n" and not character.isprintable():
        return f"It holds an invisible character, U+{ord(character):04X}, at column {error.colno}. Delete it."
    line = " ".join(text.split("\n")[error.lineno - 1][:200].split())[:60]
    advice = ' Use straight quotes: ".' if character and character in "“”„‘’" else ""
    return f"{error.msg} in: {line}{advice}"


def _refuse_misplaced(data: dict[str, Any], text: str) -> None:
    """A line such as `steps = 100` at the end of a file belongs, for TOML, to the last table."""
    if isinstance(data.get("strategies"), dict):
        raise InputError("strategies", "Head each strategy with [[strategies]], in double brackets.")
    game, strategies = data.get("game"), data.get("strategies")
    params = game.get("params") if isinstance(game, dict) else None
    tables = [
        game,
        data.get("memory"),
        data.get("noise"),
        *(strategies[: limits.STRATEGIES] if isinstance(strategies, list) else ()),
    ]
    for key in ("title", "steps", "replicas", "seed", "start", "start_weight"):
        is_bare_param = isinstance(params, dict) and not isinstance(params.get(key, {}), dict)
        is_unused_param = is_bare_param and len(re.findall(rf"(?<![A-Za-z_]){key}\b", text)) == 1
        if is_unused_param or any(isinstance(table, dict) and key in table for table in tables):
            raise InputError(
                key, "This stands under a [table]. Move it to the top of the file, above them all."
            )


def to_toml(scenario: Scenario) -> str:
    return tomli_w.dumps(tidy_data(scenario))


def tidy_data(scenario: Scenario) -> dict[str, Any]:
    """The scenario as plain data, without its empty texts and with 1 for 1.0."""
    return _tidy(scenario.to_data())


def _tidy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tidy(item) for key, item in value.items() if item not in ("", {})}
    if isinstance(value, list):
        return [_tidy(item) for item in value]
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) <= _LARGEST_WHOLE
    return int(value) if is_whole else value
