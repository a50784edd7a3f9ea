"""The `bandit-commons` command. The commands import what is heavy lazily, so that --help is instant."""

import atexit
import gc
import sys

import typer

from core.errors import InputError
from dashboard.cli import dynamics, experiments, replay, serve, sweep

app = typer.Typer(
    help="Bandits whose payoffs depend on how often each arm has been played. With no command: serve.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(serve.serve)
app.command("list")(experiments.list_families)
app.command()(experiments.analyze)
app.command()(experiments.run)
app.command()(dynamics.dynamics)
app.command()(sweep.sweep)
app.command()(replay.replay)


def main() -> None:
    # Much of a short command's time would go on searching its imports for garbage, and again at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]  # Windows pipes have no β
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith(("--host", "--port", "--no-browser")):
        arguments.insert(0, "serve")
    try:
        app(arguments, prog_name="bandit-commons")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
