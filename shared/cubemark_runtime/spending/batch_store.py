"""The durable record of batches that are at a provider: written before one is sent, and removed as it is collected."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, delete, func, insert, select, update
from sqlmodel import col

from cubemark_runtime.runtime import Runtime
from cubemark_runtime.tables import BatchLineRow, BatchRow
from cubemark_schema.models import Prompt

_BATCH_OF = select(col(BatchLineRow.batch)).where(col(BatchLineRow.subject) == bindparam("subject"))
_UNSERIALISED = ("pictures", "answer_tool", "tools")


@dataclass(frozen=True)
class BatchLine:
    """One request that is to go in a batch. A subject has only one such request at a time."""

    subject: str
    number: int
    """Tells a subject's successive requests apart, as an attempt's number does."""
    prompt: Prompt
    worst_usd: float | None


class WaitingBatch(NamedTuple):
    name: str
    provider_id: str | None
    lines: int
    worst_usd: float | None


def batch_of(connection: Connection, subject: str) -> str | None:
    """The name of the batch in which a subject is waiting."""
    name: str | None = connection.scalar(_BATCH_OF, {"subject": subject})
    return name


def waiting_batches(connection: Connection, subjects: Collection[str] | Select[Any]) -> list[WaitingBatch]:
    """The batches that hold these subjects, oldest first. Only their lines are counted."""
    batch = col(BatchRow.name), col(BatchRow.provider_id)
    query = select(*batch, func.count(), func.sum(BatchLineRow.worst_usd)).join(BatchLineRow)
    query = query.where(col(BatchLineRow.subject).in_(subjects)).group_by(*batch, col(BatchRow.sent_at))
    return [WaitingBatch(*row) for row in connection.execute(query.order_by(col(BatchRow.sent_at)))]


class BatchStore:
    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._blobs = runtime.blobs

    def get(self, name: str) -> BatchRow | None:
        with self._database.read() as session:
            return session.get(BatchRow, name)

    def all(self) -> list[BatchRow]:
        with self._database.read() as session:
            return list(session.scalars(select(BatchRow).order_by(col(BatchRow.sent_at))))

    def keep_prompts(self, name: str, lines: Sequence[BatchLine]) -> None:
        """Store the prompts with their pictures, since whoever collects the batch checks each reply against them."""
        prompts = [
            line.prompt.model_dump() | {part: getattr(line.prompt, part) for part in _UNSERIALISED} for line in lines
        ]
        self._blobs.put(_prompts_key(name), json.dumps(prompts, default=lambda shape: shape.model_dump()).encode())

    def add(self, transaction: Connection, batch: BatchRow, lines: Sequence[BatchLine]) -> None:
        transaction.execute(insert(BatchRow), batch.model_dump())
        rows = [
            {
                "batch": batch.name,
                "position": position,
                "subject": line.subject,
                "number": line.number,
                "worst_usd": line.worst_usd,
            }
            for position, line in enumerate(lines)
        ]
        transaction.execute(insert(BatchLineRow), rows)

    def change(self, name: str, **values: object) -> bool:
        """Update a batch's row. Returns False if the batch is no longer there."""
        with self._database.begin() as transaction:
            return transaction.execute(update(BatchRow).filter_by(name=name).values(**values)).rowcount > 0

    def lines(self, name: str) -> dict[int, BatchLine]:
        """Return the lines that are yet to be collected, by position."""
        # The prompts are deleted last, so they are there for every line that is read afterwards.
        prompts = json.loads(self._blobs.get(_prompts_key(name)) or "[]")
        with self._database.connect() as connection:
            rows = connection.execute(select(BatchLineRow).filter_by(batch=name)).all()
        return {
            row.position: BatchLine(
                row.subject, row.number, Prompt.model_validate(prompts[row.position]), row.worst_usd
            )
            for row in rows
        }

    def worst_usd(self, connection: Connection, name: str) -> float:
        """What is reserved for the lines that are yet to be collected."""
        return connection.scalar(select(func.sum(BatchLineRow.worst_usd)).filter_by(batch=name)) or 0

    def take_line(self, transaction: Connection, name: str, subject: str) -> bool:
        """Remove a line that is being collected. Returns False if another process has collected it."""
        return transaction.execute(delete(BatchLineRow).filter_by(batch=name, subject=subject)).rowcount > 0

    def remove(self, transaction: Connection, name: str) -> None:
        transaction.execute(delete(BatchLineRow).filter_by(batch=name))
        transaction.execute(delete(BatchRow).filter_by(name=name))

    def discard_prompts(self, name: str) -> None:
        self._blobs.delete(_prompts_key(name))


def _prompts_key(name: str) -> str:
    return f"batches/{name}"
