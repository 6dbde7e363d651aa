"""The samples that are in the arena, and the builds and scenes that votes refer to."""

import threading
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from sqlalchemy import delete, select
from sqlmodel import Session, col

from cubemark_runtime.storage.database import Database
from cubemark_schema.arena.archives import source_of
from cubemark_schema.arena.votes import Choice, RevealedSide
from cubemark_schema.base import Provenance
from cubemark_schema.samples import Outcome, SampleFinished
from cubemark_schema.submissions import SubmittedSamples
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.tracks import TRACKS
from cubemark_tracks.sources import RUNS, choose_source
from cubemark_voting.tables import ContenderRow, EntryRow, RevisionRow, SourceRevisionRow

_CONTENDERS_PER_READ = 512


class Slot(NamedTuple):
    """One model's place on one task. A newer sample takes over the slot, and with it the slot's votes."""

    task_hash: str
    model: str
    repeat: int


class ArenaEntry(NamedTuple):
    """The sample that now fills a slot."""

    slot: Slot
    provenance: Provenance
    outcome: Outcome
    attempts: int
    cost_usd: float | None
    contender_id: int | None
    """The id of its `Contender`, or None if the sample failed."""
    build_id: str | None = None
    """The id of its build or scene."""
    block_count: int | None = None
    """0 for a scene."""

    @property
    def task_hash(self) -> str:
        return self.slot.task_hash


def default_result(left: ArenaEntry, right: ArenaEntry) -> Choice | None:
    """The result of a pair that needs no vote: a failure loses to anything made, and equal samples tie."""
    if left.build_id == right.build_id:
        return "tie" if left.build_id else "both_bad"
    return "right" if not left.build_id else "left" if not right.build_id else None


class Contender(NamedTuple):
    """A build or scene that has been in the arena, whether or not it still fills its slot."""

    conditions_hash: str
    slot: Slot
    side: RevealedSide


_ENTRY_COLUMNS = [
    *(getattr(EntryRow, name) for name in ("source", "finished_at", *Slot._fields)),
    *(getattr(EntryRow if hasattr(EntryRow, name) else ContenderRow, name) for name in ArenaEntry._fields[1:]),
]


class EntryStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[int, Contender] = {}
        self._reading = threading.Lock()

    def enter(self, sample: SampleFinished) -> None:
        """Put a sample in its slot, unless it or a later one is already there."""
        with self._database.write() as session:
            present = session.get(EntryRow, _slot_key(sample) | {"source": RUNS})
            order = sample.finished_at.timestamp(), sample.sample_id
            if present is None or (present.finished_at, present.sample_id) < order:
                session.merge(_row_of(session, sample, RUNS))
                _revise(session, sample.conditions_hash)

    def replace(self, submitted: SubmittedSamples) -> None:
        """Replace all that an entrant has submitted for a suite, unless a later revision is already there."""
        key = {"conditions_hash": submitted.conditions_hash, "model": submitted.model, "source": submitted.suite}
        with self._database.write() as session:
            if (present := session.get(SourceRevisionRow, key)) and present.revision > submitted.revision:
                return
            session.merge(SourceRevisionRow(**key, revision=submitted.revision))
            session.exec(delete(EntryRow).filter_by(**key))
            session.add_all([_row_of(session, sample, submitted.suite) for sample in submitted.samples])
            _revise(session, submitted.conditions_hash)

    def entries(self, suite: SuiteWithTasks, withdrawn_archives: Collection[str] = ()) -> list[ArenaEntry]:
        """List the entries under a suite's conditions, on any task.

        Each model's entries come from its runs, or else from one submission.
        """
        query = (
            select(*_ENTRY_COLUMNS)
            .select_from(EntryRow)
            .outerjoin(ContenderRow)
            .where(col(EntryRow.conditions_hash) == suite.suite.conditions_hash)
            .order_by(col(EntryRow.task_hash), col(EntryRow.model), col(EntryRow.repeat))
        )
        tasks, on_tasks, found = {task.hash for task in suite.tasks}, defaultdict(list), []
        with self._database.connect() as connection:
            # Unpacked, because reading thousands of rows' fields by name takes several times as long.
            for source, finished_at, task_hash, model, repeat, *rest in connection.execute(query).all():
                found.append((source, ArenaEntry(Slot(task_hash, model, repeat), *rest)))
                if task_hash in tasks:
                    on_tasks[model].append((source, finished_at))
        sources = {model: choose_source(suite.suite.name, samples) for model, samples in on_tasks.items()}
        return [
            entry
            for source, entry in found
            if source == sources.get(entry.slot.model, RUNS)
            and source_of(entry.slot.model, entry.provenance) not in withdrawn_archives
        ]

    def contender(self, contender_id: int) -> Contender:
        """A contender never changes, so each is read once, along with those that have nearby ids."""
        if contender_id not in self._known:
            first = contender_id - contender_id % _CONTENDERS_PER_READ
            query = select(ContenderRow).where(col(ContenderRow.id).between(first, first + _CONTENDERS_PER_READ - 1))
            with self._reading:
                if contender_id not in self._known:
                    with self._database.connect() as connection:
                        self._known.update((row.id, _contender(row)) for row in connection.execute(query))
        return self._known[contender_id]

    def contenders(self, conditions_hash: str) -> dict[int, Contender]:
        query = select(ContenderRow).filter_by(conditions_hash=conditions_hash)
        with self._database.connect() as connection:
            return {row.id: _contender(row) for row in connection.execute(query)}


def withdrawn_ids(contenders: Mapping[int, Contender], entries: Collection[ArenaEntry]) -> list[int]:
    """The contenders whose votes do not count on the board that has these entries.

    A run's newer sample inherits the votes of its slot, so they count for as long as any entry fills that slot. A
    rescored entrant is rated only by the votes on the builds that it has now.
    """
    present, filled = {entry.contender_id for entry in entries}, {entry.slot for entry in entries}
    return [
        key
        for key, (_, slot, side) in contenders.items()
        if slot not in filled or (side.provenance == "rescored" and key not in present)
    ]


def _slot_key(sample: SampleFinished) -> dict[str, Any]:
    return sample.model_dump(include={"conditions_hash", "task_hash", "model", "repeat"})


def _row_of(session: Session, sample: SampleFinished, source: str) -> EntryRow:
    slot = _slot_key(sample)
    return EntryRow(
        **slot,
        **sample.model_dump(include={"sample_id", "provenance", "outcome", "attempts", "cost_usd"}),
        source=source,
        contender_id=_enter_contender(session, slot, sample) if sample.outcome == "succeeded" else None,
        finished_at=sample.finished_at.timestamp(),
    )


def _revise(session: Session, conditions_hash: str) -> None:
    known = session.get(RevisionRow, conditions_hash)
    session.merge(RevisionRow(conditions_hash=conditions_hash, revision=known.revision + 1 if known else 1))


def _contender(row: Any) -> Contender:
    side = RevealedSide(model=row.model, provenance=row.provenance, build_id=row.build_id, block_count=row.block_count)
    return Contender(row.conditions_hash, Slot(row.task_hash, row.model, row.repeat), side)


def _enter_contender(session: Session, slot: dict[str, Any], sample: SampleFinished) -> int | None:
    assert sample.result
    result: dict[str, Any] = sample.result
    build_id, block_count = result[f"{TRACKS[sample.track].makes}_id"], result.get("block_count", 0)
    contender = session.scalar(select(ContenderRow).filter_by(**slot, build_id=build_id))
    if contender is None:
        contender = ContenderRow(**slot, provenance=sample.provenance, build_id=build_id, block_count=block_count)
        session.add(contender)
        session.flush()
    return contender.id
