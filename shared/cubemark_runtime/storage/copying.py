"""Copying every table from one database to another of the same revision, with no knowledge of what they are."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import JSON, Connection, MetaData, Row, Table, Text, cast, column, insert, select, table

from cubemark_runtime.storage.database import Database
from cubemark_schema.errors import Conflict, CubemarkError

_ROWS_AT_ONCE = 200
"""Few, since a row may hold a model's whole reply."""


def copy_rows(source: Database, target: Database) -> dict[str, int]:
    """Copy one moment of `source` into an empty `target`, and count the rows. It commits only what reads back equal."""
    counts = {}
    with source.connect() as reading, target.begin() as writing:
        if occupied := occupied_tables(writing):
            raise Conflict(f"Cannot copy into {target.name}: it has rows in {', '.join(occupied)}.")
        for each in _tables(writing):
            # JSON goes as its text, which keeps JSON's null apart from SQL's.
            columns = [column(c.name, None if isinstance(c.type, JSON) else c.type) for c in each.columns]
            add = insert(table(each.name, *columns))
            count = digest = 0
            for rows in _rows(reading, each):
                writing.execute(add, [row._asdict() for row in rows])
                count, digest = count + len(rows), digest + _digest(rows)
            if sum(map(_digest, _rows(writing, each))) != digest:
                raise CubemarkError(f"The table {each.name} did not read back as it was written, so none was copied.")
            target.continue_ids(writing, each)
            counts[each.name] = count
    return counts


def occupied_tables(connection: Connection) -> list[str]:
    return [each.name for each in _tables(connection) if connection.scalar(select(1).select_from(each).limit(1))]


def _tables(connection: Connection) -> list[Table]:
    """Each after those that it refers to. Summaries come last, since adding other rows deletes them."""
    metadata = MetaData()
    metadata.reflect(connection)
    tables = [each for each in metadata.sorted_tables if each.name != "alembic_version"]
    return sorted(tables, key=lambda each: each.name == "summaries")


def _rows(connection: Connection, source: Table) -> Iterator[Sequence[Row[Any]]]:
    columns = [cast(c, Text).label(c.name) if isinstance(c.type, JSON) else c for c in source.columns]
    query = select(*columns).order_by(*source.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
    return connection.execute(query).partitions()


def _digest(rows: Sequence[Row[Any]]) -> int:
    """A sum, because two databases may sort text differently. Adding 0.0 drops the sign that SQLite drops from -0.0."""
    texts = (repr([value + 0.0 if isinstance(value, float) else value for value in row]) for row in rows)
    return sum(int.from_bytes(hashlib.sha256(text.encode()).digest()) for text in texts)
