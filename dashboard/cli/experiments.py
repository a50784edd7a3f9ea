"""The commands that list, analyse and run scenarios."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NoReturn

from typer import Exit, Option

import core
from core import progress
from core.errors import InputError
from dashboard.cli import output
from dashboard.cli.output import JsonOption, ScenarioArgument
lazy from core import engine, tables
lazy from core.analysis.report import Analysis
lazy from core.engine import best_sequence
lazy from core.game import build_game
lazy from core.result import Result
lazy from core.scenario import catalogue
lazy from dashboard import wording
lazy from dashboard.figures.time_plots import TimeView
lazy from dashboard.report import report

INTERRUPTED = 130


def list_families() -> None:
    """List the catalogue of payoff families."""
    families = {name: catalogue.family(name) for name in catalogue.names()}
    output.print_table([[name, f"{one.game.arm_count} arms", one.title] for name, one in families.items()])


def analyze(source: ScenarioArgument, as_json: JsonOption = False) -> None:
    """Find Q*, its maximisers and the equilibria, and test for a potential."""
    scenario = core.load(source)
    with output.deferred_interrupt() as interrupted, output.showing_progress():
        analysis = core.analyze(scenario)
    if as_json:
        output.print_json({"analysis": analysis.to_json()})
    else:
        _print_analysis(scenario, analysis)
    if interrupted.is_set():
        _stop("Stopped before the analysis was complete. This is what it had found.")


def run(
    source: ScenarioArgument,
    as_json: JsonOption = False,
    out: Annotated[Path | None, Option(help="Write the curves to a .csv, or a report to an .html.")] = None,
) -> None:
    """Analyse a scenario and play its strategies."""
    output.check_output(out, (".csv", ".html"))
    scenario = core.load(source)
    analysis = _prepare(scenario)
    result = _simulate(scenario, analysis)
    if as_json:
        reached = {"step": int(result.steps[-1]), "finished": result.finished}
        output.print_json({"analysis": analysis.to_json(), "strategies": tables.summary(result), **reached})
    else:
        _print_analysis(scenario, analysis)
        _print_result(result)
    if out and out.suffix.lower() == ".csv":
        output.write_output(out, tables.to_csv(*tables.curves(result)))
    elif out:
        output.write_output(out, report(result, analysis, TimeView()))
    if not result.finished:
        _stop(f"Stopped at step {result.steps[-1]:,} of {scenario.steps:,}.")


def _stop(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    raise Exit(INTERRUPTED)


def _prepare(scenario: core.Scenario) -> Analysis:
    """The analysis, and the best sequence if a strategy plays it: all that comes before the first step."""
    wants_best = any(strategy.kind == "best_sequence" for strategy in scenario.strategies)
    if wants_best and (cause := best_sequence.refusal(scenario)):
        raise InputError("strategies", cause)
    with output.deferred_interrupt() as interrupted, output.showing_progress():
        analysis = core.analyze(scenario)
        if wants_best:
            with suppress(progress.Stopped):
                best_sequence.best_plays(scenario)
    if interrupted.is_set():
        _stop("Stopped before the first step.")
    return analysis


def _simulate(scenario: core.Scenario, analysis: Analysis) -> Result:
    if not engine.is_compiled():
        print("Compiling the engine, once for this installation…", file=sys.stderr)
        engine.warm_up()
    simulation = engine.Simulation(scenario, analysis)
    with output.deferred_interrupt() as interrupted:
        simulation.advance(0.3)
        if not simulation.finished:
            with output.progress_bar(scenario.steps, "steps") as show:
                while not (simulation.finished or interrupted.is_set()):
                    simulation.advance(0.2)
                    show(simulation.step)
    return simulation.result()


def _print_analysis(scenario: core.Scenario, analysis: Analysis) -> None:
    if scenario.title:
        print(scenario.title, end="\n\n")
    findings = wording.findings(analysis, build_game(scenario.game))
    output.print_table(
        [["" if i else term, line] for term, lines in findings for i, line in enumerate(lines)]
    )


def _print_result(result: Result) -> None:
    game = build_game(result.scenario.game)
    print()
    output.print_table(wording.results_table(result, game))
    print(wording.results_caption(result, game))
