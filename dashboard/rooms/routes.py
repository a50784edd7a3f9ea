"""The rooms' addresses."""

import threading
import time
from functools import cache
from typing import Any

import flask

from core.rooms import limits
from core.scenario import catalogue
from dashboard.server import assets
from dashboard.server.settings import settings
lazy from dashboard.rooms import api

_ERASE_EVERY = 600  # seconds
_LONGEST_CODE = 20  # characters that are read: any more is no code either

blueprint = flask.Blueprint("rooms", __name__, template_folder="templates")


def register(server: flask.Flask, path_prefix: str) -> None:
    server.register_blueprint(blueprint, url_prefix=path_prefix.rstrip("/"))
    threading.Thread(target=_keep_erasing, args=[server], daemon=True).start()


def _keep_erasing(server: flask.Flask) -> None:
    """An expired room is out of reach at once. This erases it, even if nobody comes back after a restart."""
    while True:
        time.sleep(_ERASE_EVERY)
        api.erase_expired_rooms(server)


def _page(template: str, code: str, **values: Any) -> str:
    return flask.render_template(
        template, root=settings().path_prefix, code=code[:_LONGEST_CODE].upper(), asset=assets.url, **values
    )


@blueprint.get("/join", strict_slashes=False)
@blueprint.get("/join/<code>", strict_slashes=False)
def phone(code: str = "") -> str:
    return _page("phone.html", code)


@blueprint.get("/room/<code>", strict_slashes=False)
def projector(code: str) -> str:
    return _page("projector.html", code, limits=limits, families=_playable_families())


@blueprint.post("/rooms")
@blueprint.post("/rooms/<code>/<action>")
def act(code: str = "", action: str = "open") -> flask.Response:
    return api.answer(code[:_LONGEST_CODE], action)


@cache
def _playable_families() -> dict[str, str]:
    families = {name: catalogue.family(name) for name in catalogue.names()}
    return {name: one.title for name, one in families.items() if one.game.arm_count <= len(limits.BUTTONS)}
