"""What Python and the compiled loop agree on: the rows, the instructions, and the memory of one call."""

from enum import IntEnum, auto
from typing import NamedTuple

TRACKED_LANES = 8  # the first lanes, whose extremes between records can be kept
MOST_VISITED_ARMS = 16  # up to here, visiting every arm under a mask beats picking out the one played
LINE_BLOCK = 4  # the lines of a matrix are padded to a multiple of this
INSTRUCTION = 5  # integers: the operation, the row of its result, and three arguments
NEGLIGIBLE = 1e-300  # below this lie the subnormal numbers, on which some processors are very slow


class Memory(IntEnum):
    FULL = auto()
    WEIGHTED = auto()
    WINDOW = auto()
    DISCOUNTED = auto()


class Row:
    """The rows that every program has."""

    # Carried from step to step: Σ Δ and Σ Δ·f with their rounding errors, and the first failed check.
    TOTAL, TOTAL_LOST, EARNED, EARNED_LOST, FAULT_STEP, FAULT = range(6)
    CARRIED = 6
    # Given.
    RATE, START_WEIGHT, BETA, EPSILON, TOLERANCE, NOISE = range(6, 12)
    # Worked out in a step. Scores within SLACK of the best are tied.
    STEP, WEIGHT, NEW_TOTAL, SLACK, PLAY, PAYOFF, REWARD = range(12, 19)
    COUNT = 19


class Layout(NamedTuple):
    """A program's form. Blocks of rows are given by their first row, and have a row an arm unless noted."""

    arms: int
    choice: int
    slack_grows: int
    memory: int
    window: int
    # A large affine game has a matrix in place of a tape. If the scores read payoffs, its lines are columns,
    # which running sums add up. If not, its lines are rows, and only the payoff earned is worked out.
    line: int  # the length of a line, or 0
    products: int  # how many running sums there are: `line` or 0
    read_shares: int  # how many shares a step needs: all or none
    # The tape has three parts. These are where they end.
    prelude: int  # gives the same values at every step
    before_choice: int
    instructions: int
    # The rows of the first lane that each record keeps, besides the shares and the average.
    first_watched: int
    watched: int
    # What is carried from step to step. Each block of sums is followed by a block of their rounding errors.
    variables: int  # whatever the tape keeps
    counts: int
    sums: int  # `products` rows: the matrix times the counts and the weighted start
    # What a lane is given.
    start: int
    start_products: int  # `line` rows: the matrix times the start
    numbers: int  # the params of the game and of the strategy, or a small matrix
    # What a step works out. These rows belong to a thread, not to a lane.
    shares: int
    payoffs: int
    scores: int
    odds: int
    rows: int


class Extent(NamedTuple):
    """How much one call does."""

    first_lane: int
    end_lane: int
    lanes: int  # in the buffers
    group: int  # how many lanes keep their windows side by side. Every pack lies within a group
    mark_count: int
    tracked: int


class Buffers[T](NamedTuple):
    """The memory that one call of the loop works on. `shapes` gives the sizes."""

    layout: T
    tape: T
    scratch: T
    stored: T
    keys: T  # of the random streams
    history: T  # the last plays
    matrices: T  # one a game
    offsets: T  # where each lane's matrix starts
    weights: T
    schedule: T
    marks: T  # the step already reached, then each step to record
    records: T  # the shares, then the average
    extremes: T  # the lowest of those since the last record, then the highest
    watched: T


TYPES = Buffers(
    **dict.fromkeys(("layout", "tape", "keys", "offsets", "marks"), "int64"),
    **dict.fromkeys(("history", "schedule"), "uint8"),
    **dict.fromkeys(
        ("scratch", "stored", "matrices", "weights", "records", "extremes", "watched"), "float64"
    ),
)


def shapes(layout: Layout, extent: Extent, steps: int, games: int, is_scheduled: bool) -> Buffers[tuple]:
    tracked = extent.tracked if extent.group == 1 else TRACKED_LANES
    return Buffers(
        layout=(len(layout),),
        tape=(layout.instructions, INSTRUCTION),
        scratch=(layout.rows, extent.group),
        stored=(layout.shares, extent.lanes),
        keys=(extent.lanes,),
        history=(extent.lanes // extent.group, layout.window, extent.group),
        matrices=(games, layout.arms, layout.line),
        offsets=(extent.lanes,),
        weights=(steps if layout.memory == Memory.WEIGHTED else 0,),
        schedule=(steps if is_scheduled else 0,),
        marks=(extent.mark_count + 1,),
        records=(extent.mark_count, layout.arms + 1, extent.lanes),
        extremes=(extent.mark_count if extent.tracked else 0, 2, layout.arms + 1, tracked),
        watched=(extent.mark_count, layout.watched),
    )


LONG_FUNCTIONS = ("exp", "log", "sin", "cos", "tan", "tanh", "xlogx", "pow")  # chains of dozens of operations
# An instruction is (operation, row, a, b, c). Arithmetic sets the row from the rows a, b and c.
ARITHMETIC = (
    *("number", "copy", "add", "sub", "mul", "div", "neg", "abs", "min", "max", "mul0", "select"),
    *("ab+c", "ab-c", "c-ab", "flush", "sqrt", *LONG_FUNCTIONS),
)
# These fill a rows with draws from the random streams b, b + 1, …
DRAWS = ("uniform", "normal")
# These test a rows. If one fails, `Row.FAULT` becomes b plus its arm; a single row is of the arm played.
CHECKS = ("finite", "defined", "nonnegative")
AFTER_THE_CHOICE = (
    "chosen",  # fills a block with 1 for the arm played, and 0 for the others
    "pick",  # reads the arm played from the block a
    "put",  # writes the row a to the arm played in a block
    "keep",  # copies b rows from a
)
OPERATIONS = (*ARITHMETIC, *DRAWS, *CHECKS, *AFTER_THE_CHOICE)
