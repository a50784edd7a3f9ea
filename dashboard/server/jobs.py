"""Slow work, rationed so that sliders never queue behind it."""

import threading
from functools import cache

from cachetools import LRUCache
from flask import g, has_request_context

from core import engine
from core.analysis import analyze
from core.analysis.report import Analysis
from core.errors import InputError
from core.result import Result
from core.scenario import Scenario
from dashboard.server.receipts import digest
from dashboard.server.settings import settings

QUICK_WORK = 1e8  # in the units of `engine.work`: about a tenth of a second
UNASKED_WORK = 3e9  # the most that a link or a slider may start by itself


class Busy(Exception):
    """The server cannot take this request yet. The browser shows the reason and asks again."""


@cache
def _slots(count: int) -> threading.Semaphore:
    return threading.Semaphore(count)


def take_slot() -> None:
    """Hold one of the few places for slow work until this request ends.

    Waiting for a place would hold a thread, so the browser waits instead.
    """
    if not has_request_context() or "slots" in g:
        return
    slots = _slots(settings().heavy_jobs)
    if not slots.acquire(blocking=False):
        raise Busy("The server is busy with other long jobs. Yours is waiting its turn.")
    g.slots = slots


def release_slot(_: BaseException | None) -> None:
    if slots := g.pop("slots", None):
        slots.release()


def reserve(work: float) -> None:
    """Take a slot if `work` is not quick."""
    if work > QUICK_WORK:
        take_slot()


_proved: LRUCache[str, Analysis] = LRUCache(64)
_proved_lock = threading.Lock()


def analysis_of(scenario: Scenario, prove: bool) -> Analysis:
    """The quick analysis, or with `prove` the full one, which takes a slot unless it is already known."""
    quick = analyze(scenario, prove=False)
    if quick.settled or not prove:
        return quick
    key = digest((scenario.game, scenario.memory))
    with _proved_lock:
        known = _proved.get(key)
    if known is None:
        take_slot()
        known = analyze(scenario)
        with _proved_lock:
            _proved[key] = known
    return known


def simulate_now(scenario: Scenario, analysis: Analysis) -> Result:
    """A whole run inside one request, for pages that do not draw as they go."""
    work = engine.work(scenario)
    if work > UNASKED_WORK / 3:
        raise InputError("steps", "This run is too long for this page. Use fewer steps or replicas.")
    reserve(work)
    return engine.simulate(scenario, analysis, settings().engine_threads)
