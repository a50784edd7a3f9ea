"""The `sweep` command."""

import csv
import io
import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import CancelledError

import pytest

import core
from core import sweeps, tables
from core.errors import InputError
from dashboard.cli import sweep as cli
from tests.sweeps.cases import HIDDEN_PEAK, TWIN_ARMS, twin_q_star

COMMAND = [sys.executable, "-m", "dashboard", "sweep"]


def command(*arguments, start=COMMAND, **environment):
    return subprocess.run(
        [*start, *arguments], capture_output=True, encoding="utf-8", env=os.environ | environment
    )


def test_the_command_writes_tidy_csv_and_strict_json(tmp_path):
    vary = ["--vary", "a=1:2:2", "--vary", "start.1=0.5:1.5:2"]
    done = command("linear", *vary, "--json", "--out", tmp_path / "grid.csv")
    points = json.loads(done.stdout, parse_constant=pytest.fail)["points"]
    rows = list(csv.DictReader(io.StringIO(text := (tmp_path / "grid.csv").read_text("utf-8"))))
    assert done.returncode == 0 and "Invalid points: 2 of 4" in done.stderr
    assert list(rows[0])[:9] == ["a", "start.1", "strategy", "q_star", "average", "gap", "x0", "x1", "error"]
    assert [point["q_star"] for point in points] == [pytest.approx(1), None, pytest.approx(1.25), None]
    assert float(rows[0]["gap"]) == points[0]["strategies"][0]["gap"] == pytest.approx(0.25, abs=1e-3)
    assert len(rows) == 8 and rows[2]["error"] == points[1]["error"] and rows[2]["gap"] == ""
    assert command("linear", *vary).stdout == text


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "--vary"),
        (["--vary", "a=1:2"], "from:to:count"),
        (["--vary", "a=1:2:3", "--vary", "b=1:z:3"], "--vary b=1:z:3: “z” is not a number"),
        (["--vary", "c=1:2:3"], "no number “c”"),
        (["--vary", "a=1:2:3", "--out", "grid.txt"], "must end in .csv"),
    ],
)
def test_the_command_refuses_bad_input(arguments, words):
    done = command("linear", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr and "Traceback" not in done.stderr


def test_the_command_says_when_dask_is_missing():
    without = "import sys; sys.modules['distributed'] = None; from dashboard.cli import main; main()"
    start = [sys.executable, "-c", without, "sweep"]
    done = command("linear", "--vary", "a=1:2:2", "--scheduler", "tcp://127.0.0.1:0", start=start)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "[cluster]" in done.stderr


def test_the_command_says_when_no_scheduler_answers():
    with socket.socket() as silent:  # ours, and not listening
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        impatient = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "300ms"}
        done = command("linear", "--vary", "a=1:2:2", "--scheduler", address, **impatient)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and address in done.stderr


def test_the_command_gives_the_same_table_on_a_cluster():
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "protocol": "tcp://"}
    local["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, processes=False, **local) as cluster:
        done = command("linear", "--vary", "a=1:2:3", "--scheduler", cluster.scheduler_address)
    whole = core.sweep(core.load("linear"), ["a=1:2:3"])
    assert done.stdout == tables.to_csv(*whole.table())


def test_a_cluster_that_fails_midway_loses_no_finished_point(monkeypatch, tmp_path):
    def pieces(grid, _):
        yield sweeps.compute(grid, range(2))
        raise CancelledError("scheduler-connection-lost")

    monkeypatch.setattr(cli, "computed_pieces", pieces)
    with pytest.raises(InputError, match=r"after 2 of 3 points.*connection-lost"):
        cli.sweep("linear", ["a=1:2:3"], out=tmp_path / "part.csv", scheduler="unused")
    assert len((tmp_path / "part.csv").read_text("utf-8").splitlines()) == 1 + 2 * 2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_keeps_the_finished_points():
    arguments = [*COMMAND, "linear", "--vary", "a=1:2:500", "--vary", "b=1:2:100", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    terminal = os.environ | {"TTY_COMPATIBLE": "1", "TTY_INTERACTIVE": "1", "TERM": "xterm"}
    with subprocess.Popen(arguments, env=terminal, **pipes) as process:
        seen = ""
        while "1%" not in seen and process.poll() is None:
            seen = seen[-5:] + process.stderr.read(1)
        process.send_signal(signal.SIGINT)
        printed, said = process.communicate()
    result = json.loads(printed)
    assert process.returncode == 130 and "Traceback" not in said
    assert f"Stopped after {len(result['points']):,} of 50,000 points." in said
    assert result["points"] and not result["finished"]


def test_a_hidden_peak_is_found_and_certified(tmp_path, capsys):
    (tmp_path / "peak.toml").write_text(core.to_toml(core.load(HIDDEN_PEAK)))
    cli.sweep(str(tmp_path / "peak.toml"), ["c=0.2:0.3:3"], as_json=True, out=tmp_path / "peak.csv")
    point = json.loads(capsys.readouterr().out)["points"][0]
    row = next(csv.DictReader(io.StringIO((tmp_path / "peak.csv").read_text("utf-8-sig"))))
    assert point["q_star"] == float(row["q_star"]) == pytest.approx(1.370764, abs=1e-6)
    assert (point["certified"], row["certified"]) == (True, "True")


def test_twin_arms_are_proved_at_every_point(tmp_path, capsys):
    (tmp_path / "twins.toml").write_text(core.to_toml(TWIN_ARMS))
    cli.sweep(str(tmp_path / "twins.toml"), ["a=0.8:1.5:100"], as_json=True)
    points = json.loads(capsys.readouterr().out)["points"]
    assert len(points) == 100 and all(point["certified"] for point in points)
    for point in points:
        assert point["q_star"] == pytest.approx(twin_q_star(point["values"]["a"]), rel=1e-9)


def test_lists_and_logarithmic_axes(capsys):
    cli.sweep("linear", ["a=5,1,2", "b=0.1:10:3:log"], as_json=True)
    printed = json.loads(capsys.readouterr().out)
    assert printed["axes"] == {"a": [5, 1, 2], "b": [0.1, 1, 10]}
    assert [point["q_star"] for point in printed["points"]] == pytest.approx(
        [(a + b) / 4 for a in (5, 1, 2) for b in (0.1, 1, 10)]
    )
