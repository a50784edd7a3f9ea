"""How quickly the pages answer and how much they transfer, beside the first release: `make bench-page`.

Both versions are served and visited in turn, in one run and one browser. A dash marks what the release
lacks. Name parts to run only those: sliders, weights, pages, lessons or files.
"""

import argparse
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import core
from core.scenario import catalogue
from dashboard.pages.lessons.model import lessons
from tests.browser.visitor import Visitor, serving

RELEASED = "d274741"
ROOT = Path(__file__).parents[1]
MOVES = 5  # of a slider in one visit, after one that is not counted
VISITS = 3  # to each version in turn, so that a busy moment does not fall on one side alone
QUIET_MS = 250  # without a request or a change, after which a page has answered
SLOW_LINE = {"downloadThroughput": 1.6e6 / 8, "uploadThroughput": 0.75e6 / 8, "latency": 40, "offline": False}
FAST_LINE = {"downloadThroughput": -1, "uploadThroughput": -1, "latency": 0, "offline": False}

DRAWN = ".js-plotly-plot .trace, .js-plotly-plot .hm"
SWEEP = "sweep?x=a&y=b&a.count=31&b.count=31"
PAGES = {  # the address, and what shows that the page is there
    "Explore": ("", DRAWN),
    "Theorem": ("theorem", DRAWN),
    "Sweep, 31 × 31 points": (SWEEP, ".js-plotly-plot .hm"),
    "Play, the board": ("play?mystery=60#harvard", ".play-arm"),
    "Class": ("class", "#replay-example"),
    "Lessons": ("lessons", ".lesson-card"),
}
CLICKS = {  # the address, what is clicked there, and what shows that it has answered
    "Explore, log gap": ("", "#toggle-gap", DRAWN),
    "Explore, remove a strategy": ("", "[data-action*=remove_strategy]", DRAWN),
    "Explore to Theorem": ("", "nav [data-page=theorem]", ".theorem .js-plotly-plot"),
    "Explore, share": ("", "#command-share", "#qr-code img"),
    "Class, a simulated class": ("class", "#replay-example", DRAWN),
}
DOWNLOADS = {
    "Explore, the curves": ("", "#download-curves"),
    "Explore, the curves of 64 arms": ("#beach", "#download-curves"),
    "Explore, the final values": ("", "#download-finals"),
    "Explore, the report": ("", "#download-report"),
    "Explore, a PNG": ("", ".explore-time [data-save=png]"),
    "Sweep, the results": (SWEEP, "#sweep-download"),
}


@contextmanager
def released_checkout() -> Iterator[Path]:
    archive = subprocess.check_output(["git", "archive", RELEASED], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)


@dataclass
class Bench:
    visitor: Visitor
    released_site: str
    released_folder: Path

    def ask(self, function: str, *args: Any) -> float:
        """The result of a function of page.js."""
        script = "const [name, args, done] = arguments; Promise.resolve(stopwatch[name](...args)).then(done)"
        return self.visitor.driver.execute_async_script(script, function, args)

    def devtools(self, command: str, **params: Any) -> None:
        self.visitor.driver.execute_cdp_cmd(command, params)

    def go(self, site: str, address: str) -> None:
        self.visitor.driver.get(site + "healthz")
        self.visitor.driver.get(site + address)

    def load(self, site: str, address: str, wanted: str = DRAWN) -> float:
        """The milliseconds until a page is drawn."""
        self.go(site, address)
        return self.ask("quiet", wanted, QUIET_MS)

    def time(self, gesture: Callable[[], object], wanted: str) -> float:
        began = self.visitor.js("return performance.now()")
        gesture()
        return self.ask("quiet", wanted, QUIET_MS) - began

    def click(self, selector: str, wanted: str) -> float:
        return self.time(
            lambda: self.visitor.js("document.querySelector(arguments[0]).click()", selector), wanted
        )

    def compare(self, name: str, measure: Callable[..., float], *args: Any, is_new: bool = False) -> None:
        """Print a row with `measure(site, *args)` for each version."""
        before = None if is_new else measure(self.released_site, *args)
        print_row(name, before, measure(self.visitor.site, *args))

    def was_released(self, folder: str, name: str) -> bool:
        return any((self.released_folder / folder).glob(f"*-{name}.toml"))


def print_head(title: str, unit: str) -> None:
    print(f"\n| {title} | {RELEASED}, {unit} | Now, {unit} | Ratio |\n|---|--:|--:|--:|")


def print_row(name: str, before: float | None, now: float) -> None:
    cells = (f"{before:,.0f}", f"{now:,.0f}", f"{now / before:.2f}") if before else ("–", f"{now:,.0f}", "–")
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def time_sliders(bench: Bench) -> None:
    def moves(site: str, family: str, visit: int) -> list[float]:
        bench.load(site, f"#{family}")
        first = (visit + 0.7) / VISITS  # so that each value is one that no cache has seen
        return [bench.ask("moveSlider", (first + number) / (MOVES + 2)) for number in range(MOVES + 1)][1:]

    def drag(site: str, family: str) -> float:
        bench.load(site, f"#{family}")
        return bench.ask("drag", 2)

    print_head("Slider to paint", "ms")
    for family in catalogue.names():
        before, now = [], []
        for visit in range(VISITS):
            if bench.was_released("core/catalogue", family):
                before += moves(bench.released_site, family, visit)
            now += moves(bench.visitor.site, family, visit)
        print_row(family, median(before) if before else None, median(now))
    print_head("During a drag", "pictures/s")
    for family in ("linear", "cafes"):
        bench.compare(family, drag, family)


def weigh_pages(bench: Bench) -> None:
    def kilobytes(site: str, address: str, wanted: str) -> float:
        bench.load(site, address, wanted)
        return bench.ask("bytesTransferred") / 1000

    def on_a_slow_line(site: str) -> list[float]:
        bench.go(site, "")
        return [bench.ask("shown", wanted) for wanted in ("#sentence strong", DRAWN)]

    visits = {"Explore": PAGES["Explore"], "Play, the board": PAGES["Play, the board"]}
    print_head("Transferred", "kB")
    # Browsers accept zstd and Brotli over HTTPS and from their own machine, but not on a classroom's HTTP.
    for line, headers in (("", {}), (", gzip alone", {"Accept-Encoding": "gzip"})):
        bench.devtools("Network.setExtraHTTPHeaders", headers=headers)
        for name, page in visits.items():
            bench.devtools("Network.clearBrowserCache")
            bench.compare(f"{name}, first visit{line}", kilobytes, *page)
            if not headers:
                bench.compare(f"{name}, second visit", kilobytes, *page)
    bench.devtools("Network.clearBrowserCache")
    bench.compare("A room's entrance, gzip alone", kilobytes, "join", "#nickname", is_new=True)
    bench.devtools("Network.setExtraHTTPHeaders", headers={})

    print_head("A first visit to Explore at 1.6 Mbit/s", "ms")
    bench.devtools("Network.clearBrowserCache")
    bench.devtools("Network.emulateNetworkConditions", **SLOW_LINE)
    times = [on_a_slow_line(site) for site in (bench.released_site, bench.visitor.site)]
    bench.devtools("Network.emulateNetworkConditions", **FAST_LINE)
    for name, before, now in zip(("The sentence", "The figures"), *times, strict=True):
        print_row(name, before, now)


def time_pages(bench: Bench) -> None:
    def click(site: str, address: str, button: str, wanted: str) -> float:
        bench.load(site, address, button)
        return bench.click(button, wanted)

    print_head("Opening, with scripts cached", "ms")
    for name, page in PAGES.items():
        bench.compare(name, bench.load, *page)
    print_head("Click to answer", "ms")
    for name, gesture in CLICKS.items():
        bench.compare(name, click, *gesture)


def time_lessons(bench: Bench) -> None:
    def slowest_step(site: str, name: str) -> float:
        bench.load(site, f"lessons?lesson={name}", "#lessons-choices button")
        times = []
        for step in range(1, len(lessons()[name].steps) + 1):
            if step > 1:
                bench.click(f'.lesson-stops [href*="step={step}"]', "#lessons-choices button")
            times.append(bench.click("#lessons-choices button", DRAWN))
        return max(times)

    print_head("A lesson's slowest step, answer to picture", "ms")
    for name in lessons():
        bench.compare(
            name, slowest_step, name, is_new=not bench.was_released("dashboard/lessons/texts", name)
        )


def time_files(bench: Bench) -> None:
    def download(site: str, address: str, button: str) -> float:
        bench.load(site, address, ".js-plotly-plot")
        return bench.click(button, "body")

    def upload(site: str, address: str, chooser: str, file: Path, wanted: str) -> float:
        bench.load(site, address, f"{chooser} input")
        return bench.time(lambda: bench.visitor.find_element(f"{chooser} input").send_keys(str(file)), wanted)

    print_head("Download", "ms")
    for name, gesture in DOWNLOADS.items():
        bench.compare(name, download, *gesture)

    print_head("Upload to picture", "ms")
    rng, folder = np.random.default_rng(0), bench.visitor.downloads
    for arms in (3, 60):
        game = {
            "kind": "matrix",
            "matrix": (rng.random((arms, arms)) - arms * np.eye(arms)).round(3).tolist(),
        }
        file = folder / f"{arms}-arms.toml"
        file.write_text(core.to_toml(core.load({"game": game})), encoding="utf-8")
        bench.compare(f"A scenario of {arms} arms", upload, "", "#upload-scenario", file, DRAWN)
    for players, plays in ((30, 100), (200, 500)):
        choices = rng.choice(["Take", "Invest"], (players, plays))
        file = folder / f"{players}-players.csv"
        rows = [f"{player},{choice}" for player, row in enumerate(choices) for choice in row]
        file.write_text("\n".join(["player,choice", *rows]), encoding="utf-8")
        name = f"{players} players × {plays} plays"
        bench.compare(name, upload, "class#harvard", "#replay-upload", file, DRAWN)
        bench.visitor.forget()


PARTS = {
    "sliders": time_sliders,
    "weights": weigh_pages,
    "pages": time_pages,
    "lessons": time_lessons,
    "files": time_files,
}


@contextmanager
def bench_of_both_versions() -> Iterator[Bench]:
    with ExitStack() as stack:
        folder = stack.enter_context(released_checkout())
        released_site, site = (stack.enter_context(serving(checkout)) for checkout in (folder, ROOT))
        visitor = stack.enter_context(Visitor(site, stack.enter_context(tempfile.TemporaryDirectory())))
        bench = Bench(visitor, released_site, folder)
        bench.devtools(
            "Page.addScriptToEvaluateOnNewDocument",
            source=Path(__file__).with_suffix(".js").read_text("utf-8"),
        )
        bench.devtools("Network.enable")
        for warming in (released_site, site):
            bench.load(warming, "")
        yield bench


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", type=PARTS.get)
    parts = parser.parse_args().parts or PARTS.values()
    if None in parts:
        parser.error(f"the parts are {', '.join(PARTS)}")
    with bench_of_both_versions() as bench:
        for part in parts:
            part(bench)


if __name__ == "__main__":
    main()
