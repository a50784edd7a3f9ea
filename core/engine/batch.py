"""The lanes of players on one course, as the memory that the loop works on."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.engine import weights
from core.engine.cost import MOST_NARROW_LANES, is_worth_compiling, step_cost
from core.engine.kernel.layout import TRACKED_LANES, Buffers, Extent, Row
from core.engine.player import Player
from core.errors import InputError
from core.result import Floats, Integers

LONGEST_CHUNK = 2**18  # steps, whose weights and schedule are held at once
Task = Callable[[], None]


def _aligned(*shape: int) -> Floats:
    """Zeros that start at a cache line, so that no pack straddles two."""
    raw = np.zeros(prod(shape) + 8)
    first = -raw.ctypes.data % 64 // 8
    return raw[first : first + prod(shape)].reshape(shape)


def _address(array: NDArray[Any] | None) -> int:
    return 0 if array is None else array.ctypes.data


class Batch:
    """Each replica of each of `players` is a lane. They all share one course.

    Once its tasks are done, `records` has shape (marks, arms + 3, lanes) and, for the first `tracked` lanes,
    `extremes` has shape (marks, 2, arms + 1, tracked).
    """

    def __init__(self, players: Sequence[Player], tracked: int = 0) -> None:
        from core.engine.kernel import compiled  # late, since it loads LLVM

        self.players, self.course, self.tracked, self.step = players, players[0].course, tracked, 0
        self.program, self._compiled = self.course.program, compiled
        self.layout = layout = self.program.layout
        replicas = [player.replicas for player in players]
        self.spans = [slice(*ends) for ends in pairwise(accumulate(replicas, initial=0))]
        self.lanes = sum(replicas)
        self.width = 1 if self.lanes <= MOST_NARROW_LANES else compiled.WIDE
        self.packs = -(-self.lanes // self.width)
        self.step_cost = step_cost(self.course, self.lanes)
        self._refusal: InputError | None = None

        spare = self.packs * self.width - self.lanes  # these lanes play too, unread
        replicas[-1] += spare
        self.stored = _aligned(layout.shares, self.lanes + spare)
        for player, span in zip(players, self.spans, strict=True):
            self.stored[:, span] = player.first_rows[:, None]
        self.stored[:, self.lanes :] = players[-1].first_rows[:, None]
        self.history = np.zeros((self.packs, layout.window, self.width), np.uint8)
        self._keys = np.concatenate([*(player.keys for player in players), np.zeros(spare, np.int64)])
        self._matrices = np.array([player.lines for player in players], order="C")
        self._offsets = np.arange(len(players), dtype=np.int64).repeat(replicas) * self._matrices[0].size

    def tasks(self, marks: Integers, most: int) -> list[Task]:
        """Up to `most` tasks that together move every lane to the last of `marks`, recording each."""
        if self._refusal:
            return []
        try:
            buffers = self._buffers(marks)
        except InputError as refusal:
            self._refusal = refusal
            return []
        self.records: Floats = buffers.records[..., : self.lanes]
        self.extremes: Floats = buffers.extremes[..., : self.tracked]
        self.step = int(marks[-1])

        if is_worth_compiling(self.program, self.step_cost * self.course.steps):
            loop = self._compiled.fastest(self.width, self.layout, self.program.tape)
        else:
            loop = self._compiled.general(self.width)
        count = min(most, self.packs)
        cuts = [self.packs * task // count for task in range(count + 1)]
        sizes = self.packs * self.width, len(marks), -(-self.tracked // self.width)
        return [partial(self._call, loop, buffers, Extent(*ends, *sizes)) for ends in pairwise(cuts)]

    def _buffers(self, marks: Integers) -> Buffers:
        course, arms, done, end = self.course, self.layout.arms, self.step, int(marks[-1])
        total = self.stored[Row.TOTAL, 0]
        return Buffers(
            *self.program.arrays,
            scratch=None,
            stored=self.stored,
            keys=self._keys,
            history=self.history,
            matrices=self._matrices,
            offsets=self._offsets,
            weights=weights.weights_of(course.weights, done, end, total) if course.weights else None,
            schedule=course.schedule.plays(done, end) if course.schedule and end > done else None,
            marks=np.concatenate([[done], marks], dtype=np.int64),
            records=_aligned(len(marks), arms + 3, self.packs * self.width),
            extremes=np.empty((len(marks) if self.tracked else 0, 2, arms + 1, TRACKED_LANES)),
        )

    def _call(self, loop: Callable[..., None], buffers: Buffers, extent: Extent) -> None:
        buffers = buffers._replace(scratch=_aligned(self.layout.rows, self.width))
        loop(*map(_address, buffers), *extent)

    def errors(self) -> dict[int, InputError]:
        """What has gone wrong so far, by the index of the player."""
        if self._refusal:
            return dict.fromkeys(range(len(self.players)), self._refusal)
        errors, steps, total = {}, self.stored[Row.FAULT_STEP], float(self.stored[Row.TOTAL, 0])
        if self.course.weights or steps.any():
            for index, (player, span) in enumerate(zip(self.players, self.spans, strict=True)):
                if not total * max(1.0, player.game.scale) <= weights.LARGEST:
                    errors[index] = weights.overflow(self.step)
                elif steps[span].any():
                    lane = span.start + np.argmin(np.where(steps[span] > 0, steps[span], np.inf))
                    errors[index] = player.blame(int(self.stored[Row.FAULT, lane]), int(steps[lane]))
        return errors

    def check(self) -> None:
        for error in self.errors().values():
            raise error
