"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import core

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A block, and the name that the line before it may give it: "Save this as `lake.toml`:".
BLOCK = re.compile(r"(?:`([\w.-]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.M | re.S)


def output_of(folder, *arguments):
    done = subprocess.run(
        [sys.executable, "-X", "utf8", *arguments], cwd=folder, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_is_true(page, tmp_path):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists()
    for name, language, code in BLOCK.findall(text):
        if name:
            (tmp_path / name).write_text(code, encoding="utf-8")
        if language == "toml" and "[game]" in code:
            assert core.simulate(core.loads(code)).finished
        elif language == "python":
            printed = output_of(tmp_path, "-c", code)
            for promised in re.findall(r"^print\(.*\)  # ([-\d\[].*?)…?$", code, re.M):
                assert promised in printed
        elif language == "sh":
            for line in re.findall(r"^bandit-commons ((?!serve|.*--scheduler).*)", code, re.M):
                output_of(tmp_path, "-m", "dashboard", *shlex.split(line, comments=True))
