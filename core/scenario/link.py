"""Scenarios as the fragment of a link: `v1.`, then compressed JSON in URL-safe base 64."""

import base64
import json
import re
import zlib
from typing import Any
from urllib.parse import unquote

from core import limits
from core.errors import InputError
from core.scenario import stored
from core.scenario.files import tidy_data
from core.scenario.model import Scenario

_PREFIX = "v1."
# Markdown and chat apps drop a link's last _ or -, and take a _ before a - for the end of emphasis.
_AT_RISK = re.compile(r"_++(?=-)|[_-]\Z")


def to_fragment(scenario: Scenario) -> str | None:
    """What follows the # in a link to `scenario`, or None if it is too large for a link."""
    text = json.dumps(tidy_data(scenario), separators=(",", ":"), ensure_ascii=False).encode()
    if len(text) > limits.LINK_BYTES:
        return None
    fragment = _PREFIX + base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=")
    fragment = _AT_RISK.sub(lambda signs: "".join(f"%{ord(sign):X}" for sign in signs[0]), fragment)
    return fragment if len(fragment) <= limits.LINK_LENGTH else None


def is_fragment(text: str) -> bool:
    return re.match(r"v[0-9]+\.", text) is not None


def from_fragment(fragment: str) -> Scenario:
    return Scenario.from_data(data_in(fragment))


def data_in(fragment: str) -> Any:
    """What a link holds, before it is checked as a scenario."""
    if len(fragment) > limits.LINK_LENGTH:
        raise InputError("link", f"A link can have at most {limits.LINK_LENGTH:,} characters.")
    if not fragment.startswith(_PREFIX):
        raise InputError("link", "This link was not made by this release, which reads format version 1.")
    damaged = InputError("link", "This link is cut off or damaged. Copy the whole link again.")
    inflater = zlib.decompressobj()
    try:
        letters = re.sub(r"[^\w-]", "", unquote(fragment.removeprefix(_PREFIX)))
        # An older link may have lost its last _. The checksum decides, and spare letters are ignored.
        packed = base64.urlsafe_b64decode(letters + "_" * (4 - len(letters) % 4))
        text = inflater.decompress(packed, limits.LINK_BYTES + 1)
    except ValueError, zlib.error:
        raise damaged from None
    if len(text) > limits.LINK_BYTES:
        raise InputError("link", f"This link holds more than {limits.LINK_BYTES // 2**20} MB. Use a file.")
    if not inflater.eof:  # the checksum comes last
        raise damaged
    try:
        return stored.from_link(json.loads(text))
    except ValueError, RecursionError:
        raise damaged from None
