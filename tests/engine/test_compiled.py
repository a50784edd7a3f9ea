"""The loop is compiled once, wherever it can be kept."""

import subprocess
import sys

import pytest

from core import engine
from core.engine.kernel import compiled
from core.engine.native import compiler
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


def test_a_processor_without_vector_extensions_gives_the_same_bits(monkeypatch):
    cases = [
        scenario(game, *every_strategy(arms), steps=200, replicas=20)
        for game, arms in ((CURVED, 3), (BEACH, 9))
    ]
    expected = list(map(simulate, cases))
    monkeypatch.setattr(compiler, "processor", lambda: ("generic", ""))
    for name, value in (("_loaded", {}), ("_files", lambda width: []), ("WIDE", 16)):
        monkeypatch.setattr(compiled, name, value)
    for case, result in zip(cases, expected, strict=True):
        assert_identical(result, simulate(case))


def test_importing_the_engine_loads_no_compiler():
    check = "import sys, core.engine; sys.exit('llvmlite' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
