"""The job queue: a table with leases. A job is delivered at least once, so its handler must be idempotent."""

import math
import secrets
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    and_,
    bindparam,
    case,
    delete,
    func,
    insert,
    or_,
    select,
    update,
)
from sqlmodel import col

from cubemark_runtime.logs import current_request_id
from cubemark_runtime.storage.database import Database
from cubemark_runtime.tables import JobRow
from cubemark_schema import SCHEMA_VERSION
from cubemark_schema.base import JsonObject, Shape

LEASE_SECONDS = 10.0
MAX_DELIVERIES = 8
MAX_BACKOFF_SECONDS = 300
STATES = ("due", "running", "delayed", "dead")

_FIELDS = ("id", "kind", "payload", "request_id", "lease", "deliveries", "last_error")
_COLUMNS = [getattr(JobRow, name) for name in _FIELDS]

_ADD = insert(JobRow)


@dataclass(frozen=True)
class Job:
    id: int
    kind: str
    payload: JsonObject
    request_id: str | None
    lease: str
    deliveries: int
    receipt: str | None = None
    """Of the message that announced it."""


@dataclass(frozen=True)
class DeadLetter:
    id: int
    kind: str
    request_id: str | None
    deliveries: int
    reason: str


@dataclass(frozen=True)
class JobCounts:
    """How many jobs of one kind are in each of the `STATES`."""

    kind: str
    due: int = 0
    running: int = 0
    delayed: int = 0
    dead: int = 0
    wait_seconds: float = 0
    """How long the oldest has been due."""


class HandBack(Exception):
    """Raised by a handler that left off because its process is stopping. It does not count as a failure."""


Handler = Callable[[JsonObject], None]
"""Takes a job's payload. A service's `jobs.handlers(runtime)` gives its handlers by kind."""


@dataclass(frozen=True)
class GroupHandler:
    """A handler of small jobs that come in floods. A worker gives it many at once, so that they share their commits."""

    handle_all: Callable[[Sequence[JsonObject]], None]

    def __call__(self, payload: JsonObject) -> None:
        self.handle_all([payload])


class Queue:
    def __init__(
        self, database: Database, clock: Callable[[], float] = time.time, lease_seconds: float = LEASE_SECONDS
    ) -> None:
        self._database = database
        self._clock = clock
        self.lease_seconds = lease_seconds
        self.has_relay = False
        """Set by a `Relay` in this process, so that a worker need not look in the table for jobs to announce."""

    def enqueue(self, transaction: Connection, kind: str, payload: Shape, delay: float = 0) -> None:
        """Record a job in the same transaction as the row that asks for it. It is due after `delay` seconds."""
        transaction.execute(
            _ADD,
            {
                "kind": kind,
                "payload": payload.model_dump(mode="json"),
                "schema_version": SCHEMA_VERSION,
                "request_id": current_request_id(),
                "due_at": self._clock() + delay,
            },
        )

    def claim(self, kinds: Collection[str], wait_seconds: int = 0) -> Job | None:
        """Lease the job that has been due longest. A queue that can be told of new jobs may wait for one."""
        return self._lease(kinds)

    def claim_more(self, first: Job, most: int) -> list[Job]:
        """Lease other due jobs of the same kind. A job that has been delivered before always goes alone."""
        if first.deliveries > 1:
            return []
        now = self._clock()
        new = col(JobRow.deliveries) == 0
        due = select(col(JobRow.id)).where(_readable([first.kind]), col(JobRow.due_at) <= now, new)
        oldest = due.order_by(col(JobRow.due_at), col(JobRow.id)).limit(most).with_for_update(skip_locked=True)
        terms = {"lease": first.lease, "due_at": now + self.lease_seconds, "deliveries": 1}
        with self._database.begin(alone=False) as transaction:
            lease = update(JobRow).where(col(JobRow.id).in_(transaction.scalars(oldest).all())).values(terms)
            rows: list[Any] = sorted(transaction.execute(lease.returning(*_COLUMNS)), key=lambda row: row.id)
        return [Job(row.id, row.kind, row.payload, row.request_id, row.lease, row.deliveries) for row in rows]

    def relay(self, kinds: Collection[str]) -> None:
        """Announce the jobs that have come due. Workers that read the table need no telling."""

    def renew(self, job: Job) -> None:
        self._change(job, due_at=self._clock() + self.lease_seconds)

    def finish(self, job: Job, *more: Job) -> bool:
        """False, here and in `release` and `fail`, if the lease had passed to another worker.

        `more` are those that `claim_more` gave.
        """
        with self._database.begin(alone=False) as transaction:
            return transaction.execute(delete(JobRow).where(_held(job, *more))).rowcount > 0

    def release(self, job: Job) -> bool:
        """Hand back a job that did nothing wrong, as when its worker shuts down."""
        return self._change(job, due_at=self._clock(), lease=None, deliveries=job.deliveries - 1)

    def fail(self, job: Job, reason: str) -> bool:
        """Try again later, or keep the job as a dead letter once it has had its deliveries."""
        backoff = min(2**job.deliveries, MAX_BACKOFF_SECONDS)
        due_at = self._clock() + backoff if job.deliveries < MAX_DELIVERIES else None
        return self._change(job, due_at=due_at, lease=None, last_error=reason)

    def ping(self) -> None:
        """Raise if jobs cannot be delivered."""
        self._database.ping()

    def counts(self) -> list[JobCounts]:
        now, due_at = self._clock(), col(JobRow.due_at)
        leased = col(JobRow.lease).is_not(None)
        states = (due_at <= now, and_(due_at > now, leased), and_(due_at > now, ~leased), due_at.is_(None))
        counts = [func.count(case((state, 1))) for state in states]
        query = select(col(JobRow.kind), *counts, func.min(due_at)).group_by(col(JobRow.kind))
        with self._database.connect() as connection:
            rows: list[Any] = sorted(connection.execute(query))
        return [
            JobCounts(kind, due, running, delayed, dead, max(0, now - (earliest or now)))
            for kind, due, running, delayed, dead, earliest in rows
        ]

    def dead_letters(self) -> list[DeadLetter]:
        with self._database.connect() as connection:
            rows = connection.execute(select(*_COLUMNS).where(col(JobRow.due_at).is_(None)).order_by(col(JobRow.id)))
            return [DeadLetter(row.id, row.kind, row.request_id, row.deliveries, row.last_error) for row in rows]

    def redrive(self, ids: Collection[int]) -> int:
        """Give dead letters their deliveries afresh, and return how many there were."""
        revive = update(JobRow).values(due_at=self._clock(), deliveries=0, last_error=None)
        with self._database.begin() as transaction:
            return sum(transaction.execute(revive.where(_dead(job_id))).rowcount for job_id in ids)

    def discard(self, ids: Collection[int]) -> int:
        with self._database.begin() as transaction:
            return sum(transaction.execute(delete(JobRow).where(_dead(job_id))).rowcount for job_id in ids)

    def has_live(self, kinds: Collection[str]) -> bool:
        """Whether any such job is due or being worked on, leaving out those that have failed."""
        started = or_(col(JobRow.due_at) <= self._clock(), col(JobRow.lease).is_not(None))
        with self._database.connect() as connection:
            live = select(col(JobRow.id)).where(_readable(kinds), started, col(JobRow.last_error).is_(None))
            return connection.scalar(live.limit(1)) is not None

    def seconds_until_due(self, kinds: Collection[str]) -> float:
        """Until the next such job comes due or its lease ends. Infinite if there is none, dead letters aside."""
        with self._database.connect() as connection:
            due_at = connection.scalar(select(func.min(col(JobRow.due_at))).where(col(JobRow.kind).in_(kinds)))
        return math.inf if due_at is None else due_at - self._clock()

    def payloads(self, kind: str) -> list[JsonObject]:
        """Of the jobs of one kind that are being worked on, or will be."""
        alive = select(col(JobRow.payload)).where(col(JobRow.kind) == kind, col(JobRow.due_at).is_not(None))
        with self._database.connect() as connection:
            return list(connection.scalars(alive))

    def _lease(self, kinds: Collection[str], job_id: int | None = None, receipt: str | None = None) -> Job | None:
        now = self._clock()
        oldest, lease = _claiming(frozenset(kinds), by_id=job_id is not None)
        wanted: dict[str, object] = {"now": now} if job_id is None else {"now": now, "job": job_id}
        # An idle worker only reads, so it never holds up a writer.
        with self._database.connect() as connection:
            if connection.scalar(oldest, wanted) is None:
                return None
        with self._database.begin(alone=False) as transaction:
            terms = {"lease": secrets.token_hex(8), "due_at": now + self.lease_seconds}
            row = transaction.execute(lease, wanted | terms).first()
        if row is None:
            return None
        job = Job(row.id, row.kind, row.payload, row.request_id, row.lease, row.deliveries)
        if job.deliveries > MAX_DELIVERIES:
            self.fail(job, row.last_error or "Its worker died each time.")
            return self._lease(kinds, job_id)
        return replace(job, receipt=receipt)

    def _change(self, job: Job, **values: object) -> bool:
        with self._database.begin(alone=False) as transaction:
            return transaction.execute(update(JobRow).where(_held(job)).values(**values)).rowcount > 0


@cache
def _claiming(kinds: frozenset[str], *, by_id: bool) -> tuple[Executable, Executable]:
    """The statements that find the job due longest, and lease it. Building them takes longer than running them."""
    oldest = select(col(JobRow.id)).where(_readable(sorted(kinds)), col(JobRow.due_at) <= bindparam("now"))
    if by_id:
        oldest = oldest.where(col(JobRow.id) == bindparam("job"))
    oldest = oldest.order_by(col(JobRow.due_at), col(JobRow.id)).limit(1)
    # A worker that was told of one job waits for its row: passing it over would lose the message.
    free = oldest.with_for_update(skip_locked=not by_id).scalar_subquery()
    lease = update(JobRow).where(col(JobRow.id) == free).values(deliveries=JobRow.deliveries + 1)
    return oldest, lease.returning(*_COLUMNS)


def _dead(job_id: int) -> ColumnElement[bool]:
    return and_(col(JobRow.id) == job_id, col(JobRow.due_at).is_(None))


def _readable(kinds: Collection[str]) -> ColumnElement[bool]:
    # A job from a newer schema waits for a newer worker rather than being misread.
    return and_(col(JobRow.kind).in_(kinds), col(JobRow.schema_version) <= SCHEMA_VERSION)


def _held(job: Job, *more: Job) -> ColumnElement[bool]:
    return and_(col(JobRow.id).in_([each.id for each in (job, *more)]), col(JobRow.lease) == job.lease)
