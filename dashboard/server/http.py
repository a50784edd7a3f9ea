"""The rules that every request and reply go through."""

import logging
import threading
from typing import Any

import flask
from dash import Dash, ctx, set_props
from werkzeug.exceptions import RequestEntityTooLarge

from core import engine
from core.errors import InputError
from dashboard.server.jobs import Busy
from dashboard.server.settings import Settings

_log = logging.getLogger(__name__)


def guard(app: Dash, settings: Settings) -> None:
    """Bound requests, add the content security policy, and hold callbacks back until the engine is ready."""
    server: flask.Flask = app.server
    server.config.update(SETTINGS=settings, MAX_CONTENT_LENGTH=settings.max_request_bytes)
    ready = _start_engine()
    policy = {
        "default-src": "'self'",
        "script-src": " ".join(["'self'", *app.csp_hashes()]),
        "style-src": "'self' 'unsafe-inline'",  # Plotly and MathJax write their own styles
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

    @server.before_request
    def wait_for_engine() -> None:
        if flask.request.method == "POST" and not ready.wait(0.2):
            raise Busy(
                "Preparing the simulation engine. The first start compiles it, which takes a little while."
            )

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

    @server.errorhandler(RecursionError)
    def too_deep(_: Exception) -> tuple[flask.Response, int]:
        return flask.jsonify(refused="This request is nested too deeply."), 400


def _start_engine() -> threading.Event:
    ready = threading.Event()

    def prepare() -> None:
        try:
            engine.warm_up()
        finally:
            ready.set()

    threading.Thread(target=prepare, daemon=True).start()
    return ready


def report_problem(error: Exception) -> None:
    """Any callback may raise `InputError`: its outputs stay, and the cause appears beside the field."""
    if isinstance(error, Busy):
        raise error
    if not isinstance(error, InputError):
        _log.error("A callback failed", exc_info=error)
        error = InputError("", "The server could not handle this. Your entries are unchanged.")
    given: dict[str, Any] = {**ctx.states, **ctx.inputs}
    # The revisions let the browser drop a complaint about something that has been edited since.
    revisions = {
        store: value.get("revision")
        for store in ("draft", "options")
        if isinstance(value := given.get(f"{store}.data"), dict)
    }
    problem = {"field": error.field, "cause": error.cause, "symbol": error.symbol, "revisions": revisions}
    set_props("problem", {"data": problem})
