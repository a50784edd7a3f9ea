"""The lanes of players on one course, and the threads that move batches forward."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import accumulate, pairwise
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from core.engine import weights
from core.engine.cost import MOST_NARROW_LANES, step_cost
from core.engine.kernel.layout import TRACKED_LANES, Buffers, Extent, Row
from core.engine.player import Player
from core.errors import InputError
from core.result import Floats, Integers

LONGEST_CHUNK = 2**18  # steps, whose weights and schedule are held at once
_WORTH_A_THREAD = 3e5  # nanoseconds
_WORTH_COMPILING = 3e8
_LARGEST_SPECIALISED = 16, 400  # arms, and the cost of the tape


def _compiled() -> ModuleType:
    from core.engine.kernel import compiled  # late, since it loads LLVM

    return compiled


def is_compiled() -> bool:
    """Whether a simulation can start without waiting for the compiler."""
    return _compiled().is_compiled()


def warm_up() -> None:
    """Load the loop, compiling it if this is the first use of the installation."""
    for width in (1, _compiled().WIDE):
        _compiled().general(width)


def _aligned(*shape: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Zeros that start at a cache line, so that no pack straddles two."""
    size = int(np.dtype(dtype).itemsize * np.multiply.reduce(shape))
    raw = np.zeros(size + 64, np.uint8)
    first = -raw.ctypes.data % 64
    return raw[first : first + size].view(dtype).reshape(shape)


class Batch:
    """Each replica of each of `players` is a lane. They all share one course.

    After `run`, `records` has shape (marks, arms + 3, lanes) and, for the first `tracked` lanes, `extremes`
    has shape (marks, 2, arms + 1, tracked).
    """

    def __init__(self, players: Sequence[Player], tracked: int = 0, lanes: int | None = None) -> None:
        self.players, self.course, self.tracked, self.step = players, players[0].course, tracked, 0
        self.program = self.course.program
        self.layout = layout = self.program.layout
        replicas = [lanes or player.replicas for player in players]
        self.spans = [slice(*ends) for ends in pairwise(accumulate(replicas, initial=0))]
        self.lanes = sum(replicas)
        self.width = 1 if self.lanes <= MOST_NARROW_LANES else _compiled().WIDE
        self.packs = -(-self.lanes // self.width)
        self.step_cost = step_cost(self.program, self.lanes)

        replicas[-1] += self.packs * self.width - self.lanes  # spare lanes play too, unread
        owner = np.arange(len(players)).repeat(replicas)
        self.stored = _aligned(layout.shares, len(owner))
        self.stored[:] = np.array([player.first_rows for player in players]).T[:, owner]
        self.history = _aligned(self.packs, layout.window, self.width, dtype=np.uint8)
        self._keys = np.zeros(len(owner), np.int64)
        self._keys[: self.lanes] = np.concatenate([player.keys[:lanes] for player in players])
        self._matrices = np.array([player.columns for player in players])
        self._offsets = owner.astype(np.int64) * (layout.arms * layout.columns)

    def prepare(self, marks: Integers, pieces: int) -> list[Callable[[], None]]:
        """Up to `pieces` tasks that together move every lane to the last of `marks`, recording each."""
        course, arms, done, end = self.course, self.layout.arms, self.step, int(marks[-1])
        total, padded = self.stored[Row.TOTAL, 0], self.stored.shape[1]
        records = _aligned(len(marks), arms + 3, padded)
        extremes = np.empty((len(marks) if self.tracked else 0, 2, arms + 1, TRACKED_LANES))
        buffers = Buffers(
            *(
                *self.program.arrays,
                None,
                self.stored,
                self._keys,
                self.history,
                self._matrices,
                self._offsets,
            ),
            weights=weights.weights_of(course.weights, done, end, total) if course.weights else None,
            schedule=course.schedule.plays(done, end) if course.schedule and end > done else None,
            marks=np.concatenate([[done], marks], dtype=np.int64),
            records=records,
            extremes=extremes,
        )
        self.records: Floats = records[..., : self.lanes]
        self.extremes, self.step = extremes[..., : self.tracked], end
        pieces, tracked_packs = min(pieces, self.packs), -(-self.tracked // self.width)
        cuts = [self.packs * piece // pieces for piece in range(pieces + 1)]
        extents = [Extent(*ends, padded, len(marks), tracked_packs) for ends in pairwise(cuts)]
        return [partial(self._call, self._loop(), buffers, extent) for extent in extents]

    def _loop(self) -> Callable[..., None]:
        arms, tape_cost = _LARGEST_SPECIALISED
        is_small = self.layout.arms <= arms and self.program.tape_cost + self.layout.prelude <= tape_cost
        if is_small and self.step_cost * self.course.steps >= _WORTH_COMPILING:
            return _compiled().specialised(self.width, self.layout, self.program.tape)
        return _compiled().general(self.width)

    def _call(self, loop: Callable[..., None], buffers: Buffers, extent: Extent) -> None:
        buffers = buffers._replace(scratch=_aligned(self.layout.rows, self.width))
        loop(*(0 if array is None else array.ctypes.data for array in buffers), *extent)

    def errors(self) -> dict[int, InputError]:
        """What has gone wrong so far, by the index of the player."""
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


def available_threads() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run(batches: Sequence[Batch], marks: Integers, threads: int = 1) -> None:
    """Move `batches`, which are at one step, on to the last of `marks`."""
    cost = sum(batch.step_cost for batch in batches) * (int(marks[-1]) - batches[0].step)
    threads = max(1, min(threads, int(cost / _WORTH_A_THREAD)))
    by_cost = sorted(batches, key=lambda batch: batch.step_cost)
    tasks = [task for batch in by_cost for task in batch.prepare(marks, threads)[::-1]]

    def work() -> None:
        with suppress(IndexError):
            while True:
                tasks.pop()()

    # A pool of its own for each call: no visitor queues behind another, and none is lost in a fork.
    if (helpers := min(threads, len(tasks)) - 1) == 0:
        return work()
    with ThreadPoolExecutor(helpers) as pool:
        futures = [pool.submit(work) for _ in range(helpers)]
        work()
    for future in futures:
        future.result()
    return None
