"""The command that predicts where play ends."""

import core
from dashboard.cli import output
from dashboard.cli.output import JsonOption, ScenarioArgument
lazy from core.game import build_game
lazy from dashboard.wording import flow as words


def dynamics(source: ScenarioArgument, as_json: JsonOption = False) -> None:
    """Predict where each strategy ends and how fast, without playing."""
    scenario = core.load(source)
    with output.showing_progress():
        found = core.dynamics(scenario)
    if as_json:
        output.print_json(found.to_json())
        return
    game = build_game(scenario.game)
    output.print_table(
        [
            ["" if index else flow.name, line]
            for flow in found.strategies
            for index, line in enumerate(words.lines(flow, game))
        ]
    )
    if any(flow.reason is None for flow in found.strategies):
        print(f"\n{words.FOUND_NUMERICALLY}")
