import re
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import flask
import psutil
import pytest
import requests
import waitress
from typer.testing import CliRunner

from dashboard import cli
from dashboard.server import network

ROOT = Path(__file__).parents[2]


@pytest.fixture
def laptop(monkeypatch):
    """Made-up interfaces. Nothing connects to them."""
    interfaces = {
        "lo0": "127.0.0.1",
        "docker0": "172.17.0.1",
        "vEthernet (WSL)": "172.29.0.1",
        "en5": "169.254.3.3",
        "en1": "10.0.0.9",
        "en0": "192.168.1.23",
    }
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=a)] for name, a in interfaces.items()}
    entries["en0"].insert(0, SimpleNamespace(family=socket.AF_INET6, address="fe80::1%en0"))
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup=n != "en1") for n in entries}
    )


def test_the_wireless_address_comes_before_those_of_containers(laptop):
    assert network.lan_addresses() == ["192.168.1.23", "172.17.0.1", "172.29.0.1"]


def test_serving_everyone_prints_opens_and_encodes_the_lan_address(laptop, monkeypatch):
    app, opened = flask.Flask(__name__), []
    monkeypatch.setattr(
        socket, "create_server", lambda *_, **__: SimpleNamespace(getsockname=lambda: ("", 8050))
    )
    monkeypatch.setattr("dashboard.cli.serve.create_app", lambda _: SimpleNamespace(server=app))
    monkeypatch.setattr(waitress, "serve", lambda *_, **__: None)
    monkeypatch.setattr(
        "threading.Thread", lambda args, **_: SimpleNamespace(start=lambda: opened.extend(args))
    )

    printed = CliRunner().invoke(cli.app, ["serve", "--host", "0.0.0.0"]).stdout
    assert "is at http://192.168.1.23:8050/ " in printed
    assert opened == ["http://192.168.1.23:8050/"]
    with app.app_context():
        for host in ("localhost", "127.0.0.1", "[::1]", "0.0.0.0"):
            encoded = network.for_other_devices(f"http://{host}:8050/play?a=1#linear")
            assert encoded == "http://192.168.1.23:8050/play?a=1#linear"


def test_a_server_on_loopback_has_no_address_for_phones(laptop):
    with flask.Flask(__name__).app_context():
        assert network.for_other_devices("http://127.0.0.1:8050/") is None
        assert network.for_other_devices("https://example.org/bandit/") == "https://example.org/bandit/"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on open files")
def test_a_class_fits_where_the_system_starts_with_256_open_files():
    command = [
        "sh",
        "-c",
        'ulimit -S -n 256; exec "$0" -m dashboard serve --port 0 --no-browser',
        sys.executable,
    ]
    network.raise_connection_limit()  # for the phones' ends
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as server:
        phones = []
        try:
            site = re.search(r"http://\S+", server.stdout.readline())[0]
            for _ in range(400):
                phones.append(socket.create_connection(("127.0.0.1", urlsplit(site).port), timeout=30))
            assert requests.get(site + "healthz", timeout=30).ok
        finally:
            server.terminate()
            for phone in phones:
                phone.close()


@pytest.mark.skipif(sys.platform == "win32", reason="gunicorn does not run on Windows")
def test_the_procfile_starts_one_worker_whatever_the_host_suggests(monkeypatch):
    monkeypatch.setenv("WEB_CONCURRENCY", "2")
    monkeypatch.setenv("PORT", "0")
    command = (ROOT / "Procfile").read_text().removeprefix("web: gunicorn").strip()
    script = f'"$0" -m gunicorn {command} --print-config'
    done = subprocess.run(["sh", "-c", script, sys.executable], cwd=ROOT, capture_output=True, text=True)
    assert re.search(r"^workers += 1$", done.stdout, re.M), done.stderr
