"""A lecture hall in one commons: `python -m benchmarks.rooms [SECONDS]`, or as part of `make bench-load`.

Each phone keeps its connection open and sends what assets/rooms/phone.js sends. All of it is on loopback.
"""

import asyncio
import csv
import io
import json
import os
import random
import secrets
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import core
from benchmarks.hosted import Hosted, hosting
from core.rooms import results
from tests.rooms.classroom import fresh_database

STUDENTS = 300
GAME = "fishery"
WATCH_EVERY, LOOK_EVERY = 0.3, 1.3  # seconds, as on the projector and on a waiting phone
JOINING_SECONDS = 6
RESENT = 0.02  # the share of pulls that are sent twice, as if the reply had been lost
HEADER = (
    "| Commons of 300 | Pulls | Lost or doubled | Errors | Median, ms | 95%, ms | ÷ 150 ms "
    "| Projector's worst lag, s | Reveal reaches all, s | CPU a pull, ms | Peak MB |\n|---|" + "--:|" * 10
)


class Browser:
    """The least of HTTP, so that the load generator leaves the cores to the server."""

    def __init__(self, port: int, room: str = "", **secret: str) -> None:
        self.port, self.room, self.secret, self.errors = port, room, secret, 0
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def ask(self, action: str, **body: object) -> dict:
        """Like the pages, it asks again when told to wait."""
        path = f"/rooms/{self.room}/{action}" if self.room else "/rooms"
        for _ in range(100):
            status, reply = await self._post(path, json.dumps(self.secret | body))
            if status not in (429, 503):
                break
            self.errors += status == 503 and action != "open"
            await asyncio.sleep(reply.get("seconds", 0.2))
        if status != 200:
            raise RuntimeError(f"{action}: {status} {reply}")
        return reply

    async def _post(self, path: str, text: str) -> tuple[int, dict]:
        head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
        is_reused = self._streams is not None
        reader, writer = self._streams = self._streams or await asyncio.open_connection(
            "127.0.0.1", self.port
        )
        try:
            writer.write(f"{head}Content-Length: {len(text)}\r\n\r\n{text}".encode())
            headers = (await reader.readuntil(b"\r\n\r\n")).lower()
        except asyncio.IncompleteReadError, ConnectionError:
            self.close()
            if not is_reused:
                raise
            return await self._post(path, text)  # the server had closed an idle connection
        content = await reader.readexactly(int(headers.partition(b"content-length:")[2].split()[0]))
        return int(headers.split()[1]), json.loads(content)

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None


class Hall:
    def __init__(self, server: Hosted, kind: str, pulls_each: int) -> None:
        self.server, self.kind, self.pulls_each = server, kind, pulls_each
        self.waits: list[float] = []
        self.acknowledged: dict[tuple[str, int], tuple[float, float]] = {}  # each pull's reward, and when
        self.projected: list[tuple[tuple[str, int], float, float]] = []
        self.csv = ""
        self.joined = self.finished = self.errors = 0
        self.peak_megabytes = self.processor_seconds = self.reveal_seconds = 0.0

    async def student(self, code: str, number: int) -> None:
        rng, name = random.Random(number), f"Student {number}"
        phone = Browser(self.server.port, code, token=secrets.token_hex(16))
        await asyncio.sleep(rng.uniform(0, JOINING_SECONDS))
        screen = await phone.ask("join", nickname=name)
        self.joined += 1
        while "round" not in screen:
            await asyncio.sleep(LOOK_EVERY)
            screen = await phone.ask("look", seen=screen["revision"]) or screen
        first = time.monotonic() + rng.random()
        for pull in range(1, self.pulls_each + 1):
            due = first + pull - 1
            await asyncio.sleep(due - time.monotonic())
            request = {"round": 1, "number": pull, "button": rng.randrange(3)}
            reply = await phone.ask("pull", **request)
            self.waits.append(time.monotonic() - due)  # a slow reply would put off the sending itself
            self.acknowledged[name, pull] = reply["pull"]["reward"], time.monotonic()
            if rng.random() < RESENT:
                self.errors += await phone.ask("pull", **request) != reply
        self.finished += 1
        while "reveal" not in screen:
            await asyncio.sleep(LOOK_EVERY)
            screen = await phone.ask("look", seen=screen["revision"]) or screen
        self.errors += phone.errors
        phone.close()

    async def watch(self, teacher: Browser, since: int, counts: dict[str, int]) -> dict:
        room = await teacher.ask("watch", since=since, removed=0)
        self.csv = (self.csv if since else "") + room["feed"]["csv"]
        for row in csv.DictReader(io.StringIO(room["feed"]["csv"]), results.HEADER):
            if (name := row["nickname"]) != "nickname":
                counts[name] = counts.get(name, 0) + 1
                self.projected.append(((name, counts[name]), float(row["reward"]), time.monotonic()))
        return room

    async def hold(self) -> dict:
        """The projector's last screen."""
        opener = Browser(self.server.port)
        opened = await opener.ask("open", family=GAME)
        opener.close()
        teacher = Browser(self.server.port, opened["code"], key=opened["key"])
        students = asyncio.gather(*(self.student(opened["code"], n) for n in range(STUDENTS)))
        while self.joined < STUDENTS and not students.done():
            await teacher.ask("watch")
            await asyncio.sleep(WATCH_EVERY)
        await teacher.ask("start", number=1, kind=self.kind, pulls_each=self.pulls_each, pace=1)
        since, counts, used = 0, {}, self.server.processor_seconds()
        while True:
            was_done = self.finished == STUDENTS or students.done()
            room = await self.watch(teacher, since, counts)
            since = room["feed"]["until"]
            self.peak_megabytes = max(self.peak_megabytes, self.server.megabytes())
            if room["feed"]["is_complete"]:
                if was_done:
                    break
                await asyncio.sleep(WATCH_EVERY)
        self.processor_seconds, revealed_at = self.server.processor_seconds() - used, time.monotonic()
        await teacher.ask("reveal", number=1)
        await asyncio.gather(students, teacher.ask("debrief"))
        self.reveal_seconds = time.monotonic() - revealed_at
        self.peak_megabytes = max(self.peak_megabytes, self.server.megabytes())
        self.errors += teacher.errors
        teacher.close()
        return room


def hold_commons(title: str, seconds: int, kind: str = "commons", workers: int = 1) -> None:
    """Print a row under `HEADER`. The database is SQLite, except under .ci/with-postgres."""
    with (
        tempfile.TemporaryDirectory() as folder,
        fresh_database(Path(folder)) as url,
        hosting(DATABASE_URL=url, WORKERS=str(workers)) as server,
    ):
        hall = Hall(server, kind, seconds)
        room = asyncio.run(hall.hold())
        Path(folder, "room.csv").write_text(hall.csv, encoding="utf-8")
        (replayed,) = core.replay(GAME, Path(folder, "room.csv")).players
    assert replayed.average == room["round"]["commons"]["average"], "the CSV replays to another average"
    stored = {(pull, reward) for pull, reward, _ in hall.projected}
    wrong = len(stored ^ {(pull, reward) for pull, (reward, _) in hall.acknowledged.items()})
    lag = max(at - hall.acknowledged[pull][1] for pull, _, at in hall.projected if pull in hall.acknowledged)
    middle, slow = 1000 * np.quantile(hall.waits, [0.5, 0.95])
    print(
        f"| {title} | {len(hall.waits):,} | {wrong} | {hall.errors} | {middle:.0f} | {slow:.0f} "
        f"| {slow / 150:.2f} | {lag:.2f} | {hall.reveal_seconds:.1f} "
        f"| {1000 * hall.processor_seconds / len(hall.waits):.1f} | {hall.peak_megabytes:.0f} |",
        flush=True,
    )


def hold_all(seconds: int) -> None:
    print(HEADER)
    if "TEST_POSTGRES_URL" in os.environ:
        hold_commons("PostgreSQL, two workers", seconds, workers=2)
    else:
        hold_commons("SQLite", seconds)
        hold_commons("SQLite, with the toll", seconds, kind="toll")


if __name__ == "__main__":
    hold_all(min(300, int(sys.argv[1])) if sys.argv[1:] else 25)
