"""The database on PostgreSQL, made to keep the promises that SQLite keeps."""

import json
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import psycopg
import structlog
from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader
from sqlalchemy import BigInteger, Connection, Integer, Table, create_engine, event, func, make_url, select, text
from sqlalchemy.dialects import postgresql
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlmodel import SQLModel

from cubemark_runtime.storage.database import Database, Insert
from cubemark_schema.errors import Unavailable

log = structlog.get_logger()

PATIENCE_SECONDS = 20
"""How long work waits for a server that is restarting or failing over, so that a paid reply still finds a home."""
RESUME_SECONDS = 50
"""How long work waits for a paused server. Aurora takes about 15 s, and over 30 s after a day's pause."""

# A client that vanishes while it is the writer is cut off, or it would hold up every other.
_BECOME_WRITER = (
    "SELECT set_config('idle_in_transaction_session_timeout', '60s', true), pg_advisory_xact_lock(hashtext('cubemark'))"
)


class Postgres(Database):
    """Writes run at READ COMMITTED. Those that must be `alone` take turns under one advisory lock."""

    def __init__(self, url: str, password: str | None = None, *, pauses: bool = False) -> None:
        super().__init__()
        address = make_url(url).set(drivername="postgresql+psycopg", password=password)
        self.name = f"the database {address.database} on {address.host}"
        self.engine = create_engine(
            address,
            connect_args={"connect_timeout": 5, "tcp_user_timeout": 30_000, "client_encoding": "utf8"},
            isolation_level="READ COMMITTED",
            pool_size=8,
            max_overflow=8,
            pool_pre_ping=True,
            hide_parameters=True,
        )
        # The migrations make 64-bit columns, so a parameter for a table's `int` must not be cast to 32 bits.
        self.engine.dialect.colspecs = {**self.engine.dialect.colspecs, Integer: BigInteger}
        event.listen(self.engine, "connect", _adapt)
        self._patience = RESUME_SECONDS if pauses else 0
        # Threads queue here. Waiting in the server, each would hold one of the pool's connections.
        self._writer = threading.Lock()

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        with self._connection(self._patience) as connection:
            yield connection.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)

    @contextmanager
    def begin(self, *, alone: bool = True) -> Iterator[Connection]:
        turn = self._writer if alone else nullcontext()
        with turn, self._connection(self._patience) as connection, connection.begin():
            if alone:
                connection.exec_driver_sql(_BECOME_WRITER)
            yield connection

    def insert(self, table: type[SQLModel]) -> Insert:
        return postgresql.insert(table)

    def insert_batch(self, table: type[SQLModel], columns: Sequence[str]) -> Insert:
        # One parameter whatever the number of rows, so the statement is parsed and planned once, not for each batch.
        arguments = text(f"NULL::{table.__tablename__}, CAST(:batch AS json)")
        rows = func.json_populate_recordset(arguments).table_valued(*columns)
        return postgresql.insert(table).from_select(columns, select(rows))

    def batch(self, rows: list[dict[str, Any]]) -> dict[str, Any]:
        return {"batch": json.dumps(rows)}

    def ping(self) -> None:
        with self._connection(patience=0) as connection:
            connection.exec_driver_sql("SELECT 1")

    def continue_ids(self, transaction: Connection, table: Table) -> None:
        if (column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, column.name)
            transaction.execute(select(func.setval(sequence, func.max(column))))

    @contextmanager
    def _connection(self, patience: float) -> Iterator[Connection]:
        try:
            with self._wait_for_connection(patience) as connection:
                self._patience = max(self._patience, PATIENCE_SECONDS)
                yield connection
        except PoolTimeout as error:
            raise Unavailable("Every connection to the database is busy. Try again shortly.") from error
        except DBAPIError as error:
            if not (isinstance(error, OperationalError) or error.connection_invalidated):
                raise
            log.warning("cannot use the database", reason=str(error.orig))
            raise Unavailable("Cannot use the database. Try again, or check CUBEMARK_DATABASE_URL.") from error

    def _wait_for_connection(self, patience: float) -> Connection:
        deadline = time.monotonic() + patience
        while True:
            try:
                return self.engine.connect()
            except OperationalError:
                if time.monotonic() >= deadline:
                    raise
                time.sleep(0.25)


# PostgreSQL's text cannot hold NUL, which a model or a visitor may send. It is written as a pair that starts with a
# noncharacter, as is that noncharacter itself, so every string comes back as it went in.
_MARK = "\ufdd0"
_PAIR = re.compile(f"{_MARK}[01]")


class _TextDumper(Dumper):
    def dump(self, obj: str) -> bytes:
        return obj.replace(_MARK, f"{_MARK}1").replace("\0", f"{_MARK}0").encode()


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        return _PAIR.sub(lambda pair: "\0" if pair[0][1] == "0" else _MARK, text) if _MARK in text else text


class _NumberLoader(Loader):
    """The sum or mean of integers, which would otherwise be a Decimal."""

    def load(self, data: Buffer) -> int | float:
        text = bytes(data)
        return int(text) if text.lstrip(b"-").isdigit() else float(text)


def _adapt(connection: psycopg.Connection[Any], _record: Any) -> None:
    connection.adapters.register_dumper(str, _TextDumper)
    connection.adapters.register_loader("text", _TextLoader)
    connection.adapters.register_loader("varchar", _TextLoader)
    connection.adapters.register_loader("numeric", _NumberLoader)
