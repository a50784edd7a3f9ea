"""Moving batches forward on several threads."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from core import progress
from core.engine.batch import Batch
from core.engine.player import BatchKey, Player
from core.errors import InputError
from core.result import Floats, Integers

_CHUNK_SECONDS = 0.1  # how long Ctrl-C may have to wait
_WAITING_CHUNK_SECONDS = 0.02  # shorter, so that a run changes over soon after its own loop is compiled
_WORTH_A_THREAD, _WORTH_A_TASK = 3e5, 5e6  # nanoseconds
_MOST_TASKS_A_THREAD = 4  # with several, a thread on a slow or busy core does not hold up the others


def available_threads() -> int:
    return os.process_cpu_count() or 1


def chunk_seconds(batches: Sequence[Batch]) -> float:
    """How long the next call of `run` should take."""
    return _WAITING_CHUNK_SECONDS if any(batch.awaits_own_loop for batch in batches) else _CHUNK_SECONDS


def run(batches: Sequence[Batch], marks: Integers, threads: int) -> None:
    """Move `batches` on to the last of `marks`."""
    cost = sum(batch.step_cost * (int(marks[-1]) - batch.step) for batch in batches)
    if any(batch.awaits_own_loop for batch in batches):  # the compiler gains more from a core than we do
        threads = min(threads, available_threads() - 1)
    threads = max(1, min(threads, int(cost / _WORTH_A_THREAD)))
    dearest_first = sorted(batches, key=lambda batch: -batch.step_cost)
    each = max(1, min(_MOST_TASKS_A_THREAD, int(cost / threads / _WORTH_A_TASK))) if threads > 1 else 1
    tasks = [task for batch in dearest_first for task in batch.tasks(marks, threads * each)]
    waiting, helpers = iter(tasks), min(threads, len(tasks)) - 1

    def work() -> None:
        for task in waiting:
            task()

    if helpers < 1:
        work()
        return
    # A pool for each call: no visitor queues behind another, and no thread is lost in a fork.
    with ThreadPoolExecutor(helpers) as pool:
        futures = [pool.submit(work) for _ in range(helpers)]
        work()
    for future in futures:
        future.result()


def final_values(players: Sequence[Player], threads: int) -> dict[Player, Floats | InputError]:
    """Where each player's replicas end, shape (replicas, 2·arms + 2): shares, average, played, received."""
    by_key: dict[BatchKey, list[Player]] = defaultdict(list)
    for player in players:
        by_key[player.batch_key].append(player)
    by_steps: dict[int, list[Batch]] = defaultdict(list)
    for key, group in by_key.items():
        by_steps[key.steps].append(Batch(group))

    ends: dict[Player, Floats | InputError] = {}
    for steps, batches in by_steps.items():
        done, steps_a_second = 0, progress.WORK_A_SECOND * threads / sum(batch.step_cost for batch in batches)
        most_steps = min(batch.most_steps for batch in batches)
        while done < steps and not all(len(batch.errors()) == len(batch.players) for batch in batches):
            progress.goes_on("Playing", done / steps)
            done += max(1, min(int(chunk_seconds(batches) * steps_a_second), most_steps, steps - done))
            run(batches, np.array([done]), threads)
        for batch in batches:
            errors = batch.errors()
            values = batch.final_values() if len(errors) < len(batch.players) else np.empty(0)
            for index, (player, span) in enumerate(zip(batch.players, batch.spans, strict=True)):
                ends[player] = errors.get(index) or values[span]
    return ends
