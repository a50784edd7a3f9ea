"""A run's state as bytes. They travel through a browser, so nothing in them is trusted."""

import struct
import zlib
from collections.abc import Sequence

import numpy as np

from core import limits
from core.engine.batch import Batch
from core.engine.kernel.layout import Row
from core.errors import InputError
from core.result import Floats

_HEADER = struct.Struct("<qI")  # the step, and a fingerprint of what is being run
_LARGEST_AVERAGE = 1e200


def _require(condition: object) -> None:
    if not condition:
        raise InputError("state", "This saved run is damaged, or is not of this scenario. Run it again.")


def _fingerprint(batches: Sequence[Batch]) -> int:
    fingerprint = 0
    for batch in batches:
        player, scenario = batch.players[0], batch.players[0].scenario
        settings = scenario.steps, scenario.memory, player.strategy.model_dump(exclude={"name"})
        fingerprint = zlib.crc32(repr(settings).encode(), fingerprint)
        with np.errstate(over="ignore"):  # the last digits may differ between machines
            rounded = player.first_rows.astype(np.float32), player.matrix.astype(np.float32)
        for part in (*batch.program.arrays, player.keys, *rounded):
            fingerprint = zlib.crc32(part.tobytes(), fingerprint)
    return fingerprint


def _parts(step: int, batch: Batch, table: Floats) -> tuple[np.ndarray, ...]:
    """The state, the window and the curves, in shapes that do not depend on the width of a pack."""
    history = batch.history[:, :step].transpose(1, 0, 2)
    history = history.reshape(len(history), batch.packs * batch.width)
    return batch.stored[batch.program.state_rows, : batch.lanes], history[:, : batch.lanes], table


def pack(step: int, batches: Sequence[Batch], tables: Sequence[Floats]) -> bytes:
    parts = [part for pair in zip(batches, tables, strict=True) for part in _parts(step, *pair)]
    body = b"".join(part.tobytes() for part in parts)
    return _HEADER.pack(step, _fingerprint(batches)) + zlib.compress(body, 1)


def step_of(data: bytes, last_step: int) -> int:
    _require(len(data) > _HEADER.size and 0 <= _HEADER.unpack_from(data)[0] <= last_step)
    return int(_HEADER.unpack_from(data)[0])


def unpack(data: bytes, step: int, batches: Sequence[Batch], tables: Sequence[Floats]) -> None:
    """Fill `batches` and `tables` from `data`."""
    _require(_HEADER.unpack_from(data)[1] == _fingerprint(batches))
    parts = [_parts(step, *pair) for pair in zip(batches, tables, strict=True)]
    size, inflater = sum(part.nbytes for three in parts for part in three), zlib.decompressobj()
    try:
        body = memoryview(inflater.decompress(data[_HEADER.size :], size + 1))
    except zlib.error:
        body = memoryview(b"")
    _require(len(body) == size and inflater.eof and not inflater.unused_data)

    for batch, (state, history, table) in zip(batches, parts, strict=True):
        for part in (state, history, table):
            part[...] = np.frombuffer(body[: part.nbytes], part.dtype).reshape(part.shape)
            body = body[part.nbytes :]
        totals = state[Row.TOTAL]
        largest = min(limits.PAYOFF * max(float(totals[0]) + batch.course.start_weight, step, 1), 1e307)
        _require((np.abs(state) <= largest).all() and (history < batch.layout.arms).all())
        _require(
            (totals == totals[0]).all() and (totals[0] >= 0 if batch.course.weights else totals[0] == step)
        )
        _check_records(table)

        lanes = np.minimum(np.arange(batch.packs * batch.width), batch.lanes - 1)
        batch.stored[batch.program.state_rows], batch.step = state[:, lanes], step
        batch.history[:, :step] = history[:, lanes].reshape(-1, batch.packs, batch.width).transpose(1, 0, 2)


def _check_records(table: Floats) -> None:
    shares, average = table[..., :-1], table[..., -1]
    _require((np.abs(shares - 0.5) <= 0.5 + 1e-9).all() and not (np.abs(average) > _LARGEST_AVERAGE).any())


def check_finals(finals: Sequence[Floats]) -> None:
    """The state must give each replica a mix and an average, shape (replicas, arms + 1)."""
    for final in finals:
        _check_records(final)
        _require((np.abs(final[:, :-1].sum(axis=1) - 1) <= 1e-9).all())
