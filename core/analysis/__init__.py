"""Q*, its maximisers, the equilibria and the hypotheses of the theorem."""

from core.analysis.assemble import analyze
from core.analysis.integral import potential_steps, potential_values
from core.analysis.optimum import Optimum, optima_of, optima_work
from core.analysis.potential import potential_of
from core.analysis.report import Analysis, Equilibrium, Hypothesis, Potential, Witness
from core.analysis.solution import equilibria_of

__all__ = [
    "Analysis",
    "Equilibrium",
    "Hypothesis",
    "Optimum",
    "Potential",
    "Witness",
    "analyze",
    "equilibria_of",
    "optima_of",
    "optima_work",
    "potential_of",
    "potential_steps",
    "potential_values",
]
