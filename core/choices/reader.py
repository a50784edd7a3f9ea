"""From files and pasted chats to each player's plays. Whatever is left out or decided is said in a note."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePath

import numpy as np

from core import limits
from core.choices import chat, codes, columns
from core.choices.labels import SKIP, LabelMap, assign, listed, question
from core.choices.sheet import Sheet, read_sheet, tidy
from core.errors import InputError, quoted
from core.result import Integers
from core.scenario import Scenario, catalogue

FILES = 500
_NOTES_A_FILE = 8

Source = tuple[str, str]  # a name and a text


@dataclass
class Choices:
    """What was read. If there is a `problem`, the rest holds what was learnt before it, to help mend it.

    `players` holds each one's arms. `labels` gives each label in the tables its arm, SKIP or None (unknown).
    `headings` are the tables' columns, of which `column` and `group` were used in the first.
    """

    players: dict[str, Integers] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    column: str = ""
    group: str = ""
    labels: dict[str, int | None] = field(default_factory=dict)
    problem: InputError | None = None


def read_choices(
    scenario: Scenario,
    sources: Sequence[Source],
    column: str | None = None,
    group: str | None = None,
    mapping: LabelMap | None = None,
) -> Choices:
    """Read tables and chats as plays of the scenario's game."""
    reader = _Reader(scenario)
    try:
        reader.read(sources, column, group, mapping or {})
    except InputError as error:
        reader.choices.problem = error
    return reader.choices


def check_size(sources: Sequence[Source]) -> None:
    if len(sources) > FILES or sum(len(text) for _, text in sources) > limits.FILE_BYTES:
        cause = f"At most {FILES} files, of {limits.FILE_BYTES // 2**20} MB in all, can be read at once."
        raise InputError("", cause)
    if sum(max(text.count("\n"), text.count("\r")) for _, text in sources) > 2 * columns.ROWS:
        raise columns.too_many_rows()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


class _Reader:
    def __init__(self, scenario: Scenario) -> None:
        self.choices = Choices()
        self.arms, self.mark = scenario.game.arm_names, codes.game_mark(scenario)
        self.seen: set[codes.Code] = set()
        self.taken: Counter[str] = Counter()
        self.plays = 0

    def read(
        self, sources: Sequence[Source], column: str | None, group: str | None, mapping: LabelMap
    ) -> None:
        check_size(sources)
        tables: list[tuple[str, columns.Column]] = []
        for name, text in sources:
            with _inside(name):
                names = [column] if column else columns.CHOICE_HEADINGS
                sheet = read_sheet(text, names)
                if chat.has_codes(text, intact=bool(sheet.find(names))):
                    self._add_chat(name, text)
                else:
                    tables.append((name, self._read_table(sheet, column, group)))
            if sum(table.rows for _, table in tables) > columns.ROWS:
                raise columns.too_many_rows()
        self._assign_labels(tables, mapping)
        for name, table in tables:
            with _inside(name):
                self._add_table(name, table)
        if not self.choices.players:
            raise InputError("", " ".join(["There are no choices to replay.", *self.choices.notes[:4]]))

    def _read_table(self, sheet: Sheet, column: str | None, group: str | None) -> columns.Column:
        choices = self.choices
        choices.headings = list(dict.fromkeys([*choices.headings, *filter(None, sheet.headings)]))
        table = columns.read_column(sheet, column, group)
        choices.column, choices.group = choices.column or table.heading, choices.group or table.group
        people = f", and participants from {quoted(table.group)}" * bool(table.group)
        note = f"Choices were read from the column {quoted(table.heading)}{people}."
        if table.heading and note not in choices.notes:
            choices.notes.append(note)
        return table

    def _assign_labels(self, tables: list[tuple[str, columns.Column]], mapping: LabelMap) -> None:
        places: dict[str, str] = {}
        for name, table in tables:
            places = {label: f"{name}, line {line}" for label, line in table.labels.items()} | places
            if len(places) > columns.LABELS:
                raise columns.too_many_labels()
        labels = self.choices.labels = assign(sorted(places), self.arms, mapping)
        if unknown := [label for label, arm in labels.items() if arm is None]:
            raise question(unknown, self.arms, places)
        readings = [
            f"{quoted(label)} as {quoted(self.arms[arm])}"
            for label, arm in labels.items()
            if arm is not None and arm != SKIP and label != self.arms[arm]
        ]
        if readings:
            self.choices.notes.append(f"Read {', '.join(readings[:12])}{', …' * (len(readings) > 12)}.")

    def _add_table(self, source: str, table: columns.Column) -> None:
        arms = np.array([self.choices.labels[label] for label in table.labels], dtype=np.int64)
        nameless = [line for position, line in table.nameless.items() if arms[position] != SKIP]
        if nameless and len(table.players) > 1:
            cause = f"This row has a choice, but nothing under {quoted(table.group)}."
            raise InputError(f"line {min(nameless)}", f"{cause} Fill it in, or delete the row.")
        idle = []
        for name, positions in table.players.items():
            plays = arms[np.array(positions)]
            table.skipped["with no choice"] += int(np.sum(plays == SKIP))
            if np.any(plays != SKIP):
                self._add(name or PurePath(source).stem, plays[plays != SKIP])
            elif name:
                idle.append(name)
        skipped = [f"{counted(count, 'row')} {why}" for why, count in table.skipped.items() if count]
        notes = [f"Skipped {', '.join(skipped)}."] if skipped else []
        if not table.rows:
            notes.append("There are no rows of choices.")
        if idle:
            notes.append(f"No choice was made by {listed(idle, 'or')}.")
        if others := {mark.strip().removeprefix(codes.MARK_SIGN).upper() for mark in table.marks} - {
            self.mark,
            "",
        }:
            notes.append(f"This was played in {_game_of(min(others))}, but is scored in the present one.")
        self._note(source, notes + table.notes)

    def _add_chat(self, source: str, text: str) -> None:
        notes, repeats, other_games = [], 0, Counter[str]()
        for count, (line, sender, word) in enumerate(chat.find_codes(text), 1):
            if count > 2 * columns.PLAYERS:
                raise columns.too_many_players()
            try:
                code = codes.read_code(word)
                plays = code.plays(len(self.arms)) if code.mark == self.mark else None
            except InputError as error:
                signed = f", from {quoted(sender)}," * bool(sender)
                notes.append(f"The code on line {line}{signed} {error.cause}, and was skipped.")
                continue
            if code in self.seen:
                repeats += 1
            elif plays is None:
                other_games[code.mark] += 1
            else:
                self._add(sender or f"Player {code.sitting}", np.array(plays, dtype=np.int64))
            self.seen.add(code)
        summary = [
            f"Skipped {counted(n, 'code')} from {_game_of(mark)}." for mark, n in other_games.most_common(3)
        ]
        if repeats:
            summary.append(f"Skipped {counted(repeats, 'repeat')} of a code.")
        self._note(source, summary + notes)

    def _add(self, name: str, plays: Integers) -> None:
        name = unique = tidy(name)[: limits.NAME_LENGTH] or "Player"
        while unique in self.choices.players:
            self.taken[name] += 1
            unique = f"{name} ({self.taken[name] + 1})"
        self.choices.players[unique] = plays
        self.plays += len(plays)
        if len(self.choices.players) > columns.PLAYERS:
            raise columns.too_many_players()
        if self.plays > columns.ROWS:
            raise columns.too_many_rows()

    def _note(self, source: str, notes: list[str]) -> None:
        if len(notes) > _NOTES_A_FILE:
            notes = [*notes[:_NOTES_A_FILE], f"And {counted(len(notes) - _NOTES_A_FILE, 'more such note')}."]
        self.choices.notes += [f"{source}: {note}" for note in notes]


def _game_of(mark: str) -> str:
    title = _catalogue_titles().get(mark)
    return f"another game, {quoted(title)}" if title else "another game, or this one with other settings"


@cache
def _catalogue_titles() -> dict[str, str]:
    return {codes.game_mark(family): family.title for family in map(catalogue.family, catalogue.names())}


@contextmanager
def _inside(source: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(", ".join(filter(None, [source, error.field])), error.cause) from None
