"""Explore's predictions: the switches that ask for them, and their cost. Nothing is computed until asked."""

from dataclasses import replace
from typing import Any

from dash import html

from core import progress
from core.analysis.report import Analysis
from core.result import Result
from dashboard import widgets
from dashboard.figures import run
from dashboard.figures.time_plots import TimeView
from dashboard.server import rationing
from dashboard.shell.job import Options, Outputs
lazy from core.flow import obstacle
lazy from dashboard.figures import predictions

_MOST_SECONDS = 4
_TOO_SLOW = "Predicting this game takes too long for the page. Use the command bandit-commons dynamics."


def tools(options: Options) -> html.Div:
    switch = widgets.toggle("Flow", "flow", "on", options)
    switch.title = "Predict where play goes"  # type: ignore[attr-defined]
    return html.Div([switch, html.Div(id="flow-choices")], className="buttons flow-tools")


def pictures(
    result: Result, analysis: Analysis, view: TimeView, options: Options
) -> tuple[run.Pictures, Outputs, list[Any]]:
    """The run's pictures, the further switches, and what goes under the time plots' caption."""
    if options.get("flow") != "on":
        return run.pictures(result, analysis, view), _outputs("nothing", None), []
    rationing.take_slot()
    scenario, names = result.scenario, {strategy.id: strategy.name for strategy in result.strategies}
    with_flow = (strategy.id for strategy in scenario.strategies if not obstacle(scenario, strategy))
    chosen = options["flow-of"] if options.get("flow-of") in names else next(with_flow, next(iter(names)))
    wanted = predictions.Wanted(chosen, options.get("path") == "on", options.get("rates") == "on")
    try:
        with progress.budget(_MOST_SECONDS):
            drawn, slopes = predictions.pictures(result, analysis, view, wanted)
    except progress.Stopped:
        drawn, slopes = run.pictures(result, analysis, view), []
        drawn = replace(
            drawn, landscape=replace(drawn.landscape, caption=f"{drawn.landscape.caption} {_TOO_SLOW}")
        )

    choices = [
        widgets.select_field("of", "flow-of", chosen, names, "inline tight"),
        widgets.toggle("Rates", "rates", "on", options),
        widgets.toggle("Mean path", "path", "on", options),
    ]
    switches = html.Div(choices, className="buttons", key=f"{chosen} {names}")
    outputs = _outputs("rates" if slopes else "flow", switches)
    return drawn, outputs, [html.Div(widgets.table(slopes), id="slopes")] if slopes else []


def _outputs(predicting: str, switches: html.Div | None) -> Outputs:
    return {"explore.data-predicting": predicting, "flow-choices.children": switches}
