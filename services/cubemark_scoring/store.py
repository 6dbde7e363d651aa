"""Reading and writing results, for any track."""

from collections.abc import Collection, Mapping
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, cast, delete, func, insert, or_, select, tuple_, update
from sqlmodel import col

from cubemark_runtime.storage.database import Database
from cubemark_schema.base import JsonObject, Provenance
from cubemark_schema.samples import Outcome, SampleFinished
from cubemark_schema.submissions import SubmittedSamples
from cubemark_scoring.tables import EntrantRow, ResultRow
from cubemark_tracks.sources import RUNS

_ENTRANT = ("conditions_hash", "model", "provenance")
_SLOT = (*_ENTRANT, "task_hash", "repeat", "source")
_DETAILS = ("sample_id", "outcome", "cost_usd", "finished_at", "result")


class EntrantName(NamedTuple):
    model: str
    provenance: Provenance


class StoredResult(NamedTuple):
    entrant: EntrantName
    task_hash: str
    repeat: int
    outcome: Outcome
    cost_usd: float | None
    result: JsonObject | None
    source: str = RUNS
    finished_at: float = 0


_STORED = [getattr(ResultRow, name) for name in (*EntrantName._fields, *StoredResult._fields[1:])]


def revise_entrants_of(transaction: Connection, task_hash: str, scene_id: str) -> None:
    """Have the figures worked out again for every entrant whose result on a task names this scene."""
    # Searched as text, since PostgreSQL cannot look inside JSON that holds a NUL.
    names_it = cast(col(ResultRow.result), Text).contains(scene_id)
    entered = select(*(getattr(ResultRow, name) for name in _ENTRANT)).where(
        col(ResultRow.task_hash) == task_hash, names_it
    )
    among_them = tuple_(*(getattr(EntrantRow, name) for name in _ENTRANT)).in_(entered)
    transaction.execute(update(EntrantRow).where(among_them).values(revision=col(EntrantRow.revision) + 1))


class ResultStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        result = database.insert(ResultRow)
        new = result.excluded
        self._put_result = result.on_conflict_do_update(
            index_elements=_SLOT,
            set_={name: new[name] for name in _DETAILS},
            where=tuple_(new.finished_at, new.sample_id) > tuple_(col(ResultRow.finished_at), col(ResultRow.sample_id)),
        ).returning(col(ResultRow.sample_id))
        self._revise = database.insert(EntrantRow).on_conflict_do_update(
            index_elements=_ENTRANT, set_={"revision": col(EntrantRow.revision) + 1}
        )

    def enter(self, *samples: SampleFinished) -> None:
        """Put each sample in its slot, unless it or a later one is already there. They appear together."""
        # Two transactions of many rows could each wait for a row that the other holds.
        with self._database.begin(alone=len(samples) > 1) as transaction:
            rows = (_row_of(sample, RUNS) for sample in samples)
            entered = [row for row in rows if transaction.execute(self._put_result, row).all()]
            for entrant in dict.fromkeys(map(itemgetter(*_ENTRANT), entered)):
                transaction.execute(self._revise, dict(zip(_ENTRANT, entrant, strict=True), revision=1))

    def replace(self, transaction: Connection, submitted: SubmittedSamples) -> None:
        """Put these in place of all that their entrant has submitted for their suite."""
        entrant = {"conditions_hash": submitted.conditions_hash, "model": submitted.model, "provenance": "rescored"}
        transaction.execute(delete(ResultRow).filter_by(**entrant, source=submitted.suite))
        if submitted.samples:
            transaction.execute(insert(ResultRow), [_row_of(sample, submitted.suite) for sample in submitted.samples])
        transaction.execute(self._revise, entrant | {"revision": 1})

    def revisions(self, conditions_hash: str) -> dict[EntrantName, int]:
        query = select(EntrantRow).where(col(EntrantRow.conditions_hash) == conditions_hash)
        with self._database.connect() as connection:
            return {EntrantName(row.model, row.provenance): row.revision for row in connection.execute(query)}

    def conditions_of(self, model: str) -> set[str]:
        """The conditions under which a model has a result."""
        results = select(ResultRow).where(*(getattr(ResultRow, name) == getattr(EntrantRow, name) for name in _ENTRANT))
        query = select(col(EntrantRow.conditions_hash)).where(col(EntrantRow.model) == model, results.exists())
        with self._database.connect() as connection:
            return set(connection.scalars(query))

    def of_entrant(self, conditions_hash: str, entrant: EntrantName) -> list[StoredResult]:
        named = col(ResultRow.model) == entrant.model, col(ResultRow.provenance) == entrant.provenance
        return self._results(conditions_hash, *named)

    def of_tasks(self, conditions_hash: str, task_hashes: Collection[str]) -> list[StoredResult]:
        return self._results(conditions_hash, col(ResultRow.task_hash).in_(task_hashes))

    def count_by_task(self, conditions_hash: str, sources: Mapping[EntrantName, str]) -> dict[str, int]:
        """Counts the results of runs, and each entrant's results from the submission that `sources` names."""
        sent = [(entrant.model, source) for entrant, source in sources.items()]
        stands = or_(col(ResultRow.source) == RUNS, tuple_(col(ResultRow.model), col(ResultRow.source)).in_(sent))
        query = (
            select(col(ResultRow.task_hash), func.count().label("results"))
            .filter_by(conditions_hash=conditions_hash)
            .where(stands)
        )
        with self._database.connect() as connection:
            rows = connection.execute(query.group_by(col(ResultRow.task_hash)))
            return {row.task_hash: row.results for row in rows}

    def _results(self, conditions_hash: str, *filters: ColumnElement[bool]) -> list[StoredResult]:
        """By entrant, then task, repeat and source."""
        query = select(*_STORED).where(col(ResultRow.conditions_hash) == conditions_hash, *filters)
        with self._database.connect() as connection:
            rows = connection.execute(query)
            found = [StoredResult(EntrantName(model, provenance), *rest) for model, provenance, *rest in rows]
        # Sorted here: asked to sort, SQLite would walk the primary key instead of finding a task by its index.
        return sorted(found, key=lambda each: (each.entrant, each.task_hash, each.repeat, each.source))


def _row_of(sample: SampleFinished, source: str) -> dict[str, Any]:
    values = sample.model_dump(include={*_SLOT, *_DETAILS})
    return values | {"source": source, "finished_at": sample.finished_at.timestamp()}
