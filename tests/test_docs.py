"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import core
from dashboard import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A block, and the name that the line before it may give it: "Save this as `lake.toml`:".
BLOCK = re.compile(r"(?:`([\w.-]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.M | re.S)
LINK = re.compile(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)")  # a file, or none for this one, and an anchor


def prose_of(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """GitHub's: each heading in lower case, without punctuation, and with hyphens for spaces."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for file, anchor in LINK.findall(prose_of(page)):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append((file, anchor))
    return broken


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    links = "[a](#whats-q) [b](page.md#whats-q) [c](#code) [d](page.md#other) [e](gone.md#whats-q)"
    page.write_text(f"## What's Q\\*?\n\n```sh\n# code\n```\n\n{links}", encoding="utf-8")
    assert broken_links(page) == [("", "code"), ("page.md", "other"), ("gone.md", "whats-q")]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    assert broken_links(page) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_names_only_make_targets_that_exist(page):
    rules = re.findall(r"^([\w -]+):", (ROOT / "Makefile").read_text(encoding="utf-8"), re.M)
    named = re.findall(r"(?:`|^)make ([\w-]+)(?=`|$| +[#A-Z])", page.read_text(encoding="utf-8"), re.M)
    assert set(named) <= set(" ".join(rules).split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if name:
            (tmp_path / name).write_text(code, encoding="utf-8")
        if language == "toml" and "[game]" in code:
            assert core.simulate(core.loads(code)).finished
        elif language == "python":
            exec(code, {"__name__": "__main__"})
            printed = capsys.readouterr().out
            for promised in re.findall(r"^print\(.*\)  # ([-\d\[].*?)…?$", code, re.M):
                assert promised in printed
        elif language == "sh":
            for line in re.findall(r"^bandit-commons ((?!serve|.*--scheduler).*)", code, re.M):
                done = CliRunner().invoke(cli.app, shlex.split(line, comments=True), catch_exceptions=False)
                assert done.exit_code == 0, done.output
