"""Q*, its maximisers, the equilibria and the hypotheses of the theorem."""

from core.analysis.assemble import analyze
from core.analysis.integral import potential_steps
from core.analysis.report import Analysis, Equilibrium, Hypothesis, Potential, Witness
from core.analysis.solution import optima

__all__ = [
    "Analysis",
    "Equilibrium",
    "Hypothesis",
    "Potential",
    "Witness",
    "analyze",
    "optima",
    "potential_steps",
]
