"""Files and DataFrames as text, which is all that the reader sees."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from charset_normalizer import from_bytes

from core.choices import limits
from core.errors import InputError
from core.limits import FILE_BYTES
lazy from core.choices.workbook import sheets_as_csv

# The encodings of Excel's "CSV UTF-8", "Unicode Text" and "CSV". charset-normalizer checks that the whole
# file decodes, but is given one byte to judge by looks: from more, it takes some short lists of names in
# valid UTF-8 for another encoding.
_DECODING: dict[str, Any] = {
    "cp_isolation": ["utf_8", "utf_16", "cp1252"],
    "steps": 1,
    "chunk_size": 1,
    "threshold": math.inf,
    "preemptive_behaviour": False,
}
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Source(NamedTuple):
    """A table or a chat. `sheet` is its name in a workbook.

    A `separator` is given where it is known, and `headed` where the first row is known to be the headings.
    """

    name: str
    text: str
    sheet: str = ""
    separator: str = ""
    headed: bool = False

    @property
    def place(self) -> str:
        return f"{self.name}, {self.sheet}" if self.sheet else self.name


def from_file(name: str, content: bytes, workbook_bytes: int = limits.WORKBOOK_BYTES) -> list[Source]:
    """The text of a file, or of each sheet of a workbook that unzips to at most `workbook_bytes`."""
    if content.startswith(_OLD_OFFICE):
        raise InputError(name, "This is an .xls workbook, or has a password. Save it as plain .xlsx or CSV.")
    if content.startswith(_ZIP):
        try:
            sheets = sheets_as_csv(content, workbook_bytes)
        except InputError as error:
            raise error.under(name) from None
        return [Source(name, text, title if len(sheets) > 1 else "") for title, text in sheets.items()]
    text = from_bytes(content, **_DECODING).best()
    if text is None:
        raise InputError(name, "This is neither text nor a workbook. Save it as “CSV UTF-8” or as .xlsx.")
    return [Source(name, str(text))]


def from_frame(name: str, frame: Any) -> Source:
    """A pandas DataFrame or Series. An index counts as a column if it has a name."""
    if len(frame) > limits.ROWS:
        raise limits.too_many_rows()
    if getattr(frame, "columns", frame.index).nlevels > 1 and frame.ndim > 1:
        raise InputError(name, "Its columns have several levels. Flatten them to one.")
    text = frame.to_csv(index=any(level is not None for level in frame.index.names), lineterminator="\n")
    return Source(name, text, separator=",", headed=True)


def check_size(sources: Sequence[Source]) -> None:
    if len(sources) > limits.FILES or sum(len(source.text) for source in sources) > FILE_BYTES:
        cause = f"At most {limits.FILES} files, of {FILE_BYTES // 2**20} MB in all, can be read at once."
        raise InputError("", cause)
    lines = sum(max(source.text.count("\n"), source.text.count("\r")) for source in sources)
    if lines > 2 * limits.ROWS:  # blank lines may double a file's length
        raise limits.too_many_rows()
