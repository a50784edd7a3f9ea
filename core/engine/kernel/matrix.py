"""Reading a payoff matrix when each lane needs a line of its own."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.engine.kernel.layout import LINE_BLOCK
from core.engine.native.control import Variable, each
from core.engine.native.fused import fma
from core.engine.native.values import INTEGER, WORD, Array, Value, shuffle, spread


def _joined(vectors: list[Value]) -> Value:
    while len(vectors) > 1:
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [shuffle(a, b, range(2 * a.width)) for a, b in pairs]
    return vectors[0]


def _transposed(pairs: list[Value]) -> list[Value]:
    """From two entries a lane to two packs. This is far faster than gathering them."""
    width = len(pairs)
    if width == 1:
        return [pairs[0].lane(0), pairs[0].lane(1)]
    even, odd = _joined(pairs[::2]), _joined(pairs[1::2])
    lanes = [lane // 2 * 2 + lane % 2 * width for lane in range(width)]
    return [shuffle(even, odd, [lane + entry for lane in lanes]) for entry in (0, 1)]


@dataclass
class Matrix:
    """Each lane's matrix starts at its own one of `offsets`, and has a line of `length` entries an arm."""

    numbers: Array
    offsets: Value
    length: int

    def entries(self, *arms: Value) -> Iterator[tuple]:
        """Loop along the lines of `arms`, giving the place and the entry of each."""
        for first, blocks in self._blocks(arms):
            for index, entries in enumerate(zip(*blocks, strict=True)):
                yield first + index, *entries

    def blocks_of_lone_lane(self, *arms: Value) -> Iterator[tuple]:
        """As `entries`, but `LINE_BLOCK` of them at a time, as a pack."""
        lines = [self.numbers.at(self._start(arm)).packs(LINE_BLOCK, stride=1) for arm in arms]
        for first in each(self.length, by=LINE_BLOCK):
            yield first, *(line[first] for line in lines)

    def dot(self, arm: Value, rows: Array) -> Value:
        """The line of `arm` times `rows`."""
        total = Variable(spread(0, rows.width))
        for first, (block,) in self._blocks((arm,)):
            part = block[0] * rows[first]
            for index in range(1, LINE_BLOCK):
                part = fma(block[index], rows[first + index], part)
            total.value += part
        return total.value

    def _start(self, arm: Value) -> Value:
        return self.offsets + arm.to(WORD).to(INTEGER) * self.length

    def _blocks(self, arms: tuple[Value, ...]) -> Iterator[tuple[int, list[list[Value]]]]:
        starts = [self._start(arm).lanes() for arm in arms]
        for first in each(self.length, by=LINE_BLOCK):
            yield first, [self._block(first, lanes) for lanes in starts]

    def _block(self, first: int, starts: list[Value]) -> list[Value]:
        pairs = [self.numbers.at(first + entry).packs(2, stride=1) for entry in range(0, LINE_BLOCK, 2)]
        return [pack for pair in pairs for pack in _transposed([pair[start] for start in starts])]
