"""The database: one engine, durable transactions, and its migrations."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.dialects import sqlite
from sqlmodel import Session, SQLModel

from cubemark_runtime.files import locked
from cubemark_schema.errors import CubemarkError

BUSY_SECONDS = 30


class Database:
    """SQLite in WAL mode with full syncing: once a write has returned, it survives a power cut.

    `read` and `write` give an ORM session. `connect` and `begin` give the plain connection, for hot paths.
    Times are stored as seconds since the epoch.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
            pool_size=16,
            max_overflow=-1,
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", _configure)
        # SQLite's own wait for a busy writer is a sleep and a retry. Threads queue here instead.
        self._writer = threading.Lock()

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """For reading. Every statement sees the same moment."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def begin(self) -> Iterator[Connection]:
        """One transaction, committed unless the block raises. Keep it short, and never nest two."""
        with self._writer, self.engine.begin() as connection:
            # Taking the write lock first means that a transaction which reads, then writes, cannot fail halfway.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self.connect() as connection, Session(connection) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        with self.begin() as connection, Session(connection, expire_on_commit=False) as session:
            yield session
            session.flush()

    def insert(self, table: type[SQLModel]) -> sqlite.Insert:
        """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
        return sqlite.insert(table)

    def migrate(self) -> None:
        """Bring the tables up to date. Safe when several processes start at once."""
        from alembic import command, config, util

        settings = config.Config()
        settings.set_main_option("script_location", "cubemark_runtime:migrations")
        with locked(self._path.with_suffix(".lock")), self.begin() as connection:
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError as error:
                raise CubemarkError(
                    f"{self._path} was written by a newer Cubemark ({error}). Upgrade Cubemark to open it."
                ) from error

    def close(self) -> None:
        self.engine.dispose()


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON;")
