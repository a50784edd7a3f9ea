"""What Python and the compiled loop agree on."""

from enum import IntEnum, auto
from typing import Any, NamedTuple

TRACKED_LANES = 8  # the first lanes, whose extremes between records can be kept
FEW_ARMS = 16  # up to here, visiting every arm under a mask is faster than picking out the one played
LINE_BLOCK = 4  # the lines of a matrix are padded to a multiple of this


class Rule(IntEnum):
    """How an arm is chosen."""

    HIGHEST_BEST = auto()  # the best score, ties to the highest arm
    LOWEST_BEST = auto()
    RANDOM_BEST = auto()
    EXPLORE = auto()  # HIGHEST_BEST, or with probability KNOB any arm
    SOFTMAX = auto()  # of KNOB·score
    MIX = auto()  # at random; the `mix` rows hold the cumulative probabilities
    SCHEDULE = auto()  # as listed


class Memory(IntEnum):
    FULL = auto()
    WEIGHTED = auto()
    WINDOW = auto()
    DISCOUNTED = auto()


class Tally(IntEnum):
    """What a strategy adds up for each arm that it plays, besides the reward."""

    NOTHING = auto()
    PLAYS = auto()
    WEIGHTS = auto()


class Row:
    """The rows that every program has."""

    TOTAL, EARNED = range(2)  # Σ Δ and Σ Δ·r. The next two rows are their rounding errors
    RATE, START_WEIGHT, KNOB, TOLERANCE = range(4, 8)
    STEP, SLACK, PLAY, REWARD = range(8, 12)  # scores within SLACK of the best are tied
    FAULT_STEP, FAULT = range(
        12, 14
    )  # the first payoff (its arm) or score (arms + its arm) that was unusable
    COUNT = 14


class Layout(NamedTuple):
    """A program's form. Blocks of rows are given by their first row, and have a row an arm unless noted."""

    arms: int
    rule: int
    memory: int
    window: int
    tally: int
    # A large affine game has a matrix in place of a tape. If the scores read payoffs, its lines are columns,
    # which running sums add up. If not, its lines are rows, and only the payoff earned is worked out.
    line: int  # the length of a line, or 0
    products: int  # how many running sums there are: `line` or 0
    read_shares: int  # how many shares a step needs: all or none
    prelude: int  # how many instructions give the same value at every step
    instructions: int
    # The state. Each block of sums is followed by a block of their rounding errors.
    counts: int
    tallies: int  # two rows an arm: all the counts, then all the rewards
    sums: int  # `products` rows: the matrix times the counts and the weighted start
    # What a lane is given.
    start: int
    mix: int
    start_products: int  # `line` rows: the matrix times the start
    numbers: int  # the params, or a small matrix
    # What a step works out. These rows belong to a thread, not to a lane.
    shares: int
    payoffs: int
    scores: int
    odds: int
    extremes: int  # the lowest of each share and of the average, then the highest
    rows: int


class Buffers(NamedTuple):
    """The memory that one call of the loop works on. Reals are float64, and integers int64."""

    layout: Any
    tape: Any  # (instructions, 5): operation, result row, three argument rows
    scratch: Any  # (layout.rows, width)
    stored: Any  # (layout.shares, lanes)
    keys: Any  # (lanes,): of the random streams
    history: Any  # (packs, window, width), uint8: the last plays
    matrices: Any  # (games, arms, line)
    offsets: Any  # (lanes,): where each lane's matrix starts
    weights: Any  # (steps,)
    schedule: Any  # (steps,), uint8
    marks: Any  # the step already reached, then each step to record
    records: Any  # (marks, arms + 3, lanes): the shares, the average, the last play and its reward
    extremes: Any  # (marks, 2·(arms + 1), TRACKED_LANES)


class Extent(NamedTuple):
    """How much one call does."""

    first_pack: int
    end_pack: int
    lanes: int
    marks: int
    tracked_packs: int


OPERATIONS = (
    *("number", "copy", "add", "sub", "mul", "div", "neg", "abs", "min", "max", "mul0", "select"),
    *("ab+c", "ab-c", "c-ab"),
    *("sqrt", "exp", "log", "sin", "cos", "tan", "tanh", "xlogx", "pow"),
)
