"""What the server assumes of Dash's own requests and scripts, which Dash does not document.

tests/browser/test_adapters.py fails if that changes. assets/shell/dash.js is the browser's counterpart.
"""

import re
from typing import Annotated

import flask
from dash import Dash
from pydantic import BaseModel, Field, ValidationError

# No page has a DataTable. The polyfill is for browsers too old for our scripts, and it slows Plotly down.
_NEEDLESS_SCRIPTS = re.compile(r'<script src="[^"]*/dash/(deps/polyfill|dash_table/)[^"]*"></script>')


class LeanDash(Dash):
    """Dash, without the scripts that no page needs."""

    def interpolate_index(self, *parts: str, **named_parts: str) -> str:
        return _NEEDLESS_SCRIPTS.sub("", super().interpolate_index(*parts, **named_parts))


class _Property(BaseModel, strict=True):
    id: str
    property: str


class _Call(BaseModel, strict=True):
    output: str
    outputs: list[_Property] | _Property = []
    inputs: list[_Property]
    state: list[_Property] = []
    changedPropIds: list[Annotated[str, Field(pattern=r"^[\w-]+\.\w+$")]] = []


def is_callback(request: flask.Request) -> bool:
    return request.path.endswith("/_dash-update-component")


def is_script(request: flask.Request) -> bool:
    """Whether the request is for one of Dash's own scripts, which do not change while the server runs."""
    return "fingerprinted_path" in (request.view_args or {})


def is_declared(request: flask.Request, app: Dash) -> bool:
    """Whether the request calls a callback of this server, with the properties that it declares.

    Dash takes that for granted, and answers anything else with 500.
    """
    try:
        call = _Call.model_validate(request.get_json(silent=True))
    except ValidationError:
        return False
    declared = app.callback_map.get(call.output, {})
    if "callback" not in declared:  # unknown, or one that runs in the browser
        return False
    outputs = call.outputs if isinstance(call.outputs, list) else [call.outputs]
    names = [f"{one.id}.{one.property}" for one in outputs]
    joined = f"..{'...'.join(names)}.." if isinstance(call.outputs, list) else names[0]
    outputs_fit = not outputs if declared.get("no_output") else joined == call.output
    given = [[one.model_dump() for one in part] for part in (call.inputs, call.state)]
    return outputs_fit and given == [declared["inputs"], declared["state"]]
