"""One table's column of choices, split by participant, before its labels are given arms."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

from core.choices.labels import as_number, listed
from core.choices.sheet import Row, Sheet, filled_width, fold, tidy
from core.errors import InputError, quoted

CHOICE_HEADINGS = ("choice", "choices", "arm", "arms", "play", "plays", "action", "response")
_PEOPLE = ("participant", "subject", "student", "player")
GROUP_HEADINGS = (*_PEOPLE, *(f"{word} id" for word in _PEOPLE), "name")
MARK_HEADING = "game mark"
_STEP_HEADINGS = ("step", "trial", "round", "pull", "trial number", "trial index")
_TOTALS = {"total", "totals", "sum", "grand total", "mean", "average"}
LABELS = 1_000
PLAYERS = 2_000
ROWS = 1_000_000


@dataclass
class Column:
    """`players` holds, for each participant, the position in `labels` of each choice.

    `labels` gives the line on which each is first seen. Without a column of participants, the one name is
    empty. `nameless` gives the line on which each position first lacks a name. `skipped` counts the rows
    left out, by reason.
    """

    heading: str = ""
    group: str = ""
    labels: dict[str, int] = field(default_factory=dict)
    players: dict[str, "array[int]"] = field(default_factory=lambda: defaultdict(lambda: array("H")))
    nameless: dict[int, int] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    rows: int = 0


def read_column(sheet: Sheet, column: str | None, group: str | None) -> Column:
    """A `column` or `group` of None is found by its usual heading. An empty `group` means one player."""
    choices = _pick(sheet, "choices", column, CHOICE_HEADINGS) if sheet.headings or column else 0
    if choices is None:
        cause = f"Say which column holds the choices. The columns are {listed(sheet.headings, 'and', 12)}."
        raise InputError("", cause)
    people = None if group == "" else _pick(sheet, "participants", group, GROUP_HEADINGS, but=choices)
    headings = sheet.headings or ("",)
    found = Column(headings[choices], "" if people is None else headings[people])
    found.skipped["above the headings"] = sheet.above
    _collect(found, sheet, choices, people)
    return found


def _pick(sheet: Sheet, what: str, name: str | None, usual: Sequence[str], but: int = -1) -> int | None:
    found = sheet.find([name] if name else usual)
    if name and found == [but]:
        raise InputError("", f"The column {quoted(name)} cannot hold both the choices and the participants.")
    found = [index for index in found if index != but]
    if len(found) > 1:
        headings = [sheet.headings[index] for index in found]
        advice = "Say which." if len(set(headings)) > 1 else "Rename one."
        raise InputError("", f"The {what} could be in the column {listed(headings, 'or')}. {advice}")
    if name and not found:
        known = f"The columns are {listed(sheet.headings, 'and', 12)}." if sheet.headings else ""
        raise InputError("", f"There is no column {quoted(name)}. {known or 'The file has no headings.'}")
    return found[0] if found else None


def _collect(found: Column, sheet: Sheet, choices: int, people: int | None) -> None:
    steps, marks = (next(iter(sheet.find(names)), None) for names in (_STEP_HEADINGS, [MARK_HEADING]))
    positions, names, order = _Positions(found), _Names(found), _Order()
    for line, cells in _data_rows(found, sheet, choices):
        label = _cell(cells, choices)
        position = positions[label] if label in positions else positions.add(label, line)
        name = "" if people is None else names[_cell(cells, people)]
        found.players[name].append(position)
        if not name:
            found.nameless.setdefault(position, line)
        if marks is not None:
            found.marks.add(_cell(cells, marks))
        if steps is not None and order.goes_back(name, _cell(cells, steps)):
            advice = " If the file holds several people, choose their column." * (people is None)
            heading, steps = quoted(sheet.headings[steps]), None
            found.notes.append(
                f"{heading} goes back at line {line}. Rows are played in the file's order.{advice}"
            )


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _data_rows(found: Column, sheet: Sheet, choices: int) -> Iterator[Row]:
    width, first = len(sheet.headings) or 1, next(iter(sheet.headings), None)
    for (line, cells), following in pairwise(chain(sheet.rows(), [(0, [])])):
        found.rows += 1
        if found.rows > ROWS:
            raise too_many_rows()
        if len(cells) > width and filled_width(cells) > width:
            cause = f"This row has {filled_width(cells)} cells, but the table has only {width}."
            raise InputError(f"line {line}", f"{cause} Put a cell that holds the separator in quotes.")
        if not following[0] and choices and fold(cells[0]).rstrip(":") in _TOTALS:
            found.skipped["of totals"] += 1
        elif cells[0].strip() == first and tuple(map(tidy, cells[:width])) == sheet.headings:
            found.skipped["repeating the headings"] += 1
        else:
            yield line, cells


class _Order:
    """Watches a column of step numbers."""

    def __init__(self) -> None:
        self.last: dict[str, int] = {}

    def goes_back(self, name: str, cell: str) -> bool:
        step = int(cell) if cell.isdecimal() and len(cell) < 10 else as_number(cell)
        if step is None:
            return False
        earlier, self.last[name] = self.last.get(name, step), step
        return step < earlier


class _Positions(dict[str, int]):
    """The position among a column's labels of each cell as it was typed."""

    def __init__(self, column: Column) -> None:
        self.labels = column.labels

    def add(self, cell: str, line: int) -> int:
        if len(self) >= LABELS:
            raise too_many_labels()
        self.labels.setdefault(tidy(cell), line)
        return self.setdefault(cell, list(self.labels).index(tidy(cell)))


class _Names(dict[str, str]):
    """The participant that each cell names, as first spelled."""

    def __init__(self, column: Column) -> None:
        self.notes = column.notes
        self.first: dict[str, str] = {}

    def __missing__(self, cell: str) -> str:
        name = self.first.setdefault(fold(cell), tidy(cell))
        if len(self.first) > PLAYERS + 1:
            raise too_many_players()
        if name != tidy(cell) and name:
            self.notes.append(f"{quoted(tidy(cell))} was taken to be the same person as {quoted(name)}.")
        return self.setdefault(cell, name)


def too_many_players() -> InputError:
    return InputError("", f"At most {PLAYERS:,} participants can be read at once. Check their column.")


def too_many_rows() -> InputError:
    return InputError("", f"At most {ROWS:,} choices can be read at once.")


def too_many_labels() -> InputError:
    return InputError("", f"The choices take over {LABELS:,} different values. Check their column.")
