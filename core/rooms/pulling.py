"""Students' pulls, in order of arrival.

A room is locked while its pulls are stored, and that takes several trips to the database. So the pulls that
arrive meanwhile wait in a line, and whichever thread's turn comes first stores them all in one transaction.
The busier the room, the less each pull costs.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from sqlalchemy import bindparam, select

from core.errors import InputError
from core.rooms import limits
from core.rooms.access import Record, hashed
from core.rooms.database import Database
from core.rooms.errors import Refused, RoomError, Stranger
from core.rooms.schema import players
from core.rooms.steps import Receipt, Steps, receipts, stepping

_FIND_PLAYERS = select(players).where(
    players.c.room == bindparam("code"), players.c.token_hash.in_(bindparam("token_hashes", expanding=True))
)


@dataclass
class _Request:
    token_hash: str
    round: object
    number: object
    button: object
    outcome: Future[tuple[Receipt, int]] = field(default_factory=Future)


class Line:
    def __init__(self) -> None:
        self.waiting: deque[_Request] = deque()
        self._turn_is_taken = False
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, unless: Callable[[], bool] = lambda: False) -> Iterator[bool]:
        """Wait to be alone in the block, and give True. It gives False once `unless()`, and waits no more.

        Behind a plain lock, threads whose pulls are already stored would wait for the next batch too.
        """
        with self._changed:
            self._changed.wait_for(lambda: unless() or not self._turn_is_taken)
            is_mine = not unless()
            self._turn_is_taken |= is_mine
        try:
            yield is_mine
        finally:
            if is_mine:
                with self._changed:
                    self._turn_is_taken = False
                    self._changed.notify_all()


_lines: WeakValueDictionary[tuple[Database, str], Line] = WeakValueDictionary()
_lines_lock = threading.Lock()


def line_at(database: Database, code: str) -> Line:
    """This worker's line for a room. It lasts for as long as someone holds it."""
    with _lines_lock:
        return _lines.setdefault((database, code), Line())


def pull(
    database: Database, code: str, token: object, round_number: object, number: object, button: object
) -> tuple[Receipt, int]:
    """The player's pull `number`, and the room's revision. Asked for again, it gives the same receipt."""
    request = _Request(hashed(token), round_number, number, button)
    database.check_reachable()
    line = line_at(database, code)
    line.waiting.append(request)
    while not request.outcome.done():
        with line.turn(unless=request.outcome.done) as is_mine:
            if is_mine:
                _serve(database, code, _next_batch(line.waiting))
    return request.outcome.result()


def _next_batch(waiting: deque[_Request]) -> dict[str, _Request]:
    """The line as far as someone's second request, which must see what their first one stored."""
    batch: dict[str, _Request] = {}
    while waiting and waiting[0].token_hash not in batch:
        request = waiting.popleft()
        batch[request.token_hash] = request
    return batch


def _serve(database: Database, code: str, batch: dict[str, _Request]) -> None:
    """Give each request its outcome. Nobody gets a receipt before the commit."""
    taken = []
    try:
        with stepping(database, code, expected=len(batch)) as steps:
            found = steps.connection.execute(_FIND_PLAYERS, {"code": code, "token_hashes": list(batch)})
            known = {player.token_hash: player for player in found}
            for token_hash, request in batch.items():
                try:
                    taken.append((request, _take(steps, known.get(token_hash), request)))
                except (RoomError, InputError) as refusal:
                    request.outcome.set_exception(refusal)
    except BaseException as error:  # each waiting thread raises it in turn
        for request in batch.values():
            if not request.outcome.done():
                request.outcome.set_exception(error)
    else:
        for request, receipt in taken:
            request.outcome.set_result((receipt, steps.room.revision))


def _take(steps: Steps, player: Record | None, request: _Request) -> Receipt:
    if player is None:
        raise Stranger("You are not in this room.")
    rules = steps.rules_of(request.round)
    number = limits.whole_number(request.number, "A pull's number", 1, rules.pulls_each)
    if number <= player.pulls:
        return receipts(steps.connection, steps.room, rules, player.seat, after=number - 1)[0]
    if number > player.pulls + 1:
        raise Refused("An earlier pull has not arrived.")
    arms = rules.arms_behind_buttons(player.seat)
    arm = arms[limits.whole_number(request.button, "A button's number", 0, len(arms) - 1)]
    return steps.take(rules, player, rules.pace, lambda _: arm)
