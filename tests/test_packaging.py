import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import requests
from packaging.requirements import Requirement

from tests.browser.visitor import serving

ROOT = Path(__file__).parents[1]


def test_the_wheel_serves_the_styled_dashboard_outside_the_checkout(tmp_path, monkeypatch):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    data = [
        path
        for part in ("core", "dashboard")
        for path in (ROOT / part).rglob("*")
        if path.suffix in (".toml", ".html")
    ]
    assert data and all((tmp_path / path.relative_to(ROOT)).exists() for path in data)

    (tmp_path / "dashboard/assets/base.css").write_text("/* from the wheel */")
    monkeypatch.chdir(tmp_path)
    with serving() as site:
        linked = set(re.findall(r"assets/([\w.]+)", requests.get(site, timeout=30).text))
        assert linked == {path.name for path in (ROOT / "assets").iterdir()}
        assert requests.get(site + "assets/base.css", timeout=30).text == "/* from the wheel */"


def test_every_declared_dependency_is_pinned_to_a_version_that_it_allows():
    pins = re.findall(r"^([\w-]+)==(\S+)", (ROOT / "requirements.txt").read_text(), re.M)
    for declared in map(
        Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    ):
        versions = [version for name, version in pins if name == declared.name]
        assert versions and all(version in declared.specifier for version in versions), declared
