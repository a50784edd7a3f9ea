"""The rules that every request and reply go through."""

import logging
import threading
from typing import Any

import flask
from dash import Dash, set_props
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import RequestEntityTooLarge

from core import engine
from core.errors import InputError
from dashboard.server import compression, dash_protocol
from dashboard.server.rationing import Busy, release_slot, take_slot
from dashboard.server.settings import Settings
from dashboard.server.trimming import Trimmer

_log = logging.getLogger(__name__)
_MOST_VALUES = 300_000  # in one request: several times the largest matrix
_LARGE_BODY = 2**20  # bytes, which take many times their size to read
_WAIT_FOR_ENGINE = 0.2  # seconds for which a request holds a thread, before the browser waits instead


def guard(app: Dash, settings: Settings) -> None:
    """Bound requests, add the content security policy, and hold callbacks back until the engine is ready."""
    server: flask.Flask = app.server
    server.config.update(SETTINGS=settings, MAX_CONTENT_LENGTH=settings.max_request_bytes)
    ready = _start_engine()
    policy = {
        "default-src": "'self'",
        "script-src": " ".join(["'self'", *app.csp_hashes()]),
        "style-src": "'self' 'unsafe-inline'",  # Plotly and Dash write their own styles
        "img-src": "'self' data: blob:",
        "object-src": "'none'",
        "base-uri": "'none'",
        "form-action": "'none'",
        "frame-ancestors": settings.frame_ancestors,
    }
    headers = {
        "Content-Security-Policy": "; ".join(f"{name} {sources}" for name, sources in policy.items()),
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
    }

    server.before_request(Trimmer(settings.worker_mb).trim)
    server.before_request(lambda: _check_body(app))
    server.teardown_request(release_slot)
    compression.enable(server)

    @server.before_request
    def wait_for_engine() -> None:
        if flask.request.method == "POST" and not ready.wait(_WAIT_FOR_ENGINE):
            raise Busy("Preparing the simulation engine. The first start compiles it.")

    @server.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(headers)
        return response

    @server.errorhandler(Busy)
    def ask_again(error: Busy) -> tuple[flask.Response, int]:
        return flask.jsonify(waiting=str(error)), 503

    @server.errorhandler(RequestEntityTooLarge)
    def too_large(_: Exception) -> tuple[flask.Response, int]:
        return flask.jsonify(refused=f"This server takes files of up to {settings.max_upload_mb:g} MB."), 413

    @server.errorhandler(Malformed)
    def malformed(error: Malformed) -> tuple[flask.Response, int]:
        if error.__cause__:  # it could also be a fault of ours
            _log.warning("A request was taken for malformed", exc_info=error.__cause__)
        return unknown_request()

    @server.errorhandler(RecursionError)
    def too_deep(_: Exception) -> tuple[flask.Response, int]:
        return flask.jsonify(refused="This request is nested too deeply."), 400


def _check_body(app: Dash) -> tuple[flask.Response, int] | None:
    """Refuse a body that would be far larger in memory than on the wire, or that no page would send."""
    request = flask.request
    if request.method != "POST":
        return None
    if "Content-Encoding" in request.headers:  # Dash would inflate it
        return flask.jsonify(refused="This server takes no compressed requests."), 415
    if sum(map(request.get_data().count, (b",", b"[", b"{"))) > _MOST_VALUES:
        return flask.jsonify(refused=f"The page can send at most {_MOST_VALUES:,} values."), 413
    if len(request.get_data()) > _LARGE_BODY:  # once it has arrived, or a slow line would hold the slot
        take_slot()
    if dash_protocol.is_callback(request) and not dash_protocol.is_declared(request, app):
        return unknown_request()
    return None


def unknown_request() -> tuple[flask.Response, int]:
    return flask.jsonify(refused="The server does not know this request. Reload the page."), 400


class Malformed(Exception):
    """A callback was given data that no page would send."""


def read_body[Body: BaseModel](model: type[Body], data: Any) -> Body:
    """What a callback was given, as a model. Anything else is answered with 400."""
    try:
        return model.model_validate(data)
    except ValidationError:
        raise Malformed from None


def _start_engine() -> threading.Event:
    ready = threading.Event()

    def prepare() -> None:
        try:
            engine.warm_up()
        finally:
            ready.set()

    threading.Thread(target=prepare, daemon=True).start()
    return ready


def problem_of(error: Exception) -> dict[str, Any]:
    """What the browser shows beside a field. Any error but `InputError` is a fault of ours, and is logged."""
    if not isinstance(error, InputError):
        _log.error("A request failed", exc_info=error)
        error = InputError("", "The server could not handle this. Your entries are unchanged.")
    return {"field": error.field, "cause": error.cause, "symbol": error.symbol}


def report_problem(error: Exception) -> None:
    """Any callback may raise `InputError`: its outputs stay, and the cause appears beside the field."""
    if isinstance(error, Busy | Malformed):
        raise error
    set_props("problem", {"data": problem_of(error)})
