"""Reading a payoff matrix when each lane needs a line of its own."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.engine.kernel.layout import LINE_BLOCK
from core.engine.native.control import Variable, each
from core.engine.native.values import INTEGER, Array, Value, fma, shuffle, spread


def _transposed(vectors: list[Value]) -> list[Value]:
    """From LINE_BLOCK entries a lane to LINE_BLOCK packs. This is far faster than gathering them."""
    if len(vectors) == 1:
        return [vectors[0].lane(entry) for entry in range(LINE_BLOCK)]
    while len(vectors) > 1:
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [shuffle(a, b, range(2 * a.width)) for a, b in pairs]
    while len(vectors) < LINE_BLOCK:
        vectors = [shuffle(both, both, range(odd, both.width, 2)) for odd in (0, 1) for both in vectors]
    return vectors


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

    def dot(self, arm: Value, rows: Array) -> Value:
        """The line of `arm` times `rows`."""
        total = Variable(spread(0, rows.width))
        for first, (block,) in self._blocks((arm,)):
            part = block[0] * rows[first]
            for index in range(1, LINE_BLOCK):
                part = fma(block[index], rows[first + index], part)
            total.value += part
        return total.value

    def _blocks(self, arms: tuple[Value, ...]) -> Iterator[tuple[int, list[list[Value]]]]:
        packs = [self.offsets + arm.to(INTEGER) * self.length for arm in arms]
        starts = [[pack.lane(lane) for lane in range(pack.width)] for pack in packs]
        for first in each(self.length, by=LINE_BLOCK):
            blocks = self.numbers.at(first).packs(LINE_BLOCK, stride=1)
            yield first, [_transposed([blocks[start] for start in lanes]) for lanes in starts]
