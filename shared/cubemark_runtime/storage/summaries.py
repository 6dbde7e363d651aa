"""Figures that are worked out from many rows and then stored, such as a run's totals or a leaderboard's row.

A stored summary is never trusted blindly, and any may be deleted at any time. It is worked out again when:

- the rows of its subject change, since triggers then delete it, whoever wrote those rows;
- its version differs, which stands for whatever else it rests on;
- the code that made it differs, or it cannot be read.
"""

import hashlib
import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection, Row, bindparam, select, update
from sqlmodel import col

from cubemark_runtime.storage.database import Database
from cubemark_runtime.tables import SummaryRow
from cubemark_schema.errors import Unavailable

ItemT = TypeVar("ItemT")
ValueT = TypeVar("ValueT")

_KEYS_AT_ONCE = 1000
_SECONDS_BETWEEN_SAVES = 1
"""Long work is saved as it goes, so that a request which times out is not in vain."""


class SummaryId(NamedTuple):
    """Names a summary, and says what it must have been made from."""

    subject: str
    """The rows that it is made from. Triggers delete summaries by this, in the forms that migration 0014 lists."""
    name: str
    version: str = ""
    """Stands for all else that it depends on. A stored summary of another version is worked out again."""

    @property
    def key(self) -> str:
        return f"{self.subject} {self.name}"


class DoNotStore(Exception, Generic[ValueT]):
    """Raised with a value that is right for now, but may change though no row does. It is used, and not stored."""

    def __init__(self, value: ValueT) -> None:
        self.value = value


_FIND = select(SummaryRow).where(col(SummaryRow.key).in_(bindparam("keys", expanding=True)))
_SAVE = update(SummaryRow).where(
    col(SummaryRow.key) == bindparam("row_key"), col(SummaryRow.token) == bindparam("row_token")
)
"""It saves nothing if a trigger has deleted the row since its token was read, since the figures may then be stale."""


class Summaries:
    """One service's stored summaries. A change to its `package`, or to the shared shapes or rules, outdates them."""

    def __init__(self, database: Database, package: str) -> None:
        self._database = database
        self._packages = (package, "cubemark_schema", "cubemark_tracks")

    @property
    def code_version(self) -> str:
        return "".join(map(_source_hash, self._packages))

    def get(self, summary: SummaryId, shape: Any, compute: Callable[[], ValueT]) -> ValueT:
        return self.get_many({summary: summary}, shape, lambda _: compute())[summary]

    def get_many(
        self, wanted: Mapping[ItemT, SummaryId], shape: Any, compute: Callable[[ItemT], ValueT]
    ) -> dict[ItemT, ValueT]:
        """Each item's summary, of the type `shape`. Never call it inside a transaction."""
        adapter, code, values = _adapter(shape), self.code_version, {}
        with self._database.connect() as connection:
            rows = {row.key: row for row in _find(connection, list(wanted.values()))}
        for item, summary in wanted.items():
            if (row := rows.get(summary.key)) and row.version == code + summary.version:
                with suppress(ValidationError):
                    values[item] = adapter.validate_json(row.content)
        tokens = {key: row.token for key, row in rows.items()}
        tokens |= self._add([summary for summary in wanted.values() if summary.key not in rows])

        unsaved, saved_at = [], time.monotonic()
        for item, summary in wanted.items():
            if item in values:
                continue
            try:
                values[item] = compute(item)
            except DoNotStore as unstored:
                values[item] = unstored.value
                continue
            if summary.key in tokens:
                made = {"version": code + summary.version, "content": adapter.dump_json(values[item]).decode()}
                unsaved.append({"row_key": summary.key, "row_token": tokens[summary.key], **made})
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                self._save(unsaved)
                unsaved, saved_at = [], time.monotonic()
        self._save(unsaved)
        return {item: values[item] for item in wanted}

    def _add(self, summaries: Sequence[SummaryId]) -> dict[str, str]:
        """Add an empty row for each, and return the rows' tokens by key.

        If the database cannot be written there are no tokens, so the summaries are worked out and not stored.
        """
        if summaries:
            rows = [{"key": each.key, "subject": each.subject, "token": secrets.token_hex(8)} for each in summaries]
            with suppress(Unavailable), self._database.begin() as transaction:
                transaction.execute(self._database.insert(SummaryRow).on_conflict_do_nothing(), rows)
                return {row.key: row.token for row in _find(transaction, summaries)}
        return {}

    def _save(self, rows: list[dict[str, str]]) -> None:
        if rows:
            with suppress(Unavailable), self._database.begin() as transaction:
                transaction.execute(_SAVE, rows)


def _find(connection: Connection, summaries: Sequence[SummaryId]) -> Iterator[Row[Any]]:
    for first in range(0, len(summaries), _KEYS_AT_ONCE):
        yield from connection.execute(_FIND, {"keys": [each.key for each in summaries[first : first + _KEYS_AT_ONCE]]})


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


@cache
def _source_hash(package: str) -> str:
    """A release's number would not do as the code's version, since a checkout keeps it while its rules change."""
    files = sorted(Path(import_module(package).__path__[0]).rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:8]
