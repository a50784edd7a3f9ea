"""People's choices, replayed in a game.

table ─> sheet ─> columns ─> labels ─┐
chat ─> codes ───────────────────────┴─> reader ─> scoring (resemblance) ─> Replay
"""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from core.analysis import analyze
from core.choices.labels import LabelMap, UnknownLabels
from core.choices.reader import Choices, Source, check_size, read_choices
from core.choices.scoring import Person, Replay, score
from core.errors import InputError, at
from core.scenario import Scenario
from core.scenario.files import decode, read_bytes

__all__ = ["Choices", "Person", "Replay", "Source", "read_choices", "replay", "score"]


def replay(
    scenario: Scenario,
    files: str | PathLike[str] | Iterable[str | PathLike[str]],
    column: str | None = None,
    group: str | None = None,
    mapping: LabelMap | None = None,
) -> Replay:
    """Score the choices in CSV or TSV files, or the result codes in saved chats, in the scenario's game.

    `column` and `group` are the headings of the choices and of the participants. By default the usual
    headings are looked for; an empty `group` makes each file one player. `mapping` gives labels their arms,
    by name or by number from 0, or "skip". The result's `notes` say what was left out or decided.
    """
    paths = [Path(file) for file in ([files] if isinstance(files, str | PathLike) else files)]
    short = len({path.name for path in paths}) == len(paths)
    sources: list[Source] = []
    for path in paths:
        content = read_bytes(path)
        with at(str(path)):
            sources.append((path.name if short else str(path), decode(content)))
        check_size(sources)
    choices = read_choices(scenario, sources, column, group, mapping)
    if isinstance(problem := choices.problem, UnknownLabels):
        advice = f"Give a map from labels to arms, such as {problem.example}."
        raise InputError(problem.field, f"{problem.cause} {advice}")
    if problem:
        raise problem
    return score(scenario, analyze(scenario), choices.players, choices.notes)
