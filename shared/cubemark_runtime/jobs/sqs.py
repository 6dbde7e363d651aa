"""The job queue over SQS.

The jobs table is the outbox, and stays the record: a message only says that a row is due. So a job can wait for longer
than SQS's 15 minutes, a message delivered twice finds its row taken or gone, and a lost message is sent again.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from typing import Any
from urllib.parse import urlsplit

import structlog
from pydantic import BaseModel, ValidationError
from sqlalchemy import func, select, update
from sqlmodel import col

from cubemark_runtime.aws import aws_client, reaching
from cubemark_runtime.jobs.queue import LEASE_SECONDS, MAX_DELIVERIES, Job, Queue
from cubemark_runtime.storage.database import Database
from cubemark_runtime.tables import JobRow
from cubemark_runtime.topology import DEAD_LETTER_SUFFIX, QUEUE_OF_KIND
from cubemark_schema import SCHEMA_VERSION

log = structlog.get_logger()

RESEND_SECONDS = 15 * 60
"""A job that is still due this long after its message was sent gets another."""
NEWER_WAIT_SECONDS = 60
_BATCH = 10


class _Versioned(BaseModel):
    """All that a message of any release is sure to have."""

    schema_version: int


class _Notice(_Versioned):
    id: int
    kind: str


class SqsQueue(Queue):
    """A kind's queue is `url`, a hyphen, and the name of the service that works it."""

    def __init__(
        self,
        database: Database,
        url: str,
        environ: Mapping[str, str],
        clock: Callable[[], float] = time.time,
        lease_seconds: float = LEASE_SECONDS,
        queue_of_kind: Mapping[str, str] = QUEUE_OF_KIND,
    ) -> None:
        super().__init__(database, clock, lease_seconds)
        self._urls = {kind: f"{url}-{queue}" for kind, queue in queue_of_kind.items()}
        self._client = aws_client("sqs", environ, "{0.scheme}://{0.netloc}".format(urlsplit(url)))

    def ping(self) -> None:
        super().ping()
        with _reaching():
            for url in sorted(set(self._urls.values())):
                self._client.get_queue_attributes(QueueUrl=url, AttributeNames=["QueueArn"])

    def relay(self, kinds: Collection[str]) -> None:
        while self._relay_batch(kinds):
            pass

    def claim(self, kinds: Collection[str], wait_seconds: int = 0) -> Job | None:
        if not self.has_relay:
            self._relay_batch(kinds)
        urls = sorted({self._urls[kind] for kind in kinds})
        for url in urls:
            while messages := self._receive(url, 1, wait_seconds if len(urls) == 1 else 0):
                if job := self._take(url, messages[0], kinds):
                    return job
        return None

    def claim_more(self, first: Job, most: int) -> list[Job]:
        """Here each job comes with its own message."""
        return []

    def renew(self, job: Job) -> None:
        super().renew(job)
        with _reaching():
            self._client.change_message_visibility(
                QueueUrl=self._urls[job.kind],
                ReceiptHandle=job.receipt,
                VisibilityTimeout=math.ceil(self.lease_seconds),
            )

    def finish(self, job: Job, *more: Job) -> bool:
        return self._settle(job, super().finish(job, *more))

    def release(self, job: Job) -> bool:
        return self._settle(job, super().release(job))

    def fail(self, job: Job, reason: str) -> bool:
        held = super().fail(job, reason)
        if held and job.deliveries >= MAX_DELIVERIES:
            # For the alarm on that queue. The reason stays in the row.
            notice = _Notice(schema_version=SCHEMA_VERSION, id=job.id, kind=job.kind)
            self._send(self._urls[job.kind] + DEAD_LETTER_SUFFIX, [notice.model_dump_json()])
        return self._settle(job, held)

    def redrive(self, ids: Collection[int]) -> int:
        return self._clearing_alarms(super().redrive, ids)

    def discard(self, ids: Collection[int]) -> int:
        return self._clearing_alarms(super().discard, ids)

    def _relay_batch(self, kinds: Collection[str]) -> bool:
        now, relay_at = self._clock(), col(JobRow.relay_at)
        unsent = select(col(JobRow.id)).where(
            col(JobRow.kind).in_(kinds), col(JobRow.due_at) <= now, func.coalesce(relay_at, 0.0) <= now
        )
        unsent = unsent.order_by(col(JobRow.due_at), col(JobRow.id)).limit(_BATCH)
        with self._database.connect() as connection:
            if connection.scalar(unsent) is None:
                return False
        # Reserved for a moment first, so that other relays pass them by, and send them if this one dies.
        reserved = now + self.lease_seconds
        with self._database.begin(alone=False) as transaction:
            ids = transaction.scalars(unsent.with_for_update(skip_locked=True)).all()
            chosen = update(JobRow).where(col(JobRow.id).in_(ids))
            fields = [getattr(JobRow, name) for name in _Notice.model_fields]
            rows = transaction.execute(chosen.values(relay_at=reserved).returning(*fields)).all()
        bodies = defaultdict(list)
        for row in rows:
            bodies[self._urls[row.kind]].append(_Notice.model_validate(row, from_attributes=True).model_dump_json())
        for url, batch in bodies.items():
            self._send(url, batch)
        with self._database.begin(alone=False) as transaction:
            transaction.execute(chosen.where(relay_at == reserved).values(relay_at=now + RESEND_SECONDS))
        return bool(rows)

    def _take(self, url: str, message: Mapping[str, str], kinds: Collection[str]) -> Job | None:
        body, receipt = message["Body"], message["ReceiptHandle"]
        try:
            newer = _Versioned.model_validate_json(body).schema_version > SCHEMA_VERSION
            notice = None if newer else _Notice.model_validate_json(body)
        except ValidationError:
            log.warning("a message is not a job, and is left to the queue's redrive policy", id=message["MessageId"])
            return None
        # A message that has to wait is replaced by a copy, since each receipt counts towards dead-lettering it.
        if notice is None or notice.kind not in kinds:
            self._send(url, [body], NEWER_WAIT_SECONDS)
        elif job := self._lease([notice.kind], notice.id, receipt):
            return job
        elif (seconds := self._leased_for(notice)) is not None:
            self._send(url, [body], seconds)
        self._delete(url, receipt)
        return None

    def _leased_for(self, notice: _Notice) -> int | None:
        """If another worker holds the job, when to look again: that worker may die."""
        held = select(col(JobRow.due_at)).where(col(JobRow.id) == notice.id, col(JobRow.lease).is_not(None))
        with self._database.connect() as connection:
            until = connection.scalar(held)
        return None if until is None else min(max(1, math.ceil(until - self._clock())), NEWER_WAIT_SECONDS)

    def _change(self, job: Job, **values: object) -> bool:
        # A job that is handed back loses its message, and gets a new one when it is next due.
        return super()._change(job, **values, **({"relay_at": None} if "lease" in values else {}))

    def _settle(self, job: Job, held: bool) -> bool:
        # If the lease was lost, the message is now another worker's.
        if held and job.receipt:
            self._delete(self._urls[job.kind], job.receipt)
        return held

    def _clearing_alarms(self, change: Callable[[Collection[int]], int], ids: Collection[int]) -> int:
        """Change dead letters, then leave in their dead-letter queues only the messages of jobs that are still dead.

        With no ids, every such queue is tidied, since SQS also moves there what is not a job.
        """
        kinds = {letter.kind for letter in self.dead_letters() if letter.id in ids} if ids else self._urls.keys()
        count = change(ids)
        dead = {letter.id for letter in self.dead_letters()}
        for url in {self._urls[kind] + DEAD_LETTER_SUFFIX for kind in kinds}:
            kept: dict[str, str] = {}
            # A short poll asks only some of SQS's servers.
            while messages := [each for each in self._receive(url, _BATCH, 1) if each["MessageId"] not in kept]:
                for message in messages:
                    if _job_id(message["Body"]) in dead:
                        kept[message["MessageId"]] = message["ReceiptHandle"]
                    else:
                        self._delete(url, message["ReceiptHandle"])
            with _reaching():
                for receipt in kept.values():
                    self._client.change_message_visibility(QueueUrl=url, ReceiptHandle=receipt, VisibilityTimeout=0)
        return count

    def _receive(self, url: str, most: int, wait_seconds: int) -> list[Any]:
        with _reaching():
            answer = self._client.receive_message(
                QueueUrl=url,
                MaxNumberOfMessages=most,
                WaitTimeSeconds=wait_seconds,
                VisibilityTimeout=math.ceil(self.lease_seconds),
            )
        return list(answer.get("Messages", ()))

    def _send(self, url: str, bodies: list[str], delay: int = 0) -> None:
        entries = [{"Id": str(n), "MessageBody": body, "DelaySeconds": delay} for n, body in enumerate(bodies)]
        with _reaching():
            for refused in self._client.send_message_batch(QueueUrl=url, Entries=entries).get("Failed", ()):
                self._client.send_message(QueueUrl=url, MessageBody=bodies[int(refused["Id"])], DelaySeconds=delay)

    def _delete(self, url: str, receipt: str) -> None:
        with _reaching():
            self._client.delete_message(QueueUrl=url, ReceiptHandle=receipt)


def _job_id(body: str) -> int | None:
    try:
        return _Notice.model_validate_json(body).id
    except ValidationError:
        return None


def _reaching() -> AbstractContextManager[None]:
    return reaching("the job queue", "CUBEMARK_QUEUE_URL")
