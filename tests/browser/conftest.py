"""One server and one browser for all the tests of a process. Without a browser they fail: they never skip."""

import re

import pytest
from dash.testing.errors import TestingTimeoutError

from tests.browser.visitor import DESKTOP, FEATURES_OFF, Visitor, serving

# A busy server answers 503, and the page asks again. The health check's plain text names no icon.
_HARMLESS = re.compile(r"status of 503|/favicon\.ico")
# A test's page is gone before V8's optimisers and its thrift with memory have paid for themselves.
_SHORT_LIVED_PAGES = (
    "js-flags=--no-opt --invocation-count-for-maglev=5000 --no-flush-bytecode "
    "--no-incremental-marking --single-threaded-gc --min-semi-space-size=64 --max-semi-space-size=64"
)
# The tests keep every core busy, so handing work to another thread or process only costs.
_FEWER_HANDOVERS = (
    "in-process-gpu",
    "remote-debugging-pipe",
    "enable-features=NetworkServiceInProcess2",
    f"{FEATURES_OFF},BackgroundResourceFetch,RenderDocument,ScriptStreaming",  # the last such flag counts
)


@pytest.fixture(scope="session")
def _visitor(tmp_path_factory):
    with serving() as site:
        try:
            downloads = tmp_path_factory.mktemp("downloads")
            visitor = Visitor(site, downloads, _SHORT_LIVED_PAGES, *_FEWER_HANDOVERS)
        except TestingTimeoutError:
            pytest.fail("These tests need Chrome or Chromium, and chromedriver on the PATH. See the README.")
        with visitor:
            yield visitor


@pytest.fixture
def visitor(_visitor):
    """A fresh visitor, whose test also fails on any error in the browser's console."""
    yield _visitor
    errors = [entry["message"] for entry in _visitor.get_logs() if not _HARMLESS.search(entry["message"])]
    _visitor.forget()
    _visitor.resize(DESKTOP)
    _visitor.get_logs()
    assert not errors
