"""A judge's paid replies: those that are stored, and those that wait in a provider's batch.

Both are filed under the key of their question, which is one pair shown in one order.
"""

import secrets
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import Connection, func, select
from sqlmodel import col

from cubemark_generation.tables import JudgeReplyRow
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.batch_collector import BatchCollector
from cubemark_runtime.spending.batch_sender import BatchSender
from cubemark_runtime.spending.batch_store import BatchLine, BatchStore, batch_of
from cubemark_runtime.spending.budgets import is_in_flight
from cubemark_runtime.spending.gate import Call
from cubemark_runtime.spending.scheduler import Scheduler
from cubemark_schema.arena.judging import ArenaJudge, WaitingJudgeBatch
from cubemark_schema.batches import BatchApi
from cubemark_schema.models import Prompt, Reply

_OWNER_PREFIX = "arena judge "
"""A judge's batch has as its owner this prefix, the suite, a space and the judge's model."""


class StoredReplies(NamedTuple):
    all: list[Reply]
    recent: list[Reply]
    """The replies that have arrived since this command started. Each has used up one of its tries."""


class JudgeReplies:
    """One command's access to the stored replies."""

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._started_at = time.time()

    def to(self, key: str) -> StoredReplies:
        query = select(JudgeReplyRow).filter_by(question=key).order_by(col(JudgeReplyRow.answered_at))
        with self._database.connect() as connection:
            replies = [(row.answered_at, Reply.model_validate(row.reply)) for row in connection.execute(query)]
        recent = [reply for answered_at, reply in replies if answered_at >= self._started_at]
        return StoredReplies([reply for _, reply in replies], recent)

    def storing(self, key: str, reply: Reply) -> Callable[[Connection, float], None]:
        """Return a function that stores the reply in a transaction. Calling it twice stores the reply once."""
        # The reply has to count as recent even if the clock was set back, or the question would be bought without end.
        answered_at = max(time.time(), self._started_at)
        row = JudgeReplyRow(
            id=secrets.token_hex(16), question=key, answered_at=answered_at, reply=reply.model_dump(mode="json")
        )

        def store(transaction: Connection, _charged_usd: float) -> None:
            transaction.execute(self._database.insert(JudgeReplyRow).on_conflict_do_nothing(), row.model_dump())

        return store


def is_free_to_buy(connection: Connection, key: str, replies_seen: int) -> bool:
    """Whether a question has had no new reply since it was read, and no thread or process is buying one."""
    stored = connection.scalar(select(func.count()).where(col(JudgeReplyRow.question) == key))
    return stored == replies_seen and not is_in_flight(connection, key) and not batch_of(connection, key)


def waiting_judge_batches(runtime: Runtime) -> list[WaitingJudgeBatch]:
    store, found = BatchStore(runtime), []
    for batch in store.all():
        if batch.owner.startswith(_OWNER_PREFIX):
            suite, _, model = batch.owner.removeprefix(_OWNER_PREFIX).rpartition(" ")
            with runtime.database.connect() as connection:
                most_usd = round(store.worst_usd(connection, batch.name), 10) or None
            found.append(
                WaitingJudgeBatch(id=batch.provider_id, suite=suite, judge=model, calls=batch.size, most_usd=most_usd)
            )
    return found


class JudgeBatches:
    """One judge's batches on one suite. Unless it is `sending`, it only collects what other commands sent."""

    def __init__(
        self,
        runtime: Runtime,
        scheduler: Scheduler,
        api: Callable[[], BatchApi],
        judge: ArenaJudge,
        suite: str,
        *,
        sending: bool,
    ) -> None:
        self.sending = sending
        self._database = runtime.database
        self._judge_id, self._owner = judge.id, f"{_OWNER_PREFIX}{suite} {judge.model}"
        self._replies = JudgeReplies(runtime)
        self._store = BatchStore(runtime)
        self._sender = BatchSender(runtime, scheduler, lambda _: api(), self._is_wanted, self._keep)
        self._collector = BatchCollector(runtime, scheduler, lambda _: api(), self._keep)
        self._awaited: set[str] = set()
        """A question whose line failed stays here, so that only a later command sends it again."""
        self._lock = threading.Lock()

    @property
    def busy(self) -> bool:
        return self._sender.busy

    def follow_earlier(self) -> None:
        """Await every batch that an earlier command left, since this command may choose other pairs."""
        for name in self._names():
            for line in self._store.lines(name).values():
                self.awaits(line.subject)

    def awaits(self, key: str) -> bool:
        """Whether a question is queued or in a batch. If so, `advance` brings its reply."""
        with self._lock, self._database.connect() as connection:
            if key not in self._awaited and self._sender.follow(connection, key):
                self._awaited.add(key)
            return key in self._awaited

    def add(self, call: Call, prompt: Prompt, replies_seen: int) -> None:
        """Queue a question once, although pairs with equal samples share it."""
        with self._lock:
            if call.subject not in self._awaited:
                self._awaited.add(call.subject)
                self._sender.add(call, replies_seen + 1, prompt, self._judge_id, self._owner)

    def advance(self) -> set[str]:
        """Send what fits, and wait for a batch to end. Returns the questions that are to be looked at again."""
        again = set(self._sender.advance())
        self._awaited -= again
        return again

    def cancel(self) -> None:
        self._collector.cancel(self._names())

    def _names(self) -> list[str]:
        return [each.name for each in self._store.all() if (each.model, each.owner) == (self._judge_id, self._owner)]

    def _is_wanted(self, transaction: Connection, line: BatchLine) -> bool:
        return is_free_to_buy(transaction, line.subject, line.number - 1)

    def _keep(self, transaction: Connection, line: BatchLine, reply: Reply, charged_usd: float) -> None:
        self._replies.storing(line.subject, reply)(transaction, charged_usd)
