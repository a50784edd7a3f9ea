"""The result codes in a pasted chat, and who sent each."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from core.choices.codes import WORD, read_code
from core.errors import InputError

LINES = 20_000
_CODE = rf"(?i:{WORD})[0-9][0-9A-Za-z]{{4,}}"
_WHOLE = re.compile(_CODE, re.ASCII)
# A long run of capitals and digits is taken for a code that has lost its start, so that it is reported.
_WHOLE_OR_DAMAGED = re.compile(
    rf"{_CODE}|(?<![0-9A-Za-z/=?-])(?=[A-Z]*[0-9])(?=[0-9]*[A-Z])[0-9A-Z]{{20,}}", re.A
)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"))
_TIME = re.compile(
    r"\b\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]\.?m\b\.?)?|\b\d{1,4}[/.-]\d\d?[/.-]\d{2,4}\b"
    r"|\b(?:today|yesterday)(?: at)?\b",
    re.IGNORECASE,
)
_ZOOM = re.compile(r"^From\s+(.+?)(?:\s+to\s.*)?$", re.IGNORECASE)
_TRIM = " \t,;:|*_`\"'<>[]-–—"
_REACH = 200  # how much of a line is searched for a name


def has_codes(text: str, intact: bool = False) -> bool:
    """Whether a word starts like a code or, with `intact`, one of the first such words is one."""
    if WORD.lower() not in text.lower():
        return False
    for found in islice(_WHOLE.finditer(text.translate(_INVISIBLE)), 100):
        with suppress(InputError):
            return not intact or bool(read_code(found[0]))
    return False


def find_codes(text: str) -> Iterator[tuple[int, str, str]]:
    """The line, the sender's name (empty if there is none to be seen) and the word of each code."""
    sender = above = ""
    lines = text.translate(_INVISIBLE).splitlines()
    if len(lines) > LINES:
        raise InputError("", f"A chat can have at most {LINES:,} lines.")
    for number, line in enumerate(lines, 1):
        start = 0
        for found in _WHOLE_OR_DAMAGED.finditer(line):
            before = line[start : found.start()][:_REACH]
            name = _name(before)
            signed = _TIME.search(before) or (":" in before and not sender)
            yield number, (name if signed else "") or sender or name or above, found[0]
            start = found.end()
        if start:
            sender = above = ""
        elif line.strip():
            # Chats put the sender before the message, on a line with the time or just above that line.
            name = _name(line[:_REACH])
            if _TIME.search(line[:_REACH]):
                sender = name or above
            above = name


def _name(text: str) -> str:
    plain = " ".join(_TIME.sub(" ", text).split()).lstrip(_TRIM)
    return _ZOOM.sub(r"\1", plain.partition(":")[0]).strip(_TRIM)
