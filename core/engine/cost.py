"""What a run costs, estimated in nanoseconds on one core from its size alone."""

from core.engine.kernel.layout import Memory, Rule, Tally
from core.engine.program import Program

MOST_NARROW_LANES = 3  # up to this many lanes run one at a time
_PACK = 32


def step_cost(program: Program, lanes: int) -> float:
    layout = program.layout
    per_arm = 2 + 4 * (layout.rule == Rule.SOFTMAX) + 3 * (layout.tally != Tally.NOTHING)
    per_column = 3 if layout.memory == Memory.WINDOW else 1.5
    single = 12 + per_arm * layout.arms + per_column * layout.columns + program.tape_cost
    return single * (lanes if lanes <= MOST_NARROW_LANES else 2 * -(-lanes // _PACK))


def record_cost(program: Program, lanes: int) -> float:
    return (program.layout.arms + 3) * (50 + 8 * lanes)


def setup_cost(program: Program, lanes: int) -> float:
    layout = program.layout
    return 5e4 + lanes * (10 * layout.shares + layout.window)


def is_worth_compiling(program: Program, cost: float) -> bool:
    """Whether a run of this `cost` should get a loop of its own. A large program would take too long."""
    is_small = program.layout.arms <= 16 and program.tape_cost + program.layout.prelude <= 400
    return is_small and cost >= 4e7
