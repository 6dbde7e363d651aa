"""The database: one engine, durable transactions, and its migrations."""

import json
import sqlite3
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import copy_context
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import structlog
from pydantic_core import from_json
from sqlalchemy import URL, BigInteger, Connection, Engine, Integer, Table, create_engine, event, inspect
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import OperationalError
from sqlmodel import Session, SQLModel

from cubemark_runtime.storage.files import locked
from cubemark_runtime.storage.group_commit import GroupCommit
from cubemark_schema.errors import CubemarkError, Unavailable

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

log = structlog.get_logger()

BUSY_SECONDS = 30

INT64 = BigInteger().with_variant(Integer(), "sqlite")
"""The type of an integer column in a migration. SQLite's INTEGER has 64 bits, and only that name gives a row its id."""

_TROUBLES = {
    sqlite3.SQLITE_BUSY: "is locked by another program, or by a suspended command. Close or resume that",
    sqlite3.SQLITE_FULL: "is full. Free some room on the disk that holds CUBEMARK_HOME",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check that the disk that holds CUBEMARK_HOME has room and works",
    sqlite3.SQLITE_READONLY: "is read-only. Check the permissions of CUBEMARK_HOME and its files",
}

Insert: TypeAlias = "sqlite.Insert | postgresql.Insert"
T = TypeVar("T")

_MIGRATIONS = Path(__file__).parents[1] / "migrations" / "versions"


class Database(ABC):
    """Once a write has returned, it survives a power cut.

    `read` and `write` give an ORM session. `connect` and `begin` give the plain connection, for hot paths.
    Times are stored as seconds since the epoch.
    """

    name: str
    engine: Engine

    def __init__(self) -> None:
        # A stalled write ends by itself, with an error that names the cause.
        self._groups = GroupCommit(self._write_group, patience_seconds=threading.TIMEOUT_MAX)

    @abstractmethod
    def connect(self) -> AbstractContextManager[Connection]:
        """For reading. Every statement sees the same moment."""

    @abstractmethod
    def begin(self, *, alone: bool = True) -> AbstractContextManager[Connection]:
        """One transaction, committed unless the block raises. Keep it short, and never nest two.

        Transactions that are `alone` take turns, in every process, so one may read and then write. Turn that off on
        a hot path whose every statement is right by itself, as an insert or an upsert is.
        """

    def in_group(self, work: Callable[[Connection], T]) -> T:
        """Do `work` in a transaction that it shares with other threads' work, so that all wait for the disk once.

        It returns after the commit. If any of the work raises, each piece is done again in a transaction of its own,
        so running `work` twice must be harmless.
        """
        context = copy_context()
        outcome: T | Exception = self._groups.submit(lambda transaction: context.run(work, transaction))
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    @abstractmethod
    def insert(self, table: type[SQLModel]) -> Insert:
        """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`, with `index_elements` by name."""

    def insert_batch(self, table: type[SQLModel], columns: Sequence[str]) -> Insert:
        """`insert`, for a hot path that writes these columns of several rows. Execute it with `batch(rows)`."""
        return self.insert(table)

    def batch(self, rows: list[dict[str, Any]]) -> list[dict[str, Any]] | dict[str, Any]:
        """The rows hold only finite numbers and text with no NUL, such as ids and hashes."""
        return rows

    @abstractmethod
    def ping(self) -> None:
        """Raise at once if the database is down."""

    @abstractmethod
    def continue_ids(self, transaction: Connection, table: Table) -> None:
        """After rows were inserted with their ids, have the next one follow them."""

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self.connect() as connection, Session(connection) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        with self.begin() as connection, Session(connection, expire_on_commit=False) as session:
            yield session
            session.flush()

    def check_writable(self) -> None:
        with self.begin() as transaction:
            transaction.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")

    def revision(self) -> str | None:
        """The last migration that was applied."""
        with self.connect() as connection:
            return _revision(connection)

    def migrate(self, *, allow_newer: bool = False) -> None:
        """Bring the tables up to date. Safe when several processes start at once.

        A service on its own passes `allow_newer`, since another may have been upgraded first.
        """
        with self.begin() as connection:
            # A migration's file starts with its revision. Alembic takes long to import, and is seldom needed.
            if _revision(connection) == max(file.name[:4] for file in _MIGRATIONS.glob("[0-9]*.py")):
                return
            from alembic import command, config, util

            settings = config.Config()
            settings.set_main_option("script_location", "cubemark_runtime:migrations")
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError as error:
                if not allow_newer:
                    raise CubemarkError(
                        f"Cannot open {self.name}: it was written by a newer Cubemark ({error}). Upgrade Cubemark."
                    ) from error
                log.warning("the tables are from a newer release")

    def close(self) -> None:
        self.engine.dispose()

    def _write_group(self, group: Sequence[Callable[[Connection], Any]]) -> list[Any]:
        """The result of each piece of work, or the error that it raised."""
        try:
            with self.begin() as transaction:
                return [work(transaction) for work in group]
        except Exception as error:
            if len(group) == 1 or isinstance(error, Unavailable):
                return [error] * len(group)
        return [self._write_group([work])[0] for work in group]


class Sqlite(Database):
    """In WAL mode with full syncing. It has one writer, so every transaction is alone."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.name = str(path)
        self._path = path
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
            pool_size=16,
            max_overflow=-1,
            hide_parameters=True,
            json_deserializer=_read_json,
        )
        event.listen(self.engine, "connect", _configure)
        # SQLite's own wait for a busy writer is a sleep and a retry. Threads queue here instead.
        self._writer = threading.Lock()

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        with self._explaining(), self.engine.connect() as connection:
            # This takes no lock and cannot fail, so it goes straight to the driver, which is several times quicker.
            connection.connection.cursor().execute("BEGIN")
            yield connection

    @contextmanager
    def begin(self, *, alone: bool = True) -> Iterator[Connection]:
        with self._explaining(), self._turn(), self.engine.begin() as connection:
            # Taking the write lock first means that a transaction which reads, then writes, cannot fail halfway.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def insert(self, table: type[SQLModel]) -> Insert:
        return sqlite.insert(table)

    def ping(self) -> None:
        with self.connect() as connection:
            connection.exec_driver_sql("SELECT version_num FROM alembic_version")

    def continue_ids(self, transaction: Connection, table: Table) -> None:
        """SQLite always follows the highest."""

    def migrate(self, *, allow_newer: bool = False) -> None:
        # Turning WAL on does not wait for another process that is doing so.
        with locked(self._path.with_suffix(".lock")):
            super().migrate(allow_newer=allow_newer)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        # Without a limit, each thread in the queue would wait out another program's lock in its turn.
        if not self._writer.acquire(timeout=BUSY_SECONDS):
            raise self._unavailable(sqlite3.SQLITE_BUSY)
        try:
            yield
        finally:
            self._writer.release()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OperationalError as error:
            # The low byte of an extended result code is the primary code.
            code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
            if code not in _TROUBLES:
                raise
            raise self._unavailable(code) from error

    def _unavailable(self, code: int) -> Unavailable:
        return Unavailable(f"The database {_TROUBLES[code]}.")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _read_json(text: str) -> Any:
    try:
        return from_json(text)
    except ValueError:
        # Python's own parser is slower, but it also reads half of a surrogate pair, and deep nesting.
        return json.loads(text)


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON;")
