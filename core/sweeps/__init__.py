"""Grids of runs, in which one or two numbers of a scenario vary."""

from core.sweeps.axis import Axis
from core.sweeps.grid import Sweep
from core.sweeps.result import StrategyEnds, SweepResult
from core.sweeps.runner import computed_pieces, sweep

__all__ = ["Axis", "StrategyEnds", "Sweep", "SweepResult", "computed_pieces", "sweep"]
