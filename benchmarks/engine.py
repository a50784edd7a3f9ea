"""The engine beside its peers, as the tables of docs/performance.md: `python -m benchmarks.engine`."""

import os
import platform
import resource
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.metadata import version
from itertools import count, product
from multiprocessing import get_context
from statistics import median
from time import perf_counter, process_time
from typing import Any

import numpy as np

from benchmarks import peers
from core import caches, sweep
from core.analysis import analyze
from core.engine import simulate, warm_up
from core.engine.kernel import compiled
from core.engine.native.compiler import PROCESSOR_VARIABLE, processor
from core.engine.running import available_threads
from core.scenario import Scenario

THREADS = available_threads()
clock = (
    process_time if THREADS == 1 else perf_counter
)  # so `taskset -c 0` gives fair ratios on a busy machine
# The first flag makes XLA compile the whole scan as one function, which it otherwise does only for tiny ones.
TUNED = (
    "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=100000000 "
    "--xla_cpu_prefer_vector_width=512"
)
HELD_TO_AVX2 = {
    PROCESSOR_VARIABLE: "x86-64-v3",
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}


def formulas(*payoffs: str) -> dict[str, Any]:
    return {"kind": "formula", "payoffs": payoffs}


def matrix(arms: int) -> dict[str, Any]:
    return {"kind": "matrix", "matrix": np.random.default_rng(0).random((arms, arms)) - np.eye(arms)}


def case(game: dict, strategy: str | dict, steps: float, replicas: int = 256, **memory: Any) -> Scenario:
    settings = {"kind": strategy} if isinstance(strategy, str) else strategy
    if strategy in ("iid", "tracking"):
        mix = np.arange(len(game.get("payoffs") or game["matrix"])) + 1.0
        settings["mix"] = mix / mix.sum()
    data = {"game": game, "strategies": [settings], "steps": steps, "replicas": replicas}
    fades = memory.get("kind") in ("window", "discounted")
    return Scenario.from_data(data | {"memory": memory or {"kind": "full"}, "start_weight": int(not fades)})


LINEAR = formulas("a*x1", "b*(1 - x1)") | {"params": {"a": 1, "b": 3}}
POLYNOMIAL = formulas("1 - x0^2 + x1", "2*x2*x0 + 0.5 - x1", "1.5 - 2*x2^2")
TRANSCENDENTAL = formulas("exp(-2*x0)", "1 - log(1 + x1)", "cos(2*x2)")

NOISE = {"kind": "gaussian", "sd": 0.5}

# Each has the ratio to JAX that it aims at.
RACES = {
    "3 arms, polynomial, i.i.d.": (1.5, case(POLYNOMIAL, "iid", 1e6)),
    "3 arms, polynomial, logit": (3, case(POLYNOMIAL, "logit", 4e5)),
    "2 arms, linear, logit": (3, case(LINEAR, "logit", 8e5)),
    "3 arms, exp, log and cos, logit": (2, case(TRANSCENDENTAL, "logit", 1e5)),
    "3 arms, weights n, logit": (2, case(POLYNOMIAL, "logit", 4e5, kind="weighted", weights="n")),
    "3 arms, window of 20, logit": (2, case(POLYNOMIAL, "logit", 2e5, kind="window", size=20)),
    "10 arms, matrix, logit": (2, case(matrix(10), "logit", 8e4)),
    "100 arms, matrix, logit": (2, case(matrix(100), "logit", 2e4)),
    "100 arms, matrix, i.i.d.": (2, case(matrix(100), "iid", 8e4)),
    "3 arms, noise, Q-learning": (2, case(POLYNOMIAL, "q_learning", 2e5).replace(noise=NOISE)),
    "3 arms, noise, a typed rule": (2, case(POLYNOMIAL, peers.CURIOUS, 1.5e5).replace(noise=NOISE)),
    "3 arms, one path, greedy": (1.5, case(POLYNOMIAL, "greedy", 4e7, 1)),
    "3 arms, one path, logit": (1.5, case(POLYNOMIAL, "logit", 1e7, 1)),
}
FIRST_RUN_TARGET = 0.8  # of the warm speed, for a run that takes a second when warm


def timed(action: Callable[[], Any], times: int = 1) -> tuple[float, Any]:
    """The shortest of several runs, in seconds, and the result."""
    seconds = []
    for _ in range(times):
        began = clock()
        result = action()
        seconds.append(clock() - began)
    return min(seconds), result


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|---{'|--:' * (len(header) - 1)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def process(xla_flags: str = "") -> ProcessPoolExecutor:
    """A fresh process, since XLA reads its flags once. A spawned one would inherit our peak memory."""
    flags = f"--xla_force_host_platform_device_count={THREADS} {xla_flags} {os.environ.get('XLA_FLAGS', '')}"
    return ProcessPoolExecutor(1, get_context("forkserver"), os.putenv, ("XLA_FLAGS", flags))


def fastest_jax(scenario: Scenario) -> tuple[float, np.ndarray]:
    """The warm time of the best of JAX's variants, and its result. Short trials choose the variant."""
    trial = scenario.replace(steps=scenario.steps // 10 // peers.BLOCK * peers.BLOCK)
    variants = product({1, min(THREADS, scenario.replicas)}, (1, 4))
    best = min(variants, key=lambda variant: timed(peers.with_jax(trial, *variant), 4)[0])
    return timed(peers.with_jax(scenario, *best), 4)


def beside(measured: float, target: float, form: str) -> list[str]:
    """The cells for a figure and its target."""
    return [form.format(measured), form.format(target) + (" (missed)" if measured < target else "")]


def race(name: str, jaxes: Sequence[ProcessPoolExecutor]) -> list[str]:
    target, scenario = RACES[name]
    run = partial(simulate, scenario, analysis := analyze(scenario, prove=False))
    run()
    compiled.wait()
    ours, result = timed(run, 2)
    theirs = []
    for jax in jaxes:  # in turns, so that a busy moment does not fall on one side alone
        theirs.append(jax.submit(fastest_jax, scenario).result())
        ours = min(ours, timed(run, 2)[0])
    short = scenario.replace(steps=1000)
    numpy_seconds, numpy_averages = timed(peers.with_numpy(short))
    for own, averages in [(simulate(short, analysis), numpy_averages), *((result, a) for _, a in theirs)]:
        np.testing.assert_allclose(averages, own.strategies[0].final_average, rtol=1e-8, err_msg=name)

    jax_seconds = [seconds for seconds, _ in theirs]
    times = ours, numpy_seconds * scenario.steps / short.steps, *jax_seconds
    rates = [scenario.steps * scenario.replicas / seconds / 1e6 for seconds in times]
    return [
        name,
        f"{scenario.steps:,}",
        *(f"{rate:,.0f}" if rate >= 10 else f"{rate:.2g}" for rate in rates),
        *beside(min(jax_seconds) / ours, target, "{:.2f}×"),
        *beside(
            first_run_speed(scenario.replace(steps=round(scenario.steps / ours))), FIRST_RUN_TARGET, "{:.0%}"
        ),
    ]


def first_run_speed(scenario: Scenario) -> float:
    """The speed of a run whose own loop has yet to be compiled, as a share of the warm speed."""
    run, firsts, warms = partial(simulate, scenario, analyze(scenario, prove=False)), [], []
    for _ in range(4):
        caches.clear_all()
        firsts.append(timed(run)[0])
        compiled.wait()
        warms.append(timed(run)[0])
    return min(warms) / min(firsts)


def alone() -> Iterable[list[str]]:
    scores = ["f0 - x0/n", "f1 - x1/n", "f2 - x2/n"]
    kinds = ("greedy", "marginal", "tracking", "ucb", "blocks", "iid", "logit", "epsilon_greedy")
    strategies: dict[str, str | dict] = {f"`{kind}`": kind for kind in kinds} | {
        "`sequence`": {"kind": "sequence", "plays": [0, 1, 1, 2]},
        "`score`": {"kind": "score", "scores": scores},
        "`score` with β": {"kind": "score", "scores": scores, "beta": 5},
        "`greedy`, random ties": {"kind": "greedy", "ties": "random"},
    }
    beach = {"kind": "continuum", "cells": 256, "value": "-4*(s - 1/2)^2", "kernel": "abs(s - t)"}
    learners = (
        "q_learning",
        "reward_inaction",
        "roth_erev",
        "exp3",
        "thompson",
        "policy_gradient",
        "learned_marginal",
    )
    noisy = {f"`{kind}`, noise": case(POLYNOMIAL, kind, 1e4, 64).replace(noise=NOISE) for kind in learners}
    cases = {name: case(POLYNOMIAL, strategy, 1e4, 64) for name, strategy in strategies.items()} | {
        "`logit`, weights √n": case(POLYNOMIAL, "logit", 1e4, 64, kind="weighted", weights="sqrt(n)"),
        "`logit`, window of 10,000": case(POLYNOMIAL, "logit", 1e4, 64, kind="window", size=10_000),
        "`logit`, discounted": case(POLYNOMIAL, "logit", 1e4, 64, kind="discounted", rate=0.1),
        "`logit`, fractional powers": case(formulas("-x0^1.5", "-x1^2.5", "-x2^0.3"), "logit", 1e4, 64),
        "`greedy`, 256 cells": case(beach, "greedy", 1e4, 64),
        "`ucb`, 256 cells": case(beach, "ucb", 1e4, 64),
        "`logit`, 256 cells": case(beach, "logit", 1e4, 64),
    }
    for name, scenario in (cases | noisy).items():
        seconds, result = timed(partial(simulate, scenario, analyze(scenario, prove=False)), 7)
        yield [name, str(result.strategies[0].replicas), f"{1e3 * seconds:.1f}"]


def from_new_formula(prove: bool | None) -> float:
    """The median seconds from a formula's text to its result. JAX (None) does no analysis."""

    def run(new: int) -> None:
        payoffs = f"1.{new} - x0^2 + x1", f"2.{new}*x2*x0 + 0.5 - x1", f"1.5 - 2.{new}*x2^2"
        scenario = case(formulas(*payoffs), "logit", 1e4, 64)
        peers.with_jax(scenario)() if prove is None else simulate(scenario, analyze(scenario, prove=prove))

    return median(timed(partial(run, next(_FRESH)))[0] for _ in range(7))


_FRESH = count(101, 2)


def peak_megabytes(steps: int, kinds: Sequence[str]) -> float:
    scenario = Scenario.from_data(
        {"game": LINEAR, "steps": steps, "replicas": 16, "strategies": [{"kind": k} for k in kinds]}
    )
    simulate(scenario, analyze(scenario))
    compiled.wait()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if platform.system() == "Darwin" else 1e3
    )


def other_targets(jax: ProcessPoolExecutor) -> Iterable[list[str]]:
    def row(work: str, measured: str, target: str, is_met: bool) -> list[str]:
        return [work, measured, target if is_met else f"{target} (missed)"]

    theirs = jax.submit(from_new_formula, None).result()
    for prove, analysis in ((False, "the search for Q*"), (True, "its proof too")):
        ours = from_new_formula(prove)
        measured = f"{1e3 * ours:.0f} ms against {1e3 * theirs:.0f} ms: {theirs / ours:.1f}×"
        yield row(f"A new formula, 64 × 10⁴ steps, with {analysis}", measured, "5× JAX", theirs >= 5 * ours)

    for kinds, name in ((("greedy", "iid"), "the paper's example"), (("greedy",), "greedy alone")):
        peaks = []
        for steps in (10**6, 10**9):
            with process() as fresh:
                peaks.append(fresh.submit(peak_megabytes, steps, kinds).result())
        measured = f"{peaks[0]:.0f} MB and {peaks[1]:.0f} MB"
        yield row(
            f"Peak memory at 10⁶ and 10⁹ steps, {name}", measured, "within 10%", peaks[1] < 1.1 * peaks[0]
        )

    greedy = Scenario.from_data({"game": LINEAR, "strategies": [{"kind": "greedy"}]})
    seconds, result = timed(partial(sweep, greedy, ["a=0.1:5:50", "b=0.1:5:50"]))
    a, b = result.values.T
    error = np.abs(result["greedy"].gap - (a - b) ** 2 / (4 * (a + b))).max()
    measured = f"{seconds:.2f} s, within {error:.4f} of (a−b)²/(4(a+b))"
    yield row("A 50 × 50 sweep of greedy, 10⁴ steps, with each Q*", measured, "2 s", seconds < 2)

    seconds = sum(timed(partial(compiled._compile, width, None))[0] for width in (1, compiled.WIDE))
    yield ["Compiling the engine, once an installation", f"{seconds:.1f} s", ""]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--avx2", action="store_true", help="hold the engine, JAX and NumPy to AVX2")
    parser.add_argument("--only", metavar="WORDS", help="run just the races whose names hold these words")
    options = parser.parse_args()
    if options.avx2 and PROCESSOR_VARIABLE not in os.environ:  # each library reads its setting as it loads
        sys.exit(subprocess.call([sys.executable, *sys.orig_argv[1:]], env=os.environ | HELD_TO_AVX2))

    warm_up()
    versions = ", ".join(f"{name} {version(name)}" for name in ("llvmlite", "numpy", "jax"))
    vectors = "AVX-512" if "+avx512f" in processor()[1] else "no AVX-512"
    print(f"{THREADS} cores ({processor()[0]}, {vectors}), Python {platform.python_version()}, {versions}.")
    with process() as plain, process(TUNED) as tuned:
        rates = "Engine", "NumPy", "JAX", "Tuned JAX"
        header = "Case", "Steps", *rates, "Engine ÷ faster JAX", "Target", "First run ÷ warm", "Target"
        names = [name for name in RACES if (options.only or "") in name]
        table("Million steps a second", header, (race(name, (plain, tuned)) for name in names))
        if options.only is not None:
            return
        table("The other targets", ("Work", "Measured", "Target"), other_targets(plain))
    table("Each feature alone, 10⁴ steps", ("Case", "Replicas", "Milliseconds"), alone())


if __name__ == "__main__":
    main()
