"""Waiting for batches, collecting and cancelling them. Several processes may do so, and each line is stored once."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

from sqlalchemy import Connection, select
from sqlmodel import col

from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.batch_store import BatchLine, BatchStore
from cubemark_runtime.spending.budgets import charge, cost_of_failure, record_failure
from cubemark_runtime.spending.scheduler import Scheduler
from cubemark_runtime.tables import BatchRow
from cubemark_schema.batches import BatchApi, BatchMissing, BatchStatus, Undecided
from cubemark_schema.errors import Interrupted
from cubemark_schema.formats import counted
from cubemark_schema.models import FailedTry, Reply

FIRST_POLL_SECONDS = 0.2
LONGEST_POLL_SECONDS = 30
_LINES_AT_ONCE = 100

StoreReply = Callable[[Connection, BatchLine, Reply, float], None]
"""Stores a line's reply in the given transaction. The last argument is what the budget was charged for it."""


@dataclass(frozen=True)
class BatchEnding:
    failed: dict[str, str] = field(default_factory=dict)
    """The subjects whose lines brought no reply, each with the provider's words."""
    queue_full: str | None = None
    """The provider's words, if it turned the whole batch away for want of room."""


class BatchCollector:
    def __init__(
        self, runtime: Runtime, scheduler: Scheduler, api_of: Callable[[str], BatchApi], store: StoreReply
    ) -> None:
        self._database = runtime.database
        self._scheduler = scheduler
        self._api_of = api_of
        self._store_reply = store
        self._store = BatchStore(runtime)

    def wait_for_any(self, names: Collection[str]) -> tuple[str, BatchEnding]:
        """Wait until one of these batches has ended, and collect it."""
        pause = FIRST_POLL_SECONDS
        while True:
            for name in names:
                if ending := self._poll(name):
                    return name, ending
            if self._scheduler.stopping.wait(pause):
                raise Interrupted
            pause = min(1.3 * pause, LONGEST_POLL_SECONDS)

    def cancel(self, names: Collection[str]) -> None:
        """Cancel batches at their providers, wait for them to end, and keep the replies that they have."""
        for name in names:
            with self._giving_up_if_missing(name):
                while (batch := self._with_provider_id(name, cancelling=True)) and not batch.provider_id:
                    if self._scheduler.stopping.wait(FIRST_POLL_SECONDS * 5):
                        raise Interrupted
                if batch and batch.provider_id:
                    self._api_of(batch.model).cancel(batch.provider_id)
                    self._scheduler.notice(f"Cancelled batch {batch.provider_id}. Waiting for what it had finished.")
        for name in names:
            with self._giving_up_if_missing(name):
                self.wait_for_any([name])

    def withdraw(self, name: str) -> None:
        """Forget a batch that the provider never took, and free its reservation."""
        with self._database.begin() as transaction:
            if budget_id := _budget_of(transaction, name):
                charge(transaction, budget_id, -self._store.worst_usd(transaction, name))
                self._store.remove(transaction, name)
        self._store.discard_prompts(name)

    def _poll(self, name: str) -> BatchEnding | None:
        if (batch := self._with_provider_id(name, cancelling=False)) is None:
            return BatchEnding()
        if not batch.provider_id:
            return None
        api = self._api_of(batch.model)
        status = api.status(batch.provider_id)
        if status.queue_full:
            self.withdraw(name)
            return BatchEnding(queue_full=status.failure)
        if not status.ended:
            if status.succeeded:
                # In tenths, so that a day's wait prints a few lines.
                tenths = min(9, 10 * status.succeeded // batch.size)
                self._scheduler.notice_once(f"Batch {batch.provider_id} is {10 * tenths}% done.")
            return None
        failed = self._settle(name, self._outcomes(api, name, status, batch.size))
        if failed:
            self._report(batch.provider_id, batch.size, failed, cancelled=status.cancelled)
        return BatchEnding(failed)

    def _with_provider_id(self, name: str, *, cancelling: bool) -> BatchRow | None:
        """Return a batch's row, after looking for its id at the provider. None if it is over, or was never sent."""
        batch = self._store.get(name)
        if batch is None or batch.provider_id:
            return batch
        # This is read before the search. While the sender holds the batch, its request may still be on its way.
        lapsed = batch.held_until < time.time()
        known_ids = {other.provider_id for other in self._store.all() if other.provider_id}
        try:
            found = batch.ticket and self._api_of(batch.model).find(batch.ticket, batch.sent_at, batch.size, known_ids)
        except Undecided:
            doubt = "A batch was never confirmed, and one like it is in progress. Its results will tell if it is ours"
            self._scheduler.notice_once(f"{doubt}{', so it cannot be cancelled' * cancelling}. Waiting for it.")
            return batch
        if found:
            self._store.change(name, provider_id=found)
        elif lapsed and (batch := self._store.get(name)) and not batch.provider_id and batch.held_until < time.time():
            self.withdraw(name)
        return self._store.get(name)

    def _outcomes(
        self, api: BatchApi, name: str, status: BatchStatus, size: int
    ) -> Iterator[tuple[BatchLine, Reply | FailedTry]]:
        lines, answered = {f"{name}-{place}": line for place, line in self._store.lines(name).items()}, 0
        collected_earlier = size - len(lines)
        for key, result in api.results(status):
            if line := lines.pop(key, None):
                outcome = api.read(result, line.prompt)
                answered += isinstance(outcome, Reply)
                yield line, outcome
        words = status.failure or ("the batch was cancelled" if status.cancelled else "the batch has no result for it")
        # If the provider counts more replies than it handed over, any of the missing lines may have been billed.
        ran_to_its_end = not (status.failure or status.cancelled)
        missing = FailedTry(detail=words, billed=ran_to_its_end or status.succeeded > answered + collected_earlier)
        for line in lines.values():
            yield line, missing

    def _settle(self, name: str, outcomes: Iterator[tuple[BatchLine, Reply | FailedTry]]) -> dict[str, str]:
        """Put each line's cost in the place of its reservation, and remove the batch. Returns the failed lines."""
        bill, failed = self._scheduler.bill, dict[str, str]()
        while some := list(islice(outcomes, _LINES_AT_ONCE)):
            with self._database.begin() as transaction:
                own = [each for each in some if self._store.take_line(transaction, name, each[0].subject)]
                charges = [self._keep(transaction, line, outcome) for line, outcome in own]
                if budget_id := _budget_of(transaction, name):
                    reserved_usd = sum(line.worst_usd or 0 for line, _ in own)
                    charge(transaction, budget_id, sum(filter(None, charges)) - reserved_usd)
            for (_, outcome), charged_usd in zip(own, charges, strict=True):
                if isinstance(outcome, Reply):
                    bill.add_reply(outcome.cost_usd, charged_usd or 0)
                elif outcome.billed:
                    bill.add_lost(charged_usd, outcome.cost_usd)
            failed |= {line.subject: outcome.detail for line, outcome in some if isinstance(outcome, FailedTry)}
        self.withdraw(name)
        return failed

    def _keep(self, transaction: Connection, line: BatchLine, outcome: Reply | FailedTry) -> float | None:
        if isinstance(outcome, FailedTry):
            lost_usd = cost_of_failure(outcome, line.worst_usd)
            record_failure(transaction, line.subject, outcome, lost_usd)
            return lost_usd
        charged_usd = (line.worst_usd or 0) if outcome.cost_usd is None else outcome.cost_usd
        self._store_reply(transaction, line, outcome, charged_usd)
        return charged_usd

    def _report(self, provider_id: str, size: int, failed: dict[str, str], *, cancelled: bool) -> None:
        if cancelled:
            self._scheduler.fall_short("cancelled", f"Batch {provider_id} was cancelled.")
            return
        words = next(iter(failed.values())).rstrip(".")
        message = (
            f"In batch {provider_id}, {len(failed):,} of {counted(size, 'request')} brought no reply ({words}). "
            "They are not scored, and repeating the command sends them again."
        )
        # A batch that fails as a whole shows that the next would too.
        (self._scheduler.stop if 1 < size == len(failed) else self._scheduler.fall_short)("provider_down", message)

    @contextmanager
    def _giving_up_if_missing(self, name: str) -> Iterator[None]:
        try:
            yield
        except BatchMissing:
            lost = FailedTry(detail="The batch was given up, since the provider could not find it.", billed=True)
            self._settle(name, ((line, lost) for line in self._store.lines(name).values()))
            self._scheduler.notice(f"{lost.detail} It counts as possibly billed.")


def _budget_of(transaction: Connection, name: str) -> str | None:
    budget_id: str | None = transaction.scalar(select(col(BatchRow.budget_id)).filter_by(name=name))
    return budget_id
