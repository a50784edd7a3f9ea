"""The route that checks the draft and draws the open page, after every edit.

It is not a Dash callback, because Dash drops a reply once the next request is sent, and takes longer to
pass a figure on than Plotly takes to draw it.
"""

from collections.abc import Mapping
from typing import Any

import flask
from pydantic import BaseModel, Field, ValidationError

from core.game import build_game
from core.scenario import link
from dashboard import widgets
from dashboard.server import http
from dashboard.server.rationing import Busy
from dashboard.shell import form
from dashboard.shell.draft import family_of
from dashboard.shell.job import Job, NotSent, Outputs, options_of
from dashboard.shell.page import Page
from dashboard.shell.typeset import typeset


class _Request(BaseModel):
    page: str
    draft: dict[str, Any]
    options: dict[str, Any] = {}
    intent: str | None = None
    detail: Any = None
    entries: dict[str, Any] = {}
    memo: Any = None
    held: frozenset[str] = Field(frozenset(), max_length=1_000)
    sent: dict[str, Any] = {}
    accepted: bool = False  # whether an earlier reply has accepted this draft


def register(server: flask.Flask, prefix: str, pages: Mapping[str, Page]) -> None:
    server.add_url_rule(f"{prefix}_draw", "draw", lambda: _respond(pages), methods=["POST"])


def _respond(pages: Mapping[str, Page]) -> flask.Response | tuple[flask.Response, int]:
    try:
        request = _Request.model_validate(flask.request.get_json(silent=True))
        page = pages[request.page]
    except ValidationError, KeyError:
        return http.unknown_request()
    given = {name: value for name, value in request if name not in ("page", "accepted")}
    given["options"] = options_of(request.options)
    job = Job(**given)
    return flask.Response(widgets.to_json(_reply(page, job, request.accepted)), mimetype="application/json")


def _reply(page: Page, job: Job, accepted: bool) -> dict[str, Any]:
    try:
        if page.shows_controls and not accepted:
            job.reply["accepted"] = _acceptance(job)
            job.show_anyway(_sidebar(job))
        if page.draw:
            job.show_anyway(page.draw(job))
    except NotSent as error:
        return {"needs": error.names}
    except Busy:
        raise
    except Exception as error:
        survivors = {name: job.reply[name] for name in ("accepted", "outputs") if name in job.reply}
        return survivors | {"problem": http.problem_of(error)}
    return job.reply


def _acceptance(job: Job) -> dict[str, Any]:
    scenario = job.scenario
    return {
        "fragment": link.to_fragment(scenario),
        "family": family_of(scenario),
        "texts": form.live_texts(scenario),
    }


def _sidebar(job: Job) -> Outputs:
    formulas = widgets.maths(typeset(build_game(job.scenario.game)))
    return {"description.children": job.scenario.description, "typeset.children": formulas}
