"""A run as one HTML file that opens without a network, and holds its own scenario."""

from importlib.resources import files

from jinja2 import Environment

from core.analysis.report import Analysis
from core.game import build_game
from core.result import Result
from core.scenario.files import to_toml
from dashboard import wording
from dashboard.figures import style
from dashboard.figures.landscape import landscape
from dashboard.figures.time_plots import TimeView, shades_caption, time_plots


def report(result: Result, analysis: Analysis, view: TimeView) -> str:
    scenario, game = result.scenario, build_game(result.scenario.game)
    scene = landscape(result, game, analysis)
    figures = [scene.figure, time_plots(result, game, analysis.maximizers[0], view)]
    for figure in figures:
        figure["layout"] |= {"showlegend": True, "legend": {"orientation": "h", "y": -0.14, "yanchor": "top"}}
    template = Environment(autoescape=True).from_string(
        (files("dashboard") / "report.html").read_text("utf-8")
    )
    return template.render(
        scenario=scenario,
        headline=wording.headline(result, game),
        coverage=wording.coverage(analysis),
        scene=scene,
        bands=shades_caption(figures[1], result),
        table=wording.results_table(result, game),
        table_caption=wording.results_caption(result, game),
        findings=wording.findings(analysis, game),
        toml=to_toml(scenario),
        figures=figures,
        config=style.CONFIG,
        plotly=(files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8"),
    )
