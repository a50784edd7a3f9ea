"""Files on their way in from the browser, and out to it."""

import base64
import re
from typing import Any

from dash import set_props

from core.errors import InputError
from core.scenario import Scenario
from dashboard.server.settings import settings


def uploaded_bytes(contents: Any) -> bytes:
    """The file in a `dcc.Upload`'s data address."""
    try:
        content = base64.b64decode(contents.partition(",")[2])
    except AttributeError, ValueError:
        raise InputError("", "The upload is damaged. Try it again.") from None
    if len(content) > settings().max_upload_mb * 2**20:
        raise InputError("", f"This server takes files of up to {settings().max_upload_mb:g} MB.")
    return content


def as_download(content: str, scenario: Scenario, ending: str) -> dict[str, str]:
    """A text file, named after the scenario, in the form that `dcc.Download` takes."""
    stem = "-".join(re.findall(r"\w+", scenario.title.lower().replace("'", "")))[:60] or "scenario"
    return {"content": content, "filename": stem + ending}


def offer(content: str, scenario: Scenario, ending: str) -> None:
    """Make the browser save a text file, from a Dash callback. A page's `draw` has `Job.offer`."""
    set_props("download", {"data": as_download(content, scenario, ending)})
