"""The rules that every request and reply go through."""

import logging
import threading
from typing import Any

import flask
from cachetools import LRUCache
from dash import Dash, ctx, set_props
from flask_compress import Compress
from werkzeug.exceptions import RequestEntityTooLarge

from core import engine
from core.errors import InputError
from dashboard.server.jobs import Busy, release_slot, take_slot
from dashboard.server.memory import Trimmer
from dashboard.server.settings import Settings

_log = logging.getLogger(__name__)
_MOST_VALUES = 300_000  # in one request: several times the largest matrix
_LARGE_BODY = 2**20  # bytes, which take many times their size to read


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

    server.before_request(Trimmer(settings.worker_mb).trim)
    server.before_request(lambda: _check_body(app))
    server.teardown_request(release_slot)
    _compress(server)

    @server.before_request
    def wait_for_engine() -> None:
        if flask.request.method == "POST" and not ready.wait(0.2):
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
    if request.path.endswith("/_dash-update-component"):
        match request.get_json(silent=True):
            case {"output": str(output), "inputs": list()} if output in app.callback_map:
                return None
        return flask.jsonify(refused="The server does not know this request. Reload the page."), 400
    return None


class _PackedScripts:
    """Plotly and the other large scripts, compressed once and not for each visitor."""

    def __init__(self) -> None:
        self._packed: LRUCache[str, bytes] = LRUCache(12 * 2**20, getsizeof=len)
        self._lock = threading.Lock()

    def get(self, key: str) -> bytes | None:
        with self._lock:
            return self._packed.get(key)

    def set(self, key: str, content: bytes) -> None:
        if not key.endswith(";"):  # which is the key of every other reply
            with self._lock:
                self._packed[key] = content


def _compress(server: flask.Flask) -> None:
    # Dash's own `compress` option allows only gzip, which takes longer than the simulation that it packs.
    server.config.update(
        COMPRESS_ALGORITHM=["zstd", "br", "gzip"],
        COMPRESS_LEVEL=2,
        COMPRESS_CACHE_BACKEND=_PackedScripts,
        COMPRESS_CACHE_KEY=lambda request: (
            request.path if "fingerprinted_path" in (request.view_args or {}) else ""
        ),
    )
    Compress(server)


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
    problem: dict[str, Any] = {
        "field": error.field,
        "cause": error.cause,
        "symbol": error.symbol,
        "revisions": revisions,
    }
    problem["isEdit"] = "draft.data" in ctx.inputs or "options.data" in ctx.inputs  # so the picture is stale
    set_props("problem", {"data": problem})
