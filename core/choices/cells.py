"""The text of cells: tidied for show, folded for comparing, and read as numbers."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple, Self

import numpy as np

from core.limits import PAYOFF
from core.result import Floats, Integers

MISSING = {"", "-", "--", "–", "—", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n"}  # as folded

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_GUARD = re.compile(r"(?:^|(?<=;))'(?=\s*[-+=@＝＋－＠])")
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,9})(?:[.,]0*)?(?:e[+-]?0+)?", re.ASCII)
_DECORATION = re.compile(r"[\s$€£¥']")
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def tidy(cell: str) -> str:
    """A cell without stray spaces, control characters, or the apostrophe that guards it in a spreadsheet."""
    visible = _CONTROL.sub(" ", _INVISIBLE.sub("", cell)).strip()
    return unicodedata.normalize("NFC", " ".join(_GUARD.sub("", visible).split()))  # one spelling of é


def fold(cell: str) -> str:
    """A cell without regard to case, spacing, a full stop or the spelling of a whole number."""
    text = tidy(_normal(cell)).casefold()
    number = _WHOLE_NUMBER.fullmatch(text)
    return str(int(number[1])) if number else text.rstrip(".")


def _normal(cell: str) -> str:
    """With plain digits, signs and letters for full-width and typographic ones."""
    return unicodedata.normalize("NFKC", cell).replace("−", "-")


def whole_number(cell: str) -> int | None:
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text := fold(cell)) else None


class NotANumber(ValueError):
    """`cell` is not a number, or could be two."""

    def __init__(self, cell: str) -> None:
        self.cell = cell


class Column(NamedTuple):
    """A column's different `values`, in order of appearance, and the position among them of each row's."""

    values: list[str]
    codes: Integers

    @classmethod
    def of(cls, cells: Sequence[str]) -> Self:
        positions: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(positions.__getitem__, cells), np.int64, len(cells))
        return cls(list(positions), codes)

    def take(self, rows: Integers) -> Column:
        """Only these rows, and only the values that they hold."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        values = [self.values[code] for code in np.flatnonzero(used).tolist()]
        return Column(values, (np.cumsum(used) - 1)[codes])

    def merged(self, key: Callable[[str], str] = fold) -> Column:
        """Values with the same `key` made one, in its first spelling."""
        keys = Column.of([key(value) for value in self.values])
        firsts = np.unique(keys.codes, return_index=True)[1]
        return Column([tidy(self.values[first]) for first in firsts.tolist()], keys.codes[self.codes])

    def first_row(self, value: str) -> int:
        return int(np.argmax(self.codes == self.values.index(value)))

    def numbers(self) -> Floats:
        """Each row's number, with a decimal point or comma, or NaN where it is missing."""
        try:
            return plain_numbers(self.values)[self.codes]
        except ValueError:
            plain = [_DECORATION.sub("", _normal(value)) for value in self.values]
            # 1,250 is a decimal only beside a number such as 0,5, which cannot have thousands.
            commas = any("," in text and not _THOUSANDS_OR_DECIMALS.fullmatch(text) for text in plain)
            pairs = zip(self.values, plain, strict=True)
            return plain_numbers([_number(value, text, commas) for value, text in pairs])[self.codes]


def plain_numbers(cells: Sequence[str] | Sequence[float]) -> Floats:
    """Raises ValueError unless Python reads them all. One that is too large to add up counts as missing."""
    numbers = np.fromiter(map(float, cells), np.float64, len(cells))
    return np.where(np.abs(numbers) <= PAYOFF, numbers, np.nan)


def _number(cell: str, text: str, decimal_commas: bool) -> float:
    if text.casefold().rstrip(".") in MISSING or text.startswith("#"):  # as #DIV/0! does
        return np.nan
    if decimal_commas:
        text = text.replace(",", ".")
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise NotANumber(cell) from None
