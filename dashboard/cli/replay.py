"""The command that scores recorded choices."""

import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import core
from core.errors import InputError, quoted
from dashboard.cli import output
from dashboard.cli.output import JsonOption, ScenarioArgument
lazy from core import tables
lazy from core.choices import Question, Replay
lazy from core.choices.questions import Remedy
lazy from core.choices.tabular.labels import parse_map
lazy from core.game import build_game
lazy from dashboard import wording
lazy from dashboard.scoreboard import words


def _named(text: str) -> Any:
    return Option(metavar="NAME", help=text)


def replay(
    source: ScenarioArgument,
    choices: Annotated[
        list[Path],
        Argument(metavar="CHOICES...", help="CSV, TSV or .xlsx files, or saved chats with result codes."),
    ],
    column: Annotated[
        str | None, _named("The column of choices, or a pattern such as choice_* for a column a step.")
    ] = None,
    group: Annotated[
        list[str] | None, _named('The column of participants; "" makes each file one player. Repeatable.')
    ] = None,
    mapping: Annotated[
        list[str] | None,
        Option(
            "--map", metavar="MAX=1,MEL=0", help="Each label's arm: its name, its number from 0, or skip."
        ),
    ] = None,
    where: Annotated[
        list[str] | None, Option(metavar="COLUMN=VALUE", help="Keep only these rows. Repeatable.")
    ] = None,
    order: Annotated[
        list[str] | None,
        _named("Sort each player's rows by this column; \"\" keeps the file's order. Repeatable."),
    ] = None,
    reward: Annotated[str | None, _named('The column of rewards; "" leaves them out.')] = None,
    ignore: Annotated[list[str] | None, _named("A column that does not split the rows. Repeatable.")] = None,
    sheet: Annotated[list[str] | None, _named("The sheet of a workbook to read. Repeatable.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE.csv", help="Also write a row for each player.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Score recorded choices in a scenario's game."""
    output.check_output(out, [".csv"])
    if out and out.exists() and any(path.exists() and out.samefile(path) for path in choices):
        raise InputError("--out", "This would overwrite a file of choices. Give another name.")
    try:
        result = core.replay(
            core.load(source),
            choices,
            column,
            group,
            parse_map(mapping or ()),
            where=_filters(where or []),
            order=order,
            reward=reward,
            ignore=ignore,
            sheet=sheet,
        )
    except Question as question:
        raise InputError(
            question.field, "\n  ".join([question.reason, *question.ways(_as_options)])
        ) from None
    for note in result.notes:
        if as_json or note != result.mismatch:
            print(note, file=sys.stderr)
    if out:
        output.write_output(out, tables.to_csv(*result.table()))
    if as_json:
        output.print_json(result.to_json())
    else:
        _print(result)


def _filters(pairs: list[str]) -> dict[str, list[str]]:
    filters: dict[str, list[str]] = {}
    for pair in pairs:
        found = re.fullmatch(r"([^=]*[^=!<>])==?(.*)", pair, re.DOTALL)
        if not found:
            raise InputError("--where", f"{quoted(pair)} is not column=value. Write it as in task=bandit.")
        filters.setdefault(found[1].strip(), []).append(found[2])
    return filters


def _as_options(remedy: Remedy) -> str:
    """A remedy as it is typed in any shell: double quotes work on Windows too."""
    flag, given = "--map" if remedy.option == "mapping" else f"--{remedy.option}", remedy.value
    if isinstance(given, Mapping):
        given = [f"{key}={value}" for key, value in given.items()]

    def quote(text: str) -> str:
        return shlex.quote(text) if shlex.quote(text) == text or re.search(r'["$`\\!]', text) else f'"{text}"'

    return " ".join(f"{flag} {quote(text)}" for text in ([given] if isinstance(given, str) else given))


def _print(result: Replay) -> None:
    game = build_game(result.benchmarks.scenario.game)
    sentences = [*words.about_all(result, game), wording.coverage(result.analysis), result.mismatch]
    print(*filter(None, sentences), "", sep="\n")
    output.print_table(words.players_table(result.players, result, game))
    print(words.players_caption(result, game), end="\n\n")
    output.print_table(words.benchmarks_table(result, game))
    print(words.benchmarks_caption(result))
