"""What a run costs, estimated in nanoseconds on one core from its size alone."""

from math import ceil

from core.engine.kernel.layout import FEW_ARMS, Memory, Rule
from core.engine.player import Course
from core.engine.program import Program, operation_cost
from core.formula.tree import in_order

MOST_NARROW_LANES = 3  # up to this many lanes run one at a time
PACK = 32  # lanes; fixed, so that costs are the same on every machine


def step_cost(course: Course, lanes: int) -> float:
    program, layout = course.program, course.program.layout
    per_arm = 0.6 + 0.8 * (layout.rule < Rule.MIX) + 2.5 * (layout.rule == Rule.SOFTMAX)
    per_entry = 0.3 if not layout.products else 2.5 if layout.memory == Memory.WINDOW else 1
    fixed, over_arms = 10 + program.tape_cost, per_arm * layout.arms + per_entry * layout.line
    weight = sum(operation_cost(node.op) for node in in_order([course.weights])) if course.weights else 0
    if lanes <= MOST_NARROW_LANES:
        return weight + lanes * (fixed + over_arms)
    return weight + ceil(lanes / PACK) * (2.2 * fixed + 4.5 * over_arms)


def record_cost(program: Program, lanes: int) -> float:
    return (program.layout.arms + 3) * (50 + 8 * lanes)


def setup_cost(program: Program, lanes: int) -> float:
    return 5e4 + lanes * program.lane_bytes


def is_worth_compiling(program: Program, cost: float) -> bool:
    """Whether a run of this `cost` should get a loop of its own. A large program would take too long."""
    layout = program.layout
    is_small = layout.arms <= FEW_ARMS and not layout.line and program.tape_cost + layout.prelude <= 250
    return is_small and cost >= 3e7
