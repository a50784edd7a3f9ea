"""The lanes of players that can run side by side, as the memory that the loop works on."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from math import prod
from typing import Any

import numpy as np

from core import limits
from core.engine import weights
from core.engine.cost import MOST_NARROW_LANES, count_run, is_worth_compiling, step_cost
from core.engine.kernel.layout import Buffers, Extent, Row, shapes
from core.engine.player import Player
from core.engine.program import PLAYS, REWARDS
from core.errors import InputError
from core.result import Floats, Integers
from core.strategies.schedules import Plays
lazy from core.engine.kernel import compiled  # since it loads LLVM

LONGEST_CHUNK = 2**18  # steps, whose weights and schedule are held at once
Task = Callable[[], None]
_NO_WEIGHTS, _NO_PLAYS = np.empty(0), np.empty(0, np.uint8)


def _aligned(shape: tuple[int, ...]) -> Floats:
    """Zeros that start at a cache line, so that no pack straddles two."""
    if shape[-1] == 1:
        return np.zeros(shape)
    raw = np.zeros(prod(shape) + 8)
    first = -raw.ctypes.data % 64 // 8
    return raw[first : first + prod(shape)].reshape(shape)


class Batch:
    """Each replica of each of `players` is a lane. They all have the same `batch_key`.

    Once its tasks are done, `records` has shape (marks, arms + 1, lanes); `extremes` has shape
    (marks, 2, arms + 1, tracked), for the first `tracked` lanes; and `watched` holds the first lane's state.
    """

    def __init__(self, players: Sequence[Player], tracked: int = 0, steps: int | None = None) -> None:
        """`steps` is about how many will be played, if not the scenario's."""
        self.players, self.batch_key, self.tracked, self.step = players, players[0].batch_key, tracked, 0
        self.program = players[0].program
        self.layout = layout = self.program.layout
        replicas = [player.replicas for player in players]
        self.spans = [slice(*ends) for ends in pairwise(accumulate(replicas, initial=0))]
        self.lanes = sum(replicas)
        self.width = 1 if self.lanes <= MOST_NARROW_LANES else compiled.WIDE
        self.packs = -(-self.lanes // self.width)
        self.step_cost = step_cost(self.batch_key, self.lanes)
        cost = self.step_cost * (self.batch_key.steps if steps is None else steps)
        cost_so_far = count_run(self.program, self.width, cost)
        self._wants_own_loop = is_worth_compiling(self.program, cost, cost_so_far)
        self.awaits_own_loop = False
        has_lists = self.batch_key.weights or self.batch_key.schedule
        self.most_steps = LONGEST_CHUNK if has_lists else limits.STEPS  # in one call of `tasks`
        self._refusal: InputError | None = None

        spare = self.packs * self.width - self.lanes  # these lanes play too, unread
        replicas[-1] += spare
        self.stored = _aligned((layout.shares, self.lanes + spare))
        for player, span in zip(players, self.spans, strict=True):
            self.stored[:, span] = player.first_rows[:, None]
        self.stored[:, self.lanes :] = players[-1].first_rows[:, None]
        self.history = np.zeros((self.packs, layout.window, self.width), np.uint8)
        self.keys = np.concatenate([*(player.keys for player in players), np.zeros(spare, np.int64)])
        lines = [player.lines for player in players]
        self._matrices = np.array(lines) if lines[1:] else lines[0][None]
        self._offsets = np.arange(len(players), dtype=np.int64).repeat(replicas) * lines[0].size

    @classmethod
    def of_one_path(cls, player: Player, key: int, steps: int) -> Batch:
        """One lane of about `steps`. It watches each step's play, payoff and reward instead of its state."""
        self = cls([player], steps=steps)
        self.keys[0] = key
        self.layout = self.layout._replace(first_watched=Row.PLAY, watched=Row.COUNT - Row.PLAY)
        return self

    def tasks(self, marks: Integers, most: int, plays: Plays | None = None) -> list[Task]:
        """Up to `most` tasks that together move every lane to the last of `marks`, recording each.

        `plays`, if given, replace those of the players' schedule.
        """
        if self._refusal:
            return []
        extent = self._extent(len(marks))
        steps, is_scheduled = int(marks[-1]) - self.step, self.batch_key.schedule is not None
        sizes = shapes(self.layout, extent, steps, len(self.players), is_scheduled)
        try:
            buffers = self._buffers(marks, sizes, plays)
        except InputError as refusal:
            self._refusal = refusal
            return []
        self.records: Floats = buffers.records[..., : self.lanes]
        self.extremes: Floats = buffers.extremes[..., : self.tracked]
        self.watched: Floats = buffers.watched
        self.step += steps

        own_loop = None
        if self._wants_own_loop:
            own_loop = compiled.specialised(self.width, self.layout, self.program.tape)
            self.awaits_own_loop = own_loop is None
        loop = own_loop or compiled.general(self.width)

        def call(first_lane: int, end_lane: int) -> None:
            arrays = buffers._asdict() | {"scratch": _aligned(sizes.scratch)}
            lanes = {"first_lane": first_lane, "end_lane": end_lane}
            loop.bound_to(arrays, sizes._asdict(), extent._asdict() | lanes)()

        count = min(most, self.packs)
        cuts = [self.packs * task // count * self.width for task in range(count + 1)]
        return [partial(call, *ends) for ends in pairwise(cuts)]

    def stepping(self) -> Callable[[int], None]:
        """A function that plays and records one given arm. Unlike `tasks`, it makes its buffers only once."""
        extent, formula = self._extent(mark_count=1), self.batch_key.weights
        sizes = shapes(self.layout, extent, 1, len(self.players), is_scheduled=True)
        buffers = self._buffers(np.array([self.step + 1]), sizes, np.zeros(1, np.uint8))
        arrays = buffers._asdict() | {"scratch": _aligned(sizes.scratch)}
        call = compiled.general(self.width).bound_to(arrays, sizes._asdict(), extent._asdict())

        def play(arm: int) -> None:
            done = self.step
            if formula:
                buffers.weights[:] = weights.weights_of(formula, done, done + 1, self.stored[Row.TOTAL, 0])
            buffers.marks[0], buffers.marks[1], buffers.schedule[0] = done, done + 1, arm
            call()
            self.step, self.records, self.watched = done + 1, buffers.records, buffers.watched

        return play

    def _extent(self, mark_count: int) -> Extent:
        lanes = self.packs * self.width
        return Extent(
            first_lane=0,
            end_lane=lanes,
            lanes=lanes,
            group=self.width,
            mark_count=mark_count,
            tracked=self.tracked,
        )

    def _buffers(self, marks: Integers, sizes: Buffers[tuple], plays: Plays | None) -> Buffers[Any]:
        done, end, total = self.step, int(marks[-1]), self.stored[Row.TOTAL, 0]
        schedule, formula = self.batch_key.schedule, self.batch_key.weights
        if plays is None:
            plays = schedule.plays(done, end) if schedule and end > done else _NO_PLAYS
        extremes = _aligned(sizes.extremes)
        extremes[:, 0], extremes[:, 1] = np.inf, -np.inf
        return Buffers(
            layout=np.array(self.layout, np.int64),
            tape=self.program.tape,
            scratch=None,  # each task has its own
            stored=self.stored,
            keys=self.keys,
            history=self.history,
            matrices=self._matrices,
            offsets=self._offsets,
            weights=weights.weights_of(formula, done, end, total) if formula else _NO_WEIGHTS,
            schedule=plays,
            marks=np.concatenate([[done], marks], dtype=np.int64),
            records=_aligned(sizes.records),
            extremes=extremes,
            watched=np.empty(sizes.watched),
        )

    def final_values(self) -> Floats:
        """Shape (lanes, 2·arms + 2), at the last record: the shares, the average, `played` and `received`."""
        layout, rows, stored = self.layout, self.program.rows, self.stored[:, : self.lanes]
        shares_and_average, steps = self.records[-1], max(self.step, 1)
        plays = stored[rows.get(PLAYS, slice(layout.counts, layout.counts + layout.arms))]
        received = stored[rows[REWARDS]] / steps if REWARDS in rows else shares_and_average[-1:]
        return np.vstack([shares_and_average, plays / steps, received]).T

    def errors(self) -> dict[int, InputError]:
        """What has gone wrong so far, by the index of the player."""
        if self._refusal:
            return dict.fromkeys(range(len(self.players)), self._refusal)
        errors, steps, total = {}, self.stored[Row.FAULT_STEP], float(self.stored[Row.TOTAL, 0])
        if self.batch_key.weights or np.count_nonzero(steps):
            for index, (player, span) in enumerate(zip(self.players, self.spans, strict=True)):
                if not total * max(1.0, player.game.scale) <= weights.LARGEST:
                    errors[index] = weights.overflow(self.step)
                elif steps[span].any():
                    lane = span.start + np.argmin(np.where(steps[span] > 0, steps[span], np.inf))
                    errors[index] = player.error_for(int(self.stored[Row.FAULT, lane]), int(steps[lane]))
        return errors

    def check(self) -> None:
        for error in self.errors().values():
            raise error
