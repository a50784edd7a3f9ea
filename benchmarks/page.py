"""How quickly the page and the command line answer, each beside its target: `make bench-page`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from core.scenario import catalogue
from tests.browser.visitor import Visitor, serving

MOVES = 11

# Moves the first slider to a value that no cache has seen, and waits until both graphs are painted.
MOVE_SLIDER = """
const [fraction, done] = arguments;
const slider = document.querySelector('#sliders input[type=range]');
const drawn = [...document.querySelectorAll('.js-plotly-plot')].map(
    (graph) => new Promise((resolve) => graph.once('plotly_afterplot', resolve)));
const value = Number(slider.min) + fraction * (slider.max - slider.min);
performance.clearResourceTimings();
const began = performance.now();
Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(slider, value);
slider.dispatchEvent(new Event('input', { bubbles: true }));
Promise.all(drawn).then(() => requestAnimationFrame(() => setTimeout(() => {
    const waits = performance.getEntriesByType('resource').map((r) => r.responseStart - r.requestStart);
    done([performance.now() - began, Math.max(...waits)]);
})));
"""

COUNT_FRAMES = """
const done = arguments[0], began = performance.now();
let frames = 0;
commons.commands.play();
(function count() {
    const seconds = (performance.now() - began) / 1000;
    if (seconds < 2) return void (frames++, requestAnimationFrame(count));
    commons.commands.play();
    done(frames / seconds);
})();
"""


def time_pages(names: list[str]) -> None:
    print("| Family | Slider to paint, ms | ÷ 200 | Server, ms | ÷ 25 | Playback, frames/s |")
    print("|---|--:|--:|--:|--:|--:|")
    with serving() as site, tempfile.TemporaryDirectory() as folder, Visitor(site, folder) as visitor:
        for name in names:
            visitor.open("", name)
            timings = []
            for move in range(MOVES):
                timings.append(visitor.driver.execute_async_script(MOVE_SLIDER, (move + 0.7) / (MOVES + 1)))
                visitor.settle()
            paint, server = map(median, zip(*timings, strict=True))
            frames = visitor.driver.execute_async_script(COUNT_FRAMES)
            cells = f"{paint:.0f} | {paint / 200:.2f} | {server:.0f} | {server / 25:.2f} | {frames:.0f}"
            print(f"| {name} | {cells} |")


def time_commands() -> None:
    print("\n| Command | Seconds | ÷ target |\n|---|--:|--:|")
    for arguments, target in (("run linear", 1.5), ("--help", 0.3)):
        times = []
        for _ in range(6):
            began = time.perf_counter()
            command = [Path(sys.executable).with_name("bandit-commons"), *arguments.split()]
            subprocess.run(command, check=True, capture_output=True)
            times.append(time.perf_counter() - began)
        seconds = median(times[1:])
        print(f"| `bandit-commons {arguments}` | {seconds:.2f} | {seconds / target:.2f} of {target} s |")


if __name__ == "__main__":
    time_pages(sys.argv[1:] or catalogue.names())
    time_commands()
