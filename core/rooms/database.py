"""Connections to SQLite or PostgreSQL. All that differs between the two is in this file."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import platformdirs
import sqlalchemy as sa
from sqlalchemy import Connection, exc
lazy import psycopg  # only hosts with PostgreSQL pay for its memory
lazy from alembic import command, config, util  # slow to import, and seldom needed

from core.rooms import schema
from core.rooms.errors import Unavailable

_log = logging.getLogger(__name__)
_PATIENCE = 3  # seconds to wait for a connection, a lock or a statement
_LONGEST_SILENCE = _PATIENCE + 1  # seconds, by which a working PostgreSQL has said that a statement timed out
_REST = 1.0  # seconds after a failure during which requests fail at once, and so hold no thread
_MIGRATION_LOCK = 0x62616E646974  # any number that other programs are unlikely to lock

_SQLITE_SETUP = (
    "PRAGMA journal_mode = WAL",  # readers do not wait for the writer
    "PRAGMA synchronous = NORMAL",  # a commit outlives the process, without waiting for the disk
    "PRAGMA foreign_keys = ON",
    "PRAGMA secure_delete = ON",
)
_POSTGRES_SETUP = (
    f"SET statement_timeout = '{_PATIENCE}s'",
    f"SET idle_in_transaction_session_timeout = '{10 * _PATIENCE}s'",  # a frozen worker lets go of its room
)


class _Unusable(Exception):
    """The database is not one that this release can work with. The cause goes to the log."""


def default_file() -> Path:
    return platformdirs.user_data_path("bandit-commons", appauthor=False) / "rooms.sqlite"


class Database:
    """`url` is as in DATABASE_URL, or empty for `default_file()`. Nothing is opened until it is used."""

    def __init__(self, url: str = "") -> None:
        self._url = url
        self._engine: sa.Engine | None = None
        self._opening = threading.Lock()
        self._one_writer: AbstractContextManager[Any] = nullcontext()
        self._resting_until = 0.0

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._guarded() as engine, engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction, committed unless the block raises."""
        with self._guarded() as engine, self._one_writer:
            if time.monotonic() < self._resting_until:  # the writer before this one failed
                raise Unavailable
            with engine.begin() as connection:
                yield connection

    def check_reachable(self) -> None:
        """Call it before waiting in a line, or a failed database would hold every thread in that line."""
        with self._guarded():
            pass

    def erase_deleted_rows(self) -> None:
        """SQLite's log still holds them until it is emptied."""
        with self.reading() as connection:
            if connection.dialect.name == "sqlite":
                with self._one_writer:
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        if self._engine:
            self._engine.dispose()

    @contextmanager
    def _guarded(self) -> Iterator[sa.Engine]:
        """Turn a failing database into `Unavailable`, and keep it from holding up the server's threads."""
        try:
            yield self._engine or self._open()
        except exc.IntegrityError, exc.DataError:
            raise
        except (exc.DBAPIError, exc.TimeoutError, _Unusable, OSError) as error:
            _log.error("The rooms' database failed: %s", getattr(error, "orig", error))
            self.close()
            self._engine, self._resting_until = None, time.monotonic() + _REST
            raise Unavailable from error

    def _open(self) -> sa.Engine:
        """After a failure, one thread at a time tries again, and the others do not wait for it."""
        has_failed = self._resting_until > 0
        if not self._opening.acquire(timeout=0 if has_failed else _PATIENCE):
            raise Unavailable
        try:
            if time.monotonic() < self._resting_until:
                raise Unavailable
            if self._engine is None:
                engine = _create_engine(self._url)
                try:
                    _migrate(engine)
                except BaseException:
                    engine.dispose()
                    raise
                if engine.dialect.name == "sqlite":  # its own wait for a lock is a series of long sleeps
                    self._one_writer = threading.Lock()
                self._engine = engine
            return self._engine
        finally:
            self._opening.release()


def _create_engine(address: str) -> sa.Engine:
    if not address:
        default_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        url = sa.make_url(address) if address else sa.URL.create("sqlite", database=str(default_file()))
    except ValueError, exc.ArgumentError:
        raise _Unusable("DATABASE_URL is not a valid address.") from None
    setup: tuple[str, ...]
    if url.get_backend_name() in ("postgres", "postgresql"):  # hosts write either
        url, setup = url.set(drivername="postgresql+psycopg"), _POSTGRES_SETUP
        timeouts = {"connect_timeout": _PATIENCE, "tcp_user_timeout": 1000 * _PATIENCE}
    elif url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        setup, timeouts = _SQLITE_SETUP, {"timeout": _PATIENCE}
    else:
        raise _Unusable("DATABASE_URL must be postgresql://… or sqlite:///FILE.")
    engine = sa.create_engine(
        url, connect_args=timeouts, pool_size=8, max_overflow=0, pool_timeout=_PATIENCE, hide_parameters=True
    )

    if engine.dialect.name == "postgresql":
        sa.event.listen(engine, "do_connect", _connect_impatiently)

    @sa.event.listens_for(engine, "connect")
    def set_up(connection: Any, _: Any) -> None:
        for statement in setup:
            connection.execute(statement)
        connection.commit()

    return engine


def _connect_impatiently(_dialect: Any, _record: Any, arguments: Any, options: Any) -> Any:
    """A frozen PostgreSQL keeps its connections and enforces no timeout, so the client has to give up."""

    class Impatient(psycopg.Connection):
        def wait(self, gen: Any, *pace: Any, **limits: Any) -> Any:
            try:
                return super().wait(gen, *pace, **{"timeout": _LONGEST_SILENCE} | limits)
            except psycopg.OperationalError:
                if self.info.transaction_status == psycopg.pq.TransactionStatus.ACTIVE:  # still no answer
                    self.close()
                raise

    return Impatient.connect(*arguments, **options)


def _migrate(engine: sa.Engine) -> None:
    """Bring the tables up to date. Workers that start together take turns."""
    with engine.connect() as connection:
        if sa.inspect(connection).has_table("alembic_version"):
            version = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
            if version == schema.VERSION:
                return
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        settings = config.Config(attributes={"connection": connection})
        folder = Path(__file__).parent / "migrations"
        settings.set_main_option("script_location", str(folder).replace("%", "%%"))
        try:
            command.upgrade(settings, "head")
        except util.CommandError as error:
            raise _Unusable(f"Its tables are not of this release or an earlier one. {error}") from None
