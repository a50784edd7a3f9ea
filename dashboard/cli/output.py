"""What the commands share: their arguments, and how they print."""

import json
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import monotonic
from typing import Annotated, Any

from typer import Argument, Option
lazy from rich.console import Console
lazy from rich.progress import Progress

from core import progress
from core.errors import InputError

_QUIET_SECONDS = 0.5  # work that ends sooner shows no progress

ScenarioArgument = Annotated[
    str, Argument(metavar="SCENARIO", help="A TOML file, a catalogue name or a share link.")
]
JsonOption = Annotated[bool, Option("--json", help="Print JSON and nothing else.")]


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def check_output(path: Path | None, suffixes: Sequence[str]) -> None:
    """Refuse a bad --out before the work is done, not after."""
    if path is None:
        return
    if path.suffix.lower() not in suffixes:
        raise InputError("--out", f"The name must end in {' or '.join(suffixes)}.")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError("--out", f"Cannot write {path}. Check that its folder exists and is writable.")


def write_output(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise InputError("--out", f"Cannot write {path}: {error.strerror}.") from None


def _new_bar(transient: bool = False) -> Progress:
    return Progress(console=Console(file=sys.stderr), redirect_stdout=False, transient=transient)


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, and the function that moves it."""
    with _new_bar() as bar:
        task = bar.add_task(f"{total:,} {unit}", total=total)
        yield lambda done: bar.update(task, completed=done)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show what the long steps inside report to `core.progress`, on standard error.

    A terminal gets a bar that goes away at the end. A pipe gets each step's name, once.
    """
    began = monotonic()
    named: set[str] = set()
    bar: Progress | None = None

    def show(task: str, fraction: float) -> None:
        nonlocal bar
        if monotonic() - began < _QUIET_SECONDS:
            return
        if sys.stderr.isatty():
            if bar is None:
                bar = stack.enter_context(_new_bar(transient=True))
                bar.add_task(task, total=1)
            bar.update(bar.task_ids[0], description=task, completed=fraction)
        elif task not in named:
            named.add(task)
            print(f"{task}…", file=sys.stderr, flush=True)

    with ExitStack() as stack, progress.watched(show):
        yield


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Ctrl-C sets the event instead of raising, so that work can stop where its results are whole.

    It also ends a `progress.budget`: a proof then claims less, and other long steps raise `Stopped`.
    """
    pressed = threading.Event()

    def remember(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, previous)  # a second Ctrl-C does not wait

    previous = signal.signal(signal.SIGINT, remember)
    try:
        with progress.budget(stop=pressed):
            yield pressed
    finally:
        signal.signal(signal.SIGINT, previous)
