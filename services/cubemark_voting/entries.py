"""The samples that are in the arena, and the builds and scenes that votes refer to."""

import threading
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlmodel import Session, col

from cubemark_runtime.storage.database import Database
from cubemark_schema.arena.archives import source_of
from cubemark_schema.arena.votes import RevealedSide
from cubemark_schema.base import Provenance
from cubemark_schema.samples import Outcome, SampleFinished
from cubemark_schema.suites import Suite
from cubemark_schema.tracks import TRACKS
from cubemark_voting.tables import ContenderRow, EntryRow, RevisionRow

_NEIGHBOURS = 512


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


class Contender(NamedTuple):
    """A build or scene that has been in the arena, whether or not it still fills its slot."""

    conditions_hash: str
    slot: Slot
    side: RevealedSide


class EntryStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[int, Contender] = {}
        self._reading = threading.Lock()

    def enter(self, sample: SampleFinished) -> None:
        """Put a sample in its slot, unless it or a later one is already there."""
        slot = sample.model_dump(include={"conditions_hash", "task_hash", "model", "repeat"})
        finished_at = sample.finished_at.timestamp()
        with self._database.write() as session:
            present = session.get(EntryRow, slot)
            if present and (present.finished_at, present.sample_id) >= (finished_at, sample.sample_id):
                return
            details = sample.model_dump(include={"sample_id", "provenance", "outcome", "attempts", "cost_usd"})
            contender_id = _enter_build(session, slot, sample) if sample.outcome == "succeeded" else None
            session.merge(EntryRow(**slot, **details, contender_id=contender_id, finished_at=finished_at))
            known = session.get(RevisionRow, sample.conditions_hash)
            revision = known.revision + 1 if known else 1
            session.merge(RevisionRow(conditions_hash=sample.conditions_hash, revision=revision))

    def entries(self, suite: Suite, withdrawn_archives: Collection[str] = ()) -> list[ArenaEntry]:
        """The entries that stand under a suite's conditions, on any task. All reading of entries comes here."""
        query = (
            select(EntryRow, col(ContenderRow.build_id), col(ContenderRow.block_count))
            .outerjoin(ContenderRow)
            .where(col(EntryRow.conditions_hash) == suite.conditions_hash)
            .order_by(col(EntryRow.task_hash), col(EntryRow.model), col(EntryRow.repeat))
        )
        with self._database.connect() as connection:
            return [
                ArenaEntry(
                    Slot(row.task_hash, row.model, row.repeat),
                    row.provenance,
                    row.outcome,
                    row.attempts,
                    row.cost_usd,
                    row.contender_id,
                    row.build_id,
                    row.block_count,
                )
                for row in connection.execute(query)
                if source_of(row.model, row.provenance) not in withdrawn_archives
            ]

    def contender(self, contender_id: int) -> Contender:
        """A contender never changes, so each is read once, along with those that have nearby ids."""
        if contender_id not in self._known:
            first = contender_id - contender_id % _NEIGHBOURS
            query = select(ContenderRow).where(col(ContenderRow.id).between(first, first + _NEIGHBOURS - 1))
            with self._reading:
                if contender_id not in self._known:
                    with self._database.connect() as connection:
                        self._known.update((row.id, _contender(row)) for row in connection.execute(query))
        return self._known[contender_id]

    def contenders(self, conditions_hash: str) -> dict[int, Contender]:
        query = select(ContenderRow).filter_by(conditions_hash=conditions_hash)
        with self._database.connect() as connection:
            return {row.id: _contender(row) for row in connection.execute(query)}


def withdrawn_ids(contenders: Mapping[int, Contender], archives: Collection[str]) -> list[int]:
    """The contenders that have been withdrawn. A vote on any of them is on no board."""
    return [key for key, each in contenders.items() if source_of(each.side.model, each.side.provenance) in archives]


def _contender(row: Any) -> Contender:
    side = RevealedSide(model=row.model, provenance=row.provenance, build_id=row.build_id, block_count=row.block_count)
    return Contender(row.conditions_hash, Slot(row.task_hash, row.model, row.repeat), side)


def _enter_build(session: Session, slot: dict[str, Any], sample: SampleFinished) -> int | None:
    assert sample.result
    result: dict[str, Any] = sample.result
    build_id, block_count = result[f"{TRACKS[sample.track].makes}_id"], result.get("block_count", 0)
    contender = session.scalar(select(ContenderRow).filter_by(**slot, build_id=build_id))
    if contender is None:
        contender = ContenderRow(**slot, provenance=sample.provenance, build_id=build_id, block_count=block_count)
        session.add(contender)
        session.flush()
    return contender.id
