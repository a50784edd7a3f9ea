"""Result codes: one game's plays as a word that survives a chat.

Format version 1 is `BANDIT1`, then, in Crockford's base 32: 4 characters that mark the game, 4 that tell one
sitting from another, the plays, and 4 of checksum. The plays are the digits, in base `arms`, that follow a
leading 1. The checksum is the CRC-16/XMODEM of the characters between the prefix and itself, times 16, plus
their count modulo 16.
"""

import binascii
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from core.errors import InputError
from core.scenario import Scenario
from core.scenario.files import tidy_data

WORD = "BANDIT"
PREFIX = WORD + "1"
MARK_SIGN = "#"  # before a mark in a table, where 12E4 would become a number
PULLS = 1_000
SITTINGS = 32**4
_LONGEST = 1_700  # enough for PULLS plays of any number of arms
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OIL", "011")
_PYTHON_DIGITS = str.maketrans(_ALPHABET, "0123456789ABCDEFGHIJKLMNOPQRSTUV")


@dataclass(frozen=True)
class Code:
    """A code whose checksum holds."""

    mark: str
    sitting: str
    number: int

    def plays(self, arms: int) -> list[int]:
        number, plays = self.number, []
        while number >= arms:
            number, play = divmod(number, arms)
            plays.append(play)
        if number != 1 or not 0 < len(plays) <= PULLS:
            raise InputError("", "is cut off or mistyped")
        return plays[::-1]


def game_mark(scenario: Scenario) -> str:
    """Four characters that stand for what sets the rewards. Names, sliders' ends and steps do not count."""
    data = tidy_data(scenario.model_copy(update={"start": scenario.start_mix, "strategies": ()}))
    game = {key: value for key, value in data["game"].items() if key != "arms"}
    game["params"] = {name: param["value"] for name, param in game.get("params", {}).items()}
    start = [f"{share:.9f}" for share in data["start"]]
    text = json.dumps([game, data["memory"], start, data["start_weight"]], sort_keys=True)
    return _digits(zlib.crc32(text.replace(" ", "").encode()) % 32**4, 4)


def write_code(scenario: Scenario, plays: Sequence[int], sitting: int) -> str:
    """The code of `plays`. A random `sitting` below `SITTINGS` tells apart two people who played alike."""
    number, arms = 1, scenario.game.arm_count
    for play in plays:
        number = number * arms + int(play)
    body = game_mark(scenario) + _digits(sitting, 4) + _digits(number, -(-number.bit_length() // 5))
    return PREFIX + body + _checksum(body)


def read_code(word: str) -> Code:
    """The code in `word`, in either case. An error's cause follows the words “This code”."""
    word = word.upper()
    rest = word[len(PREFIX) :].translate(_LOOKALIKES)
    body, checksum = rest[:-4], rest[-4:]
    whole = 8 < len(body) <= _LONGEST and set(body) <= set(_ALPHABET) and checksum == _checksum(body)
    if whole and word.startswith(PREFIX):
        return Code(body[:4], body[4:8], int(body[8:].translate(_PYTHON_DIGITS), 32))
    if word.startswith(WORD) and word[len(WORD) : len(PREFIX)] in set("23456789"):
        raise InputError("", "is mistyped, or of a later format than this release reads")
    raise InputError("", "is cut off or mistyped")


def _digits(number: int, count: int) -> str:
    return "".join(_ALPHABET[number >> 5 * place & 31] for place in reversed(range(count)))


def _checksum(body: str) -> str:
    return _digits(binascii.crc_hqx(body.encode(), 0) * 16 + len(body) % 16, 4)
