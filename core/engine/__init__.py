"""Plays strategies in games.

scenario ─> player (program, tape) ─> batch (lanes) ─> kernel (the compiled loop) ─> recording ─> result
"""

from core.engine.batch import is_compiled, warm_up
from core.engine.estimates import state_bytes, work
from core.engine.simulation import Simulation, simulate
from core.engine.traces import trace, trace_plays

__all__ = ["Simulation", "is_compiled", "simulate", "state_bytes", "trace", "trace_plays", "warm_up", "work"]
