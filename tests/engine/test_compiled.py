"""The loop is compiled once, wherever it can be kept, and gives the same bits on every processor."""

import subprocess
import sys
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from core import engine
from core.engine.kernel import compiled
from core.engine.native import compiler
from core.engine.native.control import each
from core.engine.native.functions import ROUGH_ERROR, rough_exp2
from core.engine.native.fused import fma
from core.engine.native.values import REAL, SINGLE
from tests.engine.cases import BEACH, CURVED, assert_identical, every_strategy, scenario, simulate, trace


@pytest.fixture
def compilations(monkeypatch, tmp_path):
    """A new installation in `tmp_path`, and the widths that get compiled."""
    engine.warm_up()
    code, widths = (
        {width: compiled._read(width) or compiled._compile(width, None) for width in (1, compiled.WIDE)},
        [],
    )
    monkeypatch.setattr(compiled, "_compile", lambda width, known: widths.append(width) or code[width])
    monkeypatch.setattr(compiled, "_loaded", {})
    monkeypatch.setattr(compiled, "_ENGINE", tmp_path / "engine")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    return widths


def restart():
    compiled._loaded.clear()
    engine.warm_up()
    assert trace(scenario(steps=4)).plays.tolist() == [1, 0, 1, 1]


@pytest.mark.parametrize(("blocked", "times"), [([], 1), (["engine"], 1), (["engine", "home"], 2)])
def test_a_restart_compiles_only_if_no_folder_can_be_written(compilations, tmp_path, blocked, times):
    for name in blocked:
        (tmp_path / name).touch()  # a file in a folder's place stops root too
    assert not engine.is_compiled()
    restart()
    restart()
    assert engine.is_compiled() and compilations.count(1) == times


def test_damaged_or_outdated_code_is_never_loaded(compilations, monkeypatch):
    restart()
    file = compiled._files(1)[0]
    file.write_bytes(file.read_bytes()[:-9])
    restart()
    monkeypatch.setattr(compiled, "_source", lambda: b"edited")
    restart()
    assert compilations.count(1) == 3


@pytest.fixture
def no_fma(monkeypatch):
    """Call this to go on as the plainest processor of this machine's kind."""

    def change_over():
        monkeypatch.setattr(compiler, "processor", lambda: ("generic", ""))
        monkeypatch.setattr(compiler, "has_fma", lambda: False)

    return change_over


def test_a_processor_without_vector_extensions_gives_the_same_bits(monkeypatch, no_fma):
    cases = [
        scenario(game, *every_strategy(arms), steps=200, replicas=20)
        for game, arms in ((CURVED, 3), (BEACH, 9))
    ]
    expected = list(map(simulate, cases))
    no_fma()
    for name, value in (("_loaded", {}), ("_files", lambda width: []), ("WIDE", 8)):
        monkeypatch.setattr(compiled, name, value)
    for case, result in zip(cases, expected, strict=True):
        assert_identical(result, simulate(case))


def test_work_counts_for_more_without_fma(no_fma):
    cases = [scenario(CURVED, kind, steps=10**6) for kind in ("greedy", "logit")]
    usual = list(map(engine.work, cases))
    no_fma()
    assert all(engine.work(case) > 5 * work for case, work in zip(cases, usual, strict=True))


def elementwise(function, count, width):
    """`function` of `count` values, compiled to run along the rows of an array."""

    def write(arrays, integers):
        for first in each(integers["length"], by=width):
            rows = arrays["rows"].at(first).packs(width, stride=integers["length"])
            rows[0] = function(*(rows[index] for index in range(count)))

    signature = compiler.Signature({"rows": "float64"}, ("length",))
    loaded = compiler.Function(compiler.machine_code(write, signature), signature)

    def run(*columns, shape=None):
        rows = np.array(columns, float)
        loaded.bound_to({"rows": rows}, {"rows": shape or rows.shape}, {"length": rows.shape[1]})()
        return rows[0]

    return run


@pytest.mark.parametrize("width", [1, 4])
def test_an_emulated_fma_rounds_once(width, no_fma):
    random, size = np.random.default_rng(0), 1000
    a, b, c = random.normal(size=(3, size)) * 2.0 ** random.integers(-60, 60, (3, size))
    near_one = (
        1 + random.integers(-9, 9, (2, size)) * 2.0**-52
    )  # their products all but tie with c's half ulp
    tiny = a * 2.0**-520, b * 2.0**-520, c * 2.0**-1040
    cases = [(a, b, c), (a, b, -a * b), (near_one[0] * np.spacing(c) / 2, near_one[1], c), tiny]
    edges = np.array(list(product([0, -0.0, 3, -1e-310, 1e305, np.inf, np.nan, -1e305], repeat=3))).T
    native = elementwise(fma, 3, width)(*edges)
    no_fma()
    emulated = elementwise(fma, 3, width)
    for case in cases:
        exact = [float(Fraction(x) * Fraction(y) + Fraction(z)) for x, y, z in zip(*case, strict=True)]
        assert emulated(*case).tolist() == exact
    assert list(map(repr, emulated(*edges))) == list(map(repr, native))


def test_the_rough_exponential_keeps_within_its_stated_error():
    rough = elementwise(lambda x: rough_exp2(x.to(SINGLE)).to(REAL), 1, 8)
    exponents = np.r_[np.linspace(-0.5, 0.5, 10**6), np.linspace(-60, 60, 10**5)].astype(np.float32)
    assert np.abs(rough(exponents) / 2 ** exponents.astype(float) - 1).max() < ROUGH_ERROR


def test_an_array_of_another_size_never_reaches_the_machine_code():
    with pytest.raises(TypeError, match="`rows` must be"):
        elementwise(abs, 1, 1)([1, 2], shape=(1, 3))


def test_importing_the_engine_loads_no_compiler():
    check = "import sys, core.engine; sys.exit('llvmlite' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
