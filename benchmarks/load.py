"""A class on one small server, beside the targets: `make bench-load`. All traffic stays on loopback."""

import random
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import core
from benchmarks.hosted import ROOT, Hosted, hosting, record, refilled
from core.scenario import catalogue
from dashboard.server.settings import read_settings
from dashboard.shell.draft import draft_of
from tests.browser.visitor import Visitor

SECONDS = 30
FORMULAS = 5_000
CALLBACK = "/_dash-update-component"
LIMITS = read_settings(hosted=True)


def record_pages(server: Hosted) -> dict:
    with tempfile.TemporaryDirectory() as folder, Visitor(server.site, folder) as visitor:
        visitor.open()
        slider = [body for _, body in record(visitor, lambda: visitor.type("game.params.a.value", "2"))]
        visitor.open("sweep")
        sweep = [body for _, body in record(visitor, lambda: visitor.type("game.params.a.value", "2"))]
        visitor.open("play", "harvard", mystery=300)
        (pull, *_) = record(visitor, lambda: visitor.click(".play-arm"))

    def pick(bodies: list[dict], output: str) -> dict:
        return next(body for body in bodies if output in body["output"])

    requests = {"draw": pick(slider, "sentence"), "check": pick(slider, "accepted")}
    return requests | {"sweep": pick(sweep, "sweep-tally"), "pull": pull}


def draft(scenario: core.Scenario) -> dict:
    return draft_of(scenario) | {"revision": 1}


class Lesson:
    """Visitors who keep their own pace for `SECONDS`, and the time that each reply took."""

    def __init__(self, server: Hosted, requests: dict) -> None:
        self.server, self.requests = server, requests
        self.ends = time.monotonic() + SECONDS
        self.waits: list[float] = []
        self.errors = self.put_off = self.long_slices = 0

    def send(self, path: str, body: dict, timed: bool = True) -> dict | None:
        status, reply, seconds = self.server.request(path, body)
        self.waits += [seconds] * timed
        self.put_off += timed and status == 503
        self.errors += status not in (200, 503) or "problem" in reply.get("sideUpdate", {})
        return reply if status == 200 else None

    def beats(self, period: float, rng: random.Random):
        due = time.monotonic() + rng.uniform(0, period)
        while due < self.ends:
            time.sleep(max(0, due - time.monotonic()))
            yield
            due += period

    def move_sliders(self, seed: int) -> None:
        rng, family = random.Random(seed), core.load(catalogue.names()[seed % len(catalogue.names())])
        name, slider = next(iter(family.game.params.items()))
        for _ in self.beats(2, rng):
            own = draft(core.with_numbers(family, {name: rng.uniform(slider.min, slider.max)}))
            self.send(CALLBACK, refilled(self.requests["check"], "draft", draft=own))
            reply = self.send(CALLBACK, refilled(self.requests["draw"], "draft", draft=own))
            if reply and (run := reply["response"]["run"]["data"])["wants_proof"]:
                time.sleep(0.35)
                asked = {"draft": own, "run": run, "run_request": {"wish": "prove"}}
                self.send(CALLBACK, refilled(self.requests["draw"], "run-request", **asked))

    def pull_arms(self, seed: int) -> None:
        rng, (path, body), presses = random.Random(seed), self.requests["pull"], ""
        for _ in self.beats(0.5, rng):
            presses += rng.choice("AB")
            self.send(path, body | {"presses": presses})

    def keep_asking(self, page: str, trigger: str, store: str, **stores: object) -> None:
        """A visitor whose long job asks for the next slice as soon as it has the last."""
        stores |= {trigger: {"wish": "advance"}, store: None}
        while time.monotonic() < self.ends:
            if reply := self.send(CALLBACK, refilled(self.requests[page], trigger, **stores), timed=False):
                stores[store] = reply["response"][store]["data"]
                self.long_slices += 1
            else:
                time.sleep(0.15)

    def longest_run(self) -> None:
        longest = core.load("fishery").replace(steps=LIMITS.max_steps, replicas=LIMITS.max_replicas)
        self.keep_asking("draw", "run-request", "run", draft=draft(longest))

    def largest_sweep(self) -> None:
        counts = {"x": "k", "y": "w", "k.count": "50", "w.count": "50", "strategy": "iid", "revision": 1}
        scenario = core.load("fishery").replace(steps=100_000)
        self.keep_asking("sweep", "sweep-request", "sweep-tally", draft=draft(scenario), options=counts)


def hold_lesson(server: Hosted, requests: dict, title: str, target: float, long_jobs: bool) -> None:
    lesson, peak = Lesson(server, requests), 0.0
    with ThreadPoolExecutor(62) as pool:
        visitors = [pool.submit(act, n) for act in (lesson.move_sliders, lesson.pull_arms) for n in range(30)]
        visitors += [pool.submit(act) for act in (lesson.longest_run, lesson.largest_sweep) if long_jobs]
        while time.monotonic() < lesson.ends:
            peak = max(peak, server.megabytes())
            time.sleep(0.25)
        for visitor in visitors:
            visitor.result()
    middle, slow = 1000 * np.quantile(lesson.waits, [0.5, 0.95])
    counts = f"{len(lesson.waits):,} | {lesson.errors} | {lesson.put_off} | {lesson.long_slices}"
    print(
        f"| {title} | {counts} | {middle:.0f} | {slow:.0f} | {slow / target:.2f} of {target} | {peak:.0f} |"
    )


def type_formulas(server: Hosted, requests: dict) -> None:
    def send(number: int) -> bool:
        payoffs = [f"{1 + number / 1000}*x1^2", f"exp(-{2 + number / 999}*x1)"]
        own = draft(core.load({"game": {"kind": "formula", "payoffs": payoffs}}))
        return "response" in server.request(CALLBACK, refilled(requests["draw"], "draft", draft=own))[1]

    sizes = []
    with ThreadPoolExecutor(3) as pool:
        for first in range(0, FORMULAS, 1000):
            assert all(pool.map(send, range(first, first + 1000)))
            sizes.append(server.megabytes())
    print(f"\nMB after each 1,000 new formulas: {', '.join(f'{size:.0f}' for size in sizes)}", end="")
    print(f" (last ÷ first: {sizes[-1] / sizes[0]:.2f})")


def start_cold(requests: dict) -> None:
    """From a copy of the source, so that neither its byte code nor the engine is compiled."""
    with tempfile.TemporaryDirectory() as folder:
        for part in ("core", "dashboard", "assets"):
            shutil.copytree(ROOT / part, Path(folder, part), ignore=shutil.ignore_patterns("__pycache__"))
        began = time.monotonic()
        with hosting(Path(folder), XDG_CACHE_HOME=folder) as server:
            answered = time.monotonic() - began
            while server.request(CALLBACK, requests["draw"])[0] == 503 and time.monotonic() < began + 60:
                time.sleep(0.1)
            drawn = time.monotonic() - began
    print(
        f"Cold start: answers after {answered:.1f} s ({answered / 5:.2f} of 5 s), draws after {drawn:.1f} s"
    )


if __name__ == "__main__":
    with hosting() as hosted:
        recorded = record_pages(hosted)
        print(
            "| Load | Replies | Errors | Put off | Long slices | Median, ms | 95%, ms | ÷ target | Peak MB |"
        )
        print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
        hold_lesson(hosted, recorded, "60 students", 300, long_jobs=False)
        hold_lesson(hosted, recorded, "and the two largest jobs", 1000, long_jobs=True)
        type_formulas(hosted, recorded)
    start_cold(recorded)
