import gc
import signal

import pytest

import dashboard  # noqa: F401  (it sets OpenBLAS to one thread, before NumPy loads)
lazy from core.engine.running import available_threads

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
gc.set_threshold(50_000)  # as the command does: the libraries' objects are many, and are not garbage


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since a browser test often waits out a page's pause."""
    return available_threads() + 1


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _own_database(tmp_path_factory):
    """No test, nor a server that it starts, touches the user's rooms."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DATABASE_URL", f"sqlite:///{tmp_path_factory.mktemp('database') / 'rooms.sqlite3'}")
        yield
