"""A CSV or TSV text as a table: its separator, its heading row, and the rows below it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from core.errors import InputError

COLUMNS = 2_000
_SEPARATORS = "\t;,"  # a tie goes to the first, since a comma may be a decimal mark
_SAMPLE_ROWS, _SAMPLE_LENGTH = 100, 200_000
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_GUARD = re.compile(r"(?:^|(?<=;))'(?=\s*[-+=@])")
_NUMBER = re.compile(r"([+-]?\d{1,9})(?:[.,]0*)?(?:e[+-]?0+)?", re.ASCII)

Row = tuple[int, list[str]]  # the line on which it ends, and its cells


def tidy(cell: str) -> str:
    """A cell without stray spaces, control characters, or the apostrophe that guards it in a spreadsheet."""
    return " ".join(_GUARD.sub("", _CONTROL.sub(" ", cell).strip()).split())


def fold(cell: str) -> str:
    """A cell without regard to case, spacing, a full stop or the spelling of a whole number."""
    text = tidy(unicodedata.normalize("NFKC", cell)).casefold().replace("−", "-")
    number = _NUMBER.fullmatch(text)
    return str(int(number[1])) if number else text.rstrip(".")


def fold_heading(cell: str) -> str:
    return re.sub(r"[ _.-]", "", fold(cell))


@dataclass(frozen=True)
class Sheet:
    """`above` counts the rows before the heading. A bare list of choices has no `headings`."""

    text: str
    separator: str
    headings: tuple[str, ...]
    above: int

    def find(self, names: Sequence[str]) -> list[int]:
        """The columns whose heading is one of `names`."""
        wanted = {fold_heading(name) for name in names}
        found = [index for index, heading in enumerate(self.headings) if fold_heading(heading) in wanted]
        return [index for index in found if self.headings[index] in names and len(names) == 1] or found

    def rows(self) -> Iterator[Row]:
        """The rows below the heading that are not blank."""
        return islice(_rows(self.text, self.separator), self.above + bool(self.headings), None)


def read_sheet(text: str, names: Sequence[str]) -> Sheet:
    """The table in `text`. Its heading row is one that holds one of `names`, or else its first full row."""
    wanted = {fold_heading(name) for name in names}
    best = max((_layout(text, separator, wanted) for separator in _SEPARATORS), key=lambda found: found[0])[1]
    if len(best.headings) > COLUMNS:
        raise InputError("", f"A table can have at most {COLUMNS:,} columns.")
    return best


def filled_width(cells: list[str]) -> int:
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell.strip()), 0)


def _layout(text: str, separator: str, wanted: set[str]) -> tuple[tuple[int, ...], Sheet]:
    """The table that `separator` gives, after a rank that says how well it fits."""
    sample: list[list[str]] = []
    with suppress(InputError):
        for _, cells in islice(_rows(text[:_SAMPLE_LENGTH], separator), _SAMPLE_ROWS):
            sample.append(cells[: COLUMNS + 1])
    widths = [filled_width(cells) for cells in sample]
    named = _named_rows(sample, wanted)
    usual, agree = max(Counter(widths).items(), key=lambda pair: pair[::-1], default=(0, 0))
    if named:
        row = max(named, key=lambda index: widths[index])
    elif usual > 1:
        row = next(
            index
            for index, cells in enumerate(sample)
            if sum(map(bool, cells)) * 2 > usual or widths[index] >= usual
        )
    else:
        return (0, 0, len(sample)), Sheet(text, separator, (), 0)
    headings = tuple(tidy(cell) for cell in sample[row][: widths[row]])
    return (bool(named), widths[row] if named else agree, usual), Sheet(text, separator, headings, row)


def _named_rows(sample: list[list[str]], wanted: set[str]) -> list[int]:
    """The rows that hold a wanted name, unless it recurs in its column as data does."""
    places: dict[tuple[int, str], list[int]] = {}
    names = {cell: fold_heading(cell) for cells in sample for cell in set(cells)}
    for row, cells in enumerate(sample):
        for column, cell in enumerate(cells):
            if names[cell] in wanted and (column or filled_width(cells) > 1 or _alone(sample[row:])):
                places.setdefault((column, names[cell]), []).append(row)
    return sorted(rows[0] for rows in places.values() if all(sample[row] == sample[rows[0]] for row in rows))


def _alone(rows: list[list[str]]) -> bool:
    """Whether these rows are one column, so that the first is its heading and not a table's title."""
    return all(filled_width(cells) == 1 for cells in rows[:2])


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 0
    try:
        for cells in reader:
            line = reader.line_num
            if any(map(str.strip, cells)) and not cells[0].startswith(("```", "sep=")):
                yield line, cells
    except csv.Error:
        cause = "A quotation mark here is not closed at the end of its cell, or the cell is far too long."
        raise InputError(f"line {line + 1}", cause) from None
