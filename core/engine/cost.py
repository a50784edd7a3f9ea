"""What a run costs, estimated in nanoseconds on one core from its size alone.

The constants were fitted to timings of the general loop. Only the lack of a fused multiply-add changes them.
"""

from math import ceil

from core.caches import Cache, cached
from core.engine.kernel.layout import CHECKS, DRAWS, Memory
from core.engine.player import BatchKey
from core.engine.program import Program
from core.formula.tree import in_order
from core.strategies.definition import Choice
lazy from core.engine.native import compiler  # since it loads LLVM

MOST_NARROW_LANES = 3  # up to this many lanes run one at a time
PACK = 32  # lanes that are costed together, whatever this processor's vectors hold

# What an instruction takes for a single path, if not 1.
_COSTS: dict[str, float] = {
    **dict.fromkeys(CHECKS, 0.3),
    **dict.fromkeys(("div", "uniform"), 2),
    **dict.fromkeys(("log", "sin", "cos", "tan"), 8),
    **dict.fromkeys(("xlogx", "tanh"), 9),
    "sqrt": 4,
    "exp": 7,
    "normal": 12,
    "pow": 22,
}
_PATH_WITHOUT_FMA, _PACK_WITHOUT_FMA = 6, 20  # how many times longer a step then takes
# The longest tape, by its cost, that gets a loop of its own, and the cost of a run from which it does.
# Compiling takes about 2 ms for each unit of a tape's cost.
_SHORT_TAPE = 400
_WORTH_COMPILING = {_SHORT_TAPE: 3e7, 1_500: 5e9}
_WORTH_COMPILING_IN_ALL = 1e8  # for a short tape, whose runs have by then cost as much as compiling will
_PROGRAM_BYTES = 2**15  # that a cache keeps alive with each program
# It holds fewer programs than there are loops kept, or many busy programs would be compiled over and over.
_costs_so_far = Cache(megabytes=0.5)


@cached(megabytes=1, size=lambda _: _PROGRAM_BYTES)
def tape_cost(program: Program) -> float:
    repeated = (*DRAWS, *CHECKS)
    return sum(_COSTS.get(name, 1) * (count if name in repeated else 1) for name, count in program.operations)


def step_cost(key: BatchKey, lanes: int) -> float:
    program, layout = key.program, key.program.layout
    choosing = {Choice.MIX: 0.6, Choice.SCHEDULE: 0.6, Choice.SOFTMAX: 3.9}.get(Choice(layout.choice), 1.4)
    per_entry = 0.3 if not layout.products else 2.5 if layout.memory == Memory.WINDOW else 1
    fixed, over_arms = 10 + tape_cost(program), choosing * layout.arms + per_entry * layout.line
    weight = sum(_COSTS.get(node.op, 1) for node in in_order([key.weights])) if key.weights else 0
    if lanes <= MOST_NARROW_LANES:
        return weight + lanes * (fixed + over_arms) * (1 if compiler.has_fma() else _PATH_WITHOUT_FMA)
    pack = (2.2 * fixed + 4.5 * over_arms) * (1 if compiler.has_fma() else _PACK_WITHOUT_FMA)
    return weight + ceil(lanes / PACK) * pack


def record_cost(program: Program, lanes: int) -> float:
    return (program.layout.arms + 3) * (50 + 8 * lanes)


def setup_cost(program: Program, lanes: int) -> float:
    return 5e4 + lanes * program.lane_bytes


def count_run(program: Program, width: int, cost: float) -> float:
    """Add a run's `cost` to those of the runs since its program was last forgotten, and give their sum."""
    total: float = _costs_so_far.get((program, width), 0.0) + cost
    _costs_so_far.put((program, width), total, _PROGRAM_BYTES)
    return total


def is_worth_compiling(program: Program, cost: float, cost_so_far: float) -> bool:
    """Whether a run of this `cost` should get a loop of its own, alone or with the runs before it."""
    size = tape_cost(program) + program.layout.prelude
    if size <= _SHORT_TAPE and cost_so_far >= _WORTH_COMPILING_IN_ALL:
        return True
    return any(size <= longest and cost >= least for longest, least in _WORTH_COMPILING.items())
