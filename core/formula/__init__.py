"""Mathematics as people type it: parsed by a grammar, then evaluated, differentiated or typeset."""

from core.formula.calculus import gradient, is_affine
from core.formula.evaluate import Evaluator, constant
from core.formula.latex import latex
from core.formula.names import RESERVED, parse, rename
from core.formula.tree import Node

__all__ = ["RESERVED", "Evaluator", "Node", "constant", "gradient", "is_affine", "latex", "parse", "rename"]
