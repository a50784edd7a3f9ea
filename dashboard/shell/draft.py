"""The draft: the scenario as the user has it on the page, with any field still as typed, valid or not."""

from collections.abc import Mapping
from typing import Any

from core import limits
from core.errors import InputError
from core.game import build_game
from core.scenario import Scenario, catalogue, files, link
from core.scenario.games import AnyGame
from dashboard.server import jobs
from dashboard.server.settings import settings
from dashboard.shell.uploads import uploaded_bytes

Draft = dict[str, Any]

DEFAULT_FAMILY = "linear"
_LARGE_TEXT = 8_000  # characters that take longer to read than a slider may wait
_PAGE_ONLY = ("revision", "family")


def open_upload(upload: Any) -> Scenario:
    content = uploaded_bytes(upload)
    if len(content) > _LARGE_TEXT:
        jobs.take_slot()
    return files.from_toml(files.decode(content))


def draft_of(scenario: Scenario) -> Draft:
    return scenario.to_data() | {"family": family_of(scenario)}


def scenario_of(draft: Any) -> Scenario:
    """The valid, playable scenario in a draft from the browser, or `InputError`."""
    if not isinstance(draft, Mapping):
        raise InputError("", "The page sent no scenario. Reload it.")
    scenario = _read({key: value for key, value in draft.items() if key not in _PAGE_ONLY})
    for name, limit in (("steps", settings().max_steps), ("replicas", settings().max_replicas)):
        if getattr(scenario, name) > limit:
            raise InputError(
                name, f"This server allows at most {limit:,} {name}. Your own machine can run more."
            )
    if _is_slow_to_study(scenario.game):
        jobs.take_slot()
    build_game(scenario.game)
    return _without_outdated_text(scenario, draft.get("family"))


def _read(data: Any) -> Scenario:
    if len(repr(data)) > _LARGE_TEXT:
        jobs.take_slot()
    return Scenario.from_data(data)


def _is_slow_to_study(game: AnyGame) -> bool:
    many_arms = game.arm_count > (100 if game.kind == "continuum" else 10)
    return many_arms or sum(len(text) for _, text in game.formulas()) > _LARGE_TEXT / 10


def _without_outdated_text(scenario: Scenario, origin: Any) -> Scenario:
    """A family's title and description stop being true once its formulas are edited."""
    if origin not in catalogue.names() or family_of(scenario) == origin:
        return scenario
    family = catalogue.family(origin)
    stale = [key for key in ("title", "description") if getattr(scenario, key) == getattr(family, key)]
    return scenario.model_copy(update=dict.fromkeys(stale, ""))


def family_of(scenario: Scenario) -> str:
    """The name of the catalogue family with the same formulas, or nothing."""

    def form(one: Scenario) -> dict[str, Any]:
        return {key: value for key, value in one.game if key not in ("params", "cells")}

    wanted = form(scenario)
    return next((name for name in catalogue.names() if form(catalogue.family(name)) == wanted), "")


def open_fragment(fragment: str) -> Scenario:
    """What an address holds after its #: a whole scenario, a family's name, or nothing."""
    if not fragment or fragment in catalogue.names():
        return catalogue.family(fragment or DEFAULT_FAMILY)
    if not link.is_fragment(fragment):
        raise InputError("link", "This link is cut off, or names no family in the catalogue.")
    return _read(link.data_in(fragment))


def check_size(draft: Draft) -> None:
    """Refuse a draft with more parts than any scenario may have, before controls are built for each."""
    game = draft["game"]
    lists = [game.get(key) for key in ("arms", "payoffs", "matrix", "links", "routes", "params")]
    lists += [strategy.get("scores") for strategy in draft["strategies"][: limits.STRATEGIES]]
    if len(draft["strategies"]) > limits.STRATEGIES:
        raise InputError("", f"A scenario can have at most {limits.STRATEGIES} strategies.")
    if any(len(part) > limits.ARMS for part in lists if isinstance(part, list | dict)):
        raise InputError("", f"A game can have at most {limits.ARMS} arms or links.")
