"""The bill of one paid call, try by try, and the sum of such bills."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy import Connection

from cubemark_runtime.spending.budgets import Budget, BudgetInUse, cost_of_failure, record_failure
from cubemark_runtime.spending.gate import Call, Gate
from cubemark_runtime.storage.database import Database
from cubemark_schema.errors import Interrupted, Unavailable
from cubemark_schema.models import Charge, FailedTry
from cubemark_schema.totals import total_usd

KEEP_SECONDS = 90
"""How long a paid reply is held in memory for a database that is locked, full or down."""
_KEEP_PAUSE_SECONDS = 0.5
_BUDGET_POLL_SECONDS = 0.2

Stored = TypeVar("Stored")


class SpendingWatcher:
    """Is told how paid work is going, from any thread. This base class ignores it."""

    def spent(self, cost_usd: float | None) -> None:
        """Called after each billed request, with None if its cost is unknown."""

    def notice(self, message: str) -> None: ...


class Bill:
    """What this process has spent. Any thread may add to it."""

    def __init__(self) -> None:
        self.watcher = SpendingWatcher()
        self.calls = 0
        """Requests that brought a reply."""
        self.lost_calls = 0
        """Requests that may have been billed, and brought no reply that is stored."""
        self.unsaved_replies = 0
        """Lost calls whose reply arrived, but could not be stored."""
        self.spent_usd: float | None = 0
        self.possibly_billed_usd = 0.0
        """The part of `spent_usd` that counts lost calls at their worst case."""
        self.charged_usd = 0.0
        """What counted against the budget, in which a reply of unknown cost has its worst case too."""
        self._adding = threading.Lock()

    def add_reply(self, cost_usd: float | None, charged_usd: float) -> None:
        with self._adding:
            self.calls += 1
            self._add(cost_usd, charged_usd)

    def add_lost(self, charged_usd: float | None, reported_usd: float | None, *, arrived: bool = False) -> None:
        with self._adding:
            self.lost_calls += 1
            self.unsaved_replies += arrived
            self.possibly_billed_usd += max(0, (charged_usd or 0) - (reported_usd or 0))
            self._add(charged_usd, charged_usd or 0)

    def add_charge(self, charge: Charge) -> None:
        """Add a request that another scheduler made."""
        if charge.answered:
            self.add_reply(charge.cost_usd, charge.charged_usd or 0)
        else:
            self.add_lost(charge.charged_usd, charge.cost_usd)

    def _add(self, cost_usd: float | None, charged_usd: float) -> None:
        self.spent_usd = total_usd([self.spent_usd, cost_usd])
        self.charged_usd += charged_usd
        self.watcher.spent(cost_usd)


@dataclass(frozen=True)
class Accounts:
    """What the meters of one scheduler share."""

    database: Database
    gate: Gate
    budget: Budget
    bill: Bill
    on_outage: Callable[[Unavailable], None]
    """Called when a reply cannot be stored for now, so that nothing more is bought."""


class Meter:
    """Give it to `ModelClient.ask`, which calls `reserve` and `failed`. Then store the reply through `answered`."""

    def __init__(self, accounts: Accounts, call: Call, check: Callable[[Connection], None] | None) -> None:
        self._accounts = accounts
        self._call = call
        self._check = check
        self._has_slot = False
        self._request_id: str | None = None
        self._in_flight = False
        self._arrived = False
        self._reported_usd: float | None = None
        self._ending = threading.Lock()

    def reserve(self) -> None:
        """Wait until a request may be sent, and write it down. Raises if it must not be sent."""
        accounts, call = self._accounts, self._call
        (accounts.gate.reserve_again if self._has_slot else accounts.gate.enter)(call)
        self._has_slot, self._request_id = True, None
        try:
            # The gate knows only this scheduler's requests. Others, such as a run's judge, may share the budget.
            while not self._write_down():
                if accounts.gate.closed.wait(_BUDGET_POLL_SECONDS):
                    raise Interrupted
        except BaseException:
            accounts.gate.settle(call, 0)
            raise
        self._in_flight = True

    def failed(self, failure: FailedTry) -> None:
        charged_usd = cost_of_failure(failure, self._call.worst_usd)
        try:
            with self._accounts.database.begin() as transaction:
                self._settle(transaction, charged_usd or 0)
                record_failure(transaction, self._call.subject, failure, charged_usd)
        finally:
            if self._end_try(charged_usd or 0) and failure.billed:
                self._accounts.bill.add_lost(charged_usd, failure.cost_usd)

    def answered(
        self,
        cost_usd: float | None,
        store: Callable[[Connection, float], Stored],
        save_blob: Callable[[], None] = lambda: None,
    ) -> Stored:
        """Store a reply and charge for it, in one transaction. `store` is given that, and the amount charged.

        While the database is out of use the reply is held, and `store` is tried again. A commit that reported an error
        may still have happened, so `store` must not add its reply twice. `save_blob` is for a reply that is kept
        outside the database. It runs first, so a crash between the two leaves the reply stored and on the bill.
        """
        charged_usd = self._call.reserved_usd if cost_usd is None else cost_usd
        stored = self._keep(cost_usd, charged_usd, store, save_blob)
        if self._end_try(charged_usd):
            self._accounts.bill.add_reply(cost_usd, charged_usd)
        return stored

    def abandon(self) -> None:
        """Count a request that is still in flight, or a reply that was never stored, as lost. It is thread-safe."""
        charged_usd = self._call.worst_usd if self._reported_usd is None else self._reported_usd
        if self._end_try(charged_usd or 0):
            self._accounts.bill.add_lost(charged_usd, self._reported_usd, arrived=self._arrived)

    def close(self) -> None:
        self.abandon()
        if self._has_slot:
            self._accounts.gate.leave(self._call)

    def _write_down(self) -> bool:
        """Reserve the request in the database. Returns False if it has to wait for others that are in flight."""
        accounts, call = self._accounts, self._call

        def write(transaction: Connection) -> str:
            if self._check:
                self._check(transaction)
            return accounts.budget.reserve(transaction, call.subject, call.worst_usd)

        if call.worst_usd == 0:
            # A free request has nothing to write, so it does not queue behind other threads' commits.
            if self._check:
                with accounts.database.connect() as connection:
                    self._check(connection)
            return True
        try:
            self._request_id = accounts.database.in_group(write)
        except BudgetInUse:
            return False
        return True

    def _keep(
        self,
        cost_usd: float | None,
        charged_usd: float,
        store: Callable[[Connection, float], Stored],
        save_blob: Callable[[], None],
    ) -> Stored:
        def write(transaction: Connection) -> Stored:
            self._settle(transaction, charged_usd)
            return store(transaction, charged_usd)

        self._arrived, self._reported_usd = True, cost_usd
        deadline = time.monotonic() + KEEP_SECONDS
        while True:
            try:
                save_blob()
                return self._accounts.database.in_group(write)
            except Unavailable as error:
                self._accounts.on_outage(error)
                if time.monotonic() > deadline:
                    raise
                time.sleep(_KEEP_PAUSE_SECONDS)

    def _settle(self, transaction: Connection, charged_usd: float) -> None:
        if self._request_id:
            self._accounts.budget.settle(transaction, self._request_id, charged_usd)

    def _end_try(self, charged_usd: float) -> bool:
        """Release the try's reservation at the gate. Returns False if the try was over already."""
        with self._ending:
            was_in_flight, self._in_flight = self._in_flight, False
        if was_in_flight:
            self._accounts.gate.settle(self._call, charged_usd)
        return was_in_flight
