"""A judge's paid replies: those that are stored, and those that wait in a provider's batch."""

import secrets
import threading
import time
from collections.abc import Callable

from sqlalchemy import Connection, select
from sqlmodel import col

from cubemark_generation.tables import JudgeReplyRow
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.batch_collector import BatchCollector
from cubemark_runtime.spending.batch_sender import Batches
from cubemark_runtime.spending.batch_store import BatchLine, BatchStore
from cubemark_runtime.spending.gate import Call
from cubemark_runtime.spending.scheduler import Scheduler
from cubemark_schema.batches import BatchApi
from cubemark_schema.models import Prompt, Reply


def stored_replies(connection: Connection, key: str) -> list[Reply]:
    stored = connection.scalars(select(col(JudgeReplyRow.reply)).filter_by(question=key))
    return [Reply.model_validate(reply) for reply in stored]


def store_reply(runtime: Runtime, key: str, reply: Reply) -> Callable[[Connection, float], None]:
    """A function that stores the reply in a transaction. Calling it twice stores it once."""
    row = JudgeReplyRow(
        id=secrets.token_hex(16), question=key, answered_at=time.time(), reply=reply.model_dump(mode="json")
    )

    def store(transaction: Connection, _charged_usd: float) -> None:
        transaction.execute(runtime.database.insert(JudgeReplyRow).on_conflict_do_nothing(), row.model_dump())

    return store


class JudgeBatches:
    """One judge's batches on one suite. Each line's subject is the key of a question.

    Unless it is `sending`, it only collects what other commands sent.
    """

    def __init__(
        self,
        runtime: Runtime,
        scheduler: Scheduler,
        api: Callable[[], BatchApi],
        judge_id: str,
        suite: str,
        *,
        sending: bool,
    ) -> None:
        self.sending = sending
        self.collected: dict[str, tuple[int, Reply]] = {}
        """By question, the number of the latest try that this process collected, and its reply."""
        self._runtime, self._judge_id, self._owner = runtime, judge_id, f"arena judge {suite}"
        self._store = BatchStore(runtime)
        self._batches = Batches(runtime, scheduler, lambda _: api(), self._is_wanted, self._keep)
        self._collector = BatchCollector(runtime, scheduler, lambda _: api(), self._keep)
        self._awaited: set[str] = set()
        """A question whose line failed stays here, so that only a later command sends it again."""
        self._replies_before: dict[str, int] = {}
        self._lock = threading.Lock()

    @property
    def busy(self) -> bool:
        return self._batches.busy

    def follow_earlier(self) -> None:
        """Await every batch that an earlier command left, since this one may choose other pairs."""
        for name in self._names():
            for line in self._store.lines(name).values():
                self.awaits(line.subject)

    def awaits(self, key: str) -> bool:
        """Whether a question is queued or in a batch. If so, `advance` brings its reply."""
        with self._lock, self._runtime.database.connect() as connection:
            if key not in self._awaited and self._batches.follow(connection, key):
                self._awaited.add(key)
            return key in self._awaited

    def add(self, call: Call, number: int, prompt: Prompt, replies_before: int) -> None:
        """Queue a question once, although pairs with equal samples share it."""
        with self._lock:
            if call.subject not in self._awaited:
                self._awaited.add(call.subject)
                self._replies_before[call.subject] = replies_before
                self._batches.add(call, number, prompt, self._judge_id, self._owner)

    def advance(self) -> set[str]:
        """Send what fits, and wait for a batch to end. Returns the questions that are to be looked at again."""
        again = set(self._batches.advance())
        self._awaited -= again
        return again

    def cancel(self) -> None:
        self._collector.cancel(self._names())

    def _names(self) -> list[str]:
        return [each.name for each in self._store.all() if (each.model, each.owner) == (self._judge_id, self._owner)]

    def _is_wanted(self, transaction: Connection, line: BatchLine) -> bool:
        return len(stored_replies(transaction, line.subject)) == self._replies_before[line.subject]

    def _keep(self, transaction: Connection, line: BatchLine, reply: Reply, charged_usd: float) -> None:
        store_reply(self._runtime, line.subject, reply)(transaction, charged_usd)
        self.collected[line.subject] = line.number, reply
