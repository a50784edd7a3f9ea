"""The one error that bad input raises, whichever interface it came through."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Something that the user gave cannot be used.

    `field` is its dotted path in the scenario (`game.payoffs.1`), or another short name, or empty.
    `symbol` is set when the cause is a name in a formula that could become a parameter.
    """

    def __init__(self, field: str, cause: str, symbol: str | None = None) -> None:
        # JSON can hold half a character, which nothing could print.
        field, cause = (text.encode(errors="replace").decode() for text in (field, cause))
        super().__init__(field, cause, symbol)
        self.field, self.cause, self.symbol = field, cause, symbol

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}" if self.field else self.cause

    def under(self, *path: str | int) -> InputError:
        """The same error, with its field moved below `path`."""
        field = ".".join(str(part) for part in (*path, self.field) if part != "")
        return InputError(field, self.cause, self.symbol)


@contextmanager
def at(*path: str | int) -> Iterator[None]:
    """Blame the field at `path` for any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise error.under(*path) from None


def quoted(value: object, longest: int = 40) -> str:
    """A user's value, cut short enough for a message."""
    text = str(value)
    return f"“{text[:longest]}…”" if len(text) > longest else f"“{text}”"


def nearest(word: str, valid: Iterable[str]) -> str:
    """The valid word most like `word`."""
    return get_close_matches(word[:40].lower(), list(valid), n=1, cutoff=0)[0]
