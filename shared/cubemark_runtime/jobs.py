"""The job queue: a table with leases. A job is delivered at least once, so its handler must be idempotent."""

import secrets
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache

from sqlalchemy import ColumnElement, Connection, Executable, and_, bindparam, delete, insert, or_, select, update
from sqlmodel import col

from cubemark_runtime.database import Database
from cubemark_runtime.logs import current_request_id
from cubemark_runtime.tables import JobRow
from cubemark_schema import SCHEMA_VERSION
from cubemark_schema.base import JsonObject, Shape

LEASE_SECONDS = 10.0
MAX_DELIVERIES = 8
MAX_BACKOFF_SECONDS = 300

_ADD = insert(JobRow)


@dataclass(frozen=True)
class Job:
    id: int
    kind: str
    payload: JsonObject
    request_id: str | None
    lease: str
    deliveries: int


Handler = Callable[[JsonObject], None]
"""Takes a job's payload. A service's `jobs.handlers(runtime)` gives its handlers by kind."""


class Queue:
    def __init__(
        self, database: Database, clock: Callable[[], float] = time.time, lease_seconds: float = LEASE_SECONDS
    ) -> None:
        self._database = database
        self._clock = clock
        self.lease_seconds = lease_seconds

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

    def claim(self, kinds: Collection[str]) -> Job | None:
        """Lease the job that has been due longest."""
        now = self._clock()
        oldest, lease = _claiming(frozenset(kinds))
        # An idle worker only reads, so it never holds up a writer.
        with self._database.connect() as connection:
            if connection.scalar(oldest, {"now": now}) is None:
                return None
        with self._database.begin() as transaction:
            terms = {"now": now, "lease": secrets.token_hex(8), "due_at": now + self.lease_seconds}
            row = transaction.execute(lease, terms).first()
        if row is None:
            return None
        job = Job(row.id, row.kind, row.payload, row.request_id, row.lease, row.deliveries)
        if job.deliveries > MAX_DELIVERIES:
            self.fail(job, row.last_error or "Its worker died each time.")
            return self.claim(kinds)
        return job

    def renew(self, job: Job) -> None:
        self._change(job, due_at=self._clock() + self.lease_seconds)

    def finish(self, job: Job) -> None:
        with self._database.begin() as transaction:
            transaction.execute(delete(JobRow).where(_held(job)))

    def release(self, job: Job) -> None:
        """Hand back a job that did nothing wrong, as when its worker shuts down."""
        self._change(job, due_at=self._clock(), lease=None, deliveries=job.deliveries - 1)

    def fail(self, job: Job, reason: str) -> None:
        """Try again later, or keep the job as a dead letter once it has had its deliveries."""
        backoff = min(2**job.deliveries, MAX_BACKOFF_SECONDS)
        due_at = self._clock() + backoff if job.deliveries < MAX_DELIVERIES else None
        self._change(job, due_at=due_at, lease=None, last_error=reason)

    def has_live(self, kinds: Collection[str]) -> bool:
        """Whether any such job is due or being worked on, leaving out those that have failed."""
        started = or_(col(JobRow.due_at) <= self._clock(), col(JobRow.lease).is_not(None))
        with self._database.connect() as connection:
            live = select(col(JobRow.id)).where(_readable(kinds), started, col(JobRow.last_error).is_(None))
            return connection.scalar(live.limit(1)) is not None

    def _change(self, job: Job, **values: object) -> None:
        with self._database.begin() as transaction:
            transaction.execute(update(JobRow).where(_held(job)).values(**values))


@cache
def _claiming(kinds: frozenset[str]) -> tuple[Executable, Executable]:
    """The statements that find the job due longest, and lease it. Building them takes longer than running them."""
    oldest = select(col(JobRow.id)).where(_readable(sorted(kinds)), col(JobRow.due_at) <= bindparam("now"))
    oldest = oldest.order_by(col(JobRow.due_at), col(JobRow.id)).limit(1)
    lease = update(JobRow).where(col(JobRow.id) == oldest.scalar_subquery()).values(deliveries=JobRow.deliveries + 1)
    return oldest, lease.returning(JobRow)


def _readable(kinds: Collection[str]) -> ColumnElement[bool]:
    # A job from a newer schema waits for a newer worker rather than being misread.
    return and_(col(JobRow.kind).in_(kinds), col(JobRow.schema_version) <= SCHEMA_VERSION)


def _held(job: Job) -> ColumnElement[bool]:
    return and_(col(JobRow.id) == job.id, col(JobRow.lease) == job.lease)
