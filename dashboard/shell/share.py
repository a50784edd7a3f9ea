"""Taking the scenario elsewhere: a QR code, a Python snippet, a file."""

import pprint
import textwrap
from typing import Any
from urllib.parse import urlsplit

import segno
from dash import Input, Output, State, callback, html

from core.scenario import Scenario, catalogue, files, link
from dashboard.shell.draft import Draft, family_of, scenario_of
from dashboard.shell.uploads import offer

_QR_LENGTH = 1_800  # a denser code cannot be read from across a room


def python_snippet(scenario: Scenario) -> str:
    """Code that reproduces the page's numbers. Users' text appears only inside string literals."""
    data = pprint.pformat(files.tidy_data(scenario), width=96, sort_dicts=False, compact=True)
    return f"""import core

scenario = core.load(
{textwrap.indent(data, "    ")}
)
result = core.simulate(scenario)

print("Q* =", result.q_star)
for strategy in result.strategies:
    print(strategy.name, strategy.shares.mean[-1], strategy.average.mean[-1], strategy.gap.mean[-1])
"""


def _qr_code(address: str, scenario: Scenario) -> list[Any]:
    if link.to_fragment(scenario) is None:
        return [html.P("This scenario is too large for a link. Download it, and share the file.")]
    family = family_of(scenario)
    if "#" in address and family and scenario == catalogue.family(family):
        address = f"{address.partition('#')[0]}#{family}"  # a far coarser code, for the back row
    if len(address.encode()) > _QR_LENGTH:
        return [html.P("This link is too long for a QR code. Copy it, or share the scenario as a file.")]
    picture = segno.make_qr(address, error="l").svg_data_uri(light="white", border=3, omitsize=True)
    parts: list[Any] = [html.Img(src=picture, alt="QR code of this page's link")]
    if urlsplit(address).hostname in ("127.0.0.1", "localhost", "::1"):
        advice = (
            "This link opens only on this computer. For a class, host the dashboard or serve it with --host."
        )
        parts.append(html.P(advice, className="hint"))
    return parts


@callback(
    Output("qr-code", "children"),
    Output("python-snippet", "children"),
    Input("share-address", "data"),
    State("draft", "data"),
    prevent_initial_call=True,
)
def fill_dialog(request: dict[str, Any], draft: Draft) -> tuple[list[Any], str]:
    scenario = scenario_of(draft)
    return _qr_code(str(request["address"]), scenario), python_snippet(scenario)


@callback(Input("download-scenario", "n_clicks"), State("draft", "data"), prevent_initial_call=True)
def download_scenario(_: int, draft: Draft) -> None:
    scenario = scenario_of(draft)
    offer(files.to_toml(scenario), scenario, ".toml")
