"""The command that runs a grid of scenarios."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

import core
from core.errors import InputError
from dashboard.cli import output
from dashboard.cli.experiments import INTERRUPTED
from dashboard.cli.output import JsonOption, ScenarioArgument
lazy from core.sweeps import Axis, Sweep, SweepResult, compute, computed_pieces
lazy from core.tables import or_none, to_csv

_VARY = (
    "A param, or a path such as strategies.logit.beta, and its values: a=0.1:5:50 (from:to:count), "
    "a=0.01:100:9:log or a=1,2,5. Give one or two."
)


def sweep(
    source: ScenarioArgument,
    vary: Annotated[list[str], Option(metavar="NAME=VALUES", help=_VARY)],
    as_json: JsonOption = False,
    out: Annotated[Path | None, Option(help="Write the table to a .csv instead of printing it.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
) -> None:
    """Vary one or two numbers of a scenario, and tabulate where each strategy ends."""
    output.check_output(out, (".csv",))
    grid = Sweep(core.load(source), map(_axis, vary))
    pieces, failure = [compute(grid, range(0))], None
    try:
        _compute(grid, scheduler, pieces.append)
    except KeyboardInterrupt:
        pass
    except Exception as error:  # Dask passes on whatever went wrong on any of its machines
        if scheduler is None or isinstance(error, InputError):
            raise
        failure = f"{type(error).__name__}: {' '.join(str(error).split())}"

    result = SweepResult.join(pieces)
    _write(result, as_json, out)
    if errors := [error for error in result.errors if error]:
        print(f"Invalid points: {len(errors):,} of {grid.size:,}. The first: {errors[0]}", file=sys.stderr)
    reached = f"after {len(result.points):,} of {grid.size:,} points"
    if failure:
        raise InputError("scheduler", f"The cluster failed {reached}. {failure}")
    if len(result.points) < grid.size:
        print(f"Stopped {reached}.", file=sys.stderr)
        raise Exit(INTERRUPTED)


def _axis(text: str) -> Axis:
    try:
        return Axis.parse(text)
    except InputError as error:
        raise InputError(f"--vary {text[:80]}", error.cause) from None


def _compute(grid: Sweep, scheduler: str | None, keep: Callable[[SweepResult], None]) -> None:
    """Hand over each piece as it is finished, so that an interruption loses none."""
    coming = computed_pieces(grid, scheduler)
    with output.showing_progress():  # even the first piece may hold a long run or proof
        keep(first := next(coming))
    if len(first.points) < grid.size:  # a quick sweep, or a refusal, needs no bar
        with output.progress_bar(grid.size, "points") as show:
            show(len(first.points))
            for piece in coming:
                keep(piece)
                show(int(piece.points[-1]) + 1)


def _write(result: SweepResult, as_json: bool, out: Path | None) -> None:
    if out and len(result.points):
        output.write_output(out, to_csv(*result.table()))
    if as_json:
        output.print_json(_as_json(result))
    elif not out:
        print(to_csv(*result.table()), end="")


def _as_json(result: SweepResult) -> dict[str, Any]:
    paths = result.sweep.paths
    points = [
        {
            "values": dict(zip(paths, values, strict=True)),
            "q_star": or_none(result.q_star[index]),
            "certified": None if error else bool(result.certified[index]),
            "error": error,
            "strategies": [
                {
                    "name": ends.name,
                    "id": ends.id,
                    "shares": None if error else list(map(or_none, ends.shares[index])),
                    "average": or_none(ends.average[index]),
                    "gap": or_none(result.q_star[index] - ends.average[index]),
                    "played": None if error else list(map(or_none, ends.played[index])),
                    "received": or_none(ends.received[index]),
                }
                for ends in result.strategies
            ],
        }
        for index, (values, error) in enumerate(zip(result.values.tolist(), result.errors, strict=True))
    ]
    axes = {path: values.tolist() for path, values in zip(paths, result.sweep.values, strict=True)}
    return {"axes": axes, "points": points, "finished": len(points) == result.sweep.size}
