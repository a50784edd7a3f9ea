"""Values as short texts, for the browser to keep between two requests."""

import base64
import hashlib
from typing import Any

from core.errors import InputError


def digest(value: object) -> str:
    """A short name for a value, by which any worker can tell that it is unchanged."""
    return hashlib.blake2b(repr(value).encode(), digest_size=9).hexdigest()


def encoded(state: bytes) -> str:
    return base64.b64encode(state).decode()


def decoded(state: Any) -> bytes:
    try:
        return base64.b64decode(state)
    except TypeError, ValueError:
        raise InputError("", "The saved run is damaged. It starts again.") from None
