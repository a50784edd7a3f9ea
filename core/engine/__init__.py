"""Plays strategies in games.

definition ─> player (program, tape) ─> batch (lanes) ─> kernel (the compiled loop) ─> recording ─> result
"""

from core.engine.estimates import state_bytes, work
from core.engine.laws import ChoiceLaw, choice_law
from core.engine.simulation import Simulation, simulate
from core.engine.traces import Outcome, Stepper, trace, trace_plays
lazy from core.engine.kernel import compiled

__all__ = [
    "ChoiceLaw",
    "Outcome",
    "Simulation",
    "Stepper",
    "choice_law",
    "is_compiled",
    "simulate",
    "state_bytes",
    "trace",
    "trace_plays",
    "warm_up",
    "work",
]


def is_compiled() -> bool:
    """Whether a simulation can start without waiting for the compiler."""
    return compiled.is_compiled()


def warm_up() -> None:
    """Load the loop, compiling it if this is the first use of the installation."""
    compiled.general(1)
    compiled.general(compiled.WIDE)
