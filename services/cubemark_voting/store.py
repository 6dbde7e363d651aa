"""Reading and writing entries and votes."""

from collections.abc import Collection
from typing import Any, cast

from sqlalchemy import Connection, func, insert, select
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col

from cubemark_runtime.database import Database
from cubemark_schema.arena import Choice, RevealedSide
from cubemark_schema.samples import SampleFinished
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.voxel import VoxelResult
from cubemark_voting.records import Entry, Slot, VoteCount
from cubemark_voting.tables import ContenderRow, EntryRow, VoteRow
from cubemark_voting.tokens import Ticket

_APPEND_VOTE = insert(VoteRow)


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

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

    def entries(self, suite: SuiteWithTasks) -> list[Entry]:
        with self._database.connect() as connection:
            return _read_entries(connection, suite.suite.conditions_hash, {task.hash for task in suite.tasks})

    def entries_and_votes(self, suite: SuiteWithTasks) -> tuple[list[Entry], list[VoteCount]]:
        """All that counts on a suite's board, including the retired tasks on which it has votes."""
        with self._database.connect() as connection:
            votes = _count_votes(connection, suite)
            tasks = {task.hash for task in suite.tasks} | {vote.left.task_hash for vote in votes}
            return _read_entries(connection, suite.suite.conditions_hash, tasks), votes

    def contender(self, contender_id: int) -> RevealedSide:
        with self._database.read() as session:
            return RevealedSide.model_validate(session.get_one(ContenderRow, contender_id), from_attributes=True)

    def append_vote(self, ticket: Ticket, choice: Choice, cast_at: float) -> bool:
        """Store a vote durably. False if its matchup already has one."""
        try:
            with self._database.begin() as transaction:
                transaction.execute(_APPEND_VOTE, {**ticket._asdict(), "choice": choice, "cast_at": cast_at})
        except IntegrityError:
            return False
        return True

    def stored_choice(self, matchup: str) -> Choice | None:
        with self._database.connect() as connection:
            choice = connection.scalar(select(col(VoteRow.choice)).where(col(VoteRow.matchup) == matchup))
        return cast(Choice | None, choice)


def _enter_build(session: Session, slot: dict[str, Any], sample: SampleFinished) -> int | None:
    result = VoxelResult.model_validate(sample.result)
    contender = session.scalar(select(ContenderRow).filter_by(**slot, build_id=result.build_id))
    if contender is None:
        contender = ContenderRow(
            **slot, provenance=sample.provenance, build_id=result.build_id, block_count=result.block_count
        )
        session.add(contender)
        session.flush()
    return contender.id


def _read_entries(connection: Connection, conditions_hash: str, tasks: Collection[str]) -> list[Entry]:
    rows = connection.execute(
        select(EntryRow, col(ContenderRow.build_id), col(ContenderRow.block_count))
        .outerjoin(ContenderRow)
        .where(col(EntryRow.conditions_hash) == conditions_hash)
    )
    return [
        Entry(
            Slot(row.task_hash, row.model, row.repeat),
            row.provenance,
            row.outcome,
            row.attempts,
            row.cost_usd,
            row.contender_id,
            row.build_id,
            row.block_count,
        )
        for row in rows
        if row.task_hash in tasks
    ]


def _count_votes(connection: Connection, suite: SuiteWithTasks) -> list[VoteCount]:
    """The votes under a suite's conditions that are on one of its tasks or were cast in it."""
    same_conditions = col(ContenderRow.conditions_hash) == suite.suite.conditions_hash
    slots = {
        row.id: Slot(row.task_hash, row.model, row.repeat)
        for row in connection.execute(select(ContenderRow).where(same_conditions))
    }
    kind = (col(VoteRow.left_id), col(VoteRow.right_id), col(VoteRow.suite), col(VoteRow.choice))
    counted = connection.execute(
        select(*kind, func.count())
        .where(col(VoteRow.left_id).in_(select(col(ContenderRow.id)).where(same_conditions)))
        .group_by(*kind)
    )
    tasks = {task.hash for task in suite.tasks}
    return [
        VoteCount(slots[left_id], slots[right_id], cast(Choice, choice), count)
        for left_id, right_id, cast_in, choice, count in counted
        if slots[left_id].task_hash in tasks or cast_in == suite.suite.name
    ]
