"""What a page gives the shell."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from core.scenario import Scenario

Options = Mapping[str, str]


@dataclass(frozen=True)
class Page:
    """`layout(scenario, options)` is called when the page opens. `options` come from the address's query."""

    path: str
    title: str
    layout: Callable[[Scenario, Options], Any]
    shows_controls: bool = True


def options_of(data: Any) -> dict[str, str]:
    """The view options from the browser: a few short texts, whatever was sent."""
    items = list(data.items())[:50] if isinstance(data, dict) else []
    return {name[:200]: value[:2_100] for name, value in items if isinstance(value, str)}
