"""A budget that outlives its process: every request is written down, at its worst case, before it is sent.

When the reply is stored, its cost takes the reservation's place in the same transaction. A reservation that is never
settled stays on the bill, as possibly billed.
"""

import math
import secrets
import time
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Select, bindparam, delete, func, insert, select, update
from sqlmodel import col

from cubemark_runtime.jobs.queue import LEASE_SECONDS
from cubemark_runtime.spending.gate import ROUNDING_USD, OverBudget
from cubemark_runtime.storage.database import Database
from cubemark_runtime.tables import BudgetRow, UnansweredRow
from cubemark_schema.models import Charge, FailedTry
from cubemark_schema.runs import Unanswered

_PROCESS_ENDED = "Cubemark ended before a reply was stored."

# Built once: they run for every call, and building a statement takes longer than running it.
_THE_BUDGET = col(BudgetRow.id) == bindparam("budget")
_CHARGE = update(BudgetRow).where(_THE_BUDGET).values(charged_usd=BudgetRow.charged_usd + bindparam("usd"))
_CHARGE_AND_TOTAL = _CHARGE.returning(col(BudgetRow.charged_usd))
_ADD = insert(UnansweredRow)
_REMOVE = delete(UnansweredRow).where(col(UnansweredRow.id) == bindparam("request"))
_TAKE = _REMOVE.returning(col(UnansweredRow.charged_usd))


class BudgetInUse(Exception):
    """A request does not fit yet. Requests in flight mostly cost far less than was reserved, so it may fit later."""


class Budget:
    """One process's handle on a budget. Any number of processes, at once or in turn, may share its `id`."""

    def __init__(self, database: Database, budget_id: str | None, limit_usd: float | None) -> None:
        self.id = budget_id or secrets.token_hex(8)
        self.limit_usd = limit_usd
        self._database = database
        self._holder = secrets.token_hex(8)

    def open(self) -> float:
        """Returns what has been charged to it so far, leaving out the requests that are in flight."""
        with self._database.begin() as transaction:
            return self._total_usd(transaction) - self._in_flight_usd(transaction)

    def left_usd(self) -> float:
        if self.limit_usd is None:
            return math.inf
        with self._database.begin() as transaction:
            return max(0, self.limit_usd - self._total_usd(transaction))

    def charge_within_limit(self, transaction: Connection, usd: float) -> None:
        total_usd = charge(transaction, self.id, usd)
        if usd and self.limit_usd is not None and total_usd > self.limit_usd + ROUNDING_USD:
            raise OverBudget(usd, max(0, self.limit_usd - total_usd + usd))

    def reserve(self, transaction: Connection, subject: str, worst_usd: float | None) -> str:
        """Write down a request that is about to be sent, and return its id. Raises `OverBudget` or `BudgetInUse`."""
        try:
            self.charge_within_limit(transaction, worst_usd or 0)
        except OverBudget:
            if self._in_flight_usd(transaction):
                raise BudgetInUse from None
            raise
        hold = {"budget_id": self.id, "holder": self._holder, "held_until": time.time() + LEASE_SECONDS}
        return _add(transaction, subject=subject, billed=True, charged_usd=worst_usd, detail=_PROCESS_ENDED, **hold)

    def settle(self, transaction: Connection, request_id: str, charged_usd: float) -> None:
        """Put a request's cost in the place of its reservation. Doing so twice changes nothing."""
        if reserved := transaction.execute(_TAKE, {"request": request_id}).first():
            charge(transaction, self.id, charged_usd - (reserved.charged_usd or 0))

    def hold_until(self, moment: float) -> None:
        """Until then, this process's reservations are in flight. Afterwards they count as possibly billed."""
        own = update(UnansweredRow).where(col(UnansweredRow.holder) == self._holder)
        with self._database.begin() as transaction:
            transaction.execute(own.values(held_until=moment))

    def _total_usd(self, transaction: Connection) -> float:
        transaction.execute(self._database.insert(BudgetRow).values(id=self.id, charged_usd=0).on_conflict_do_nothing())
        return charge(transaction, self.id, 0)

    def _in_flight_usd(self, transaction: Connection) -> float:
        held = (col(UnansweredRow.budget_id) == self.id, col(UnansweredRow.held_until) > time.time())
        return transaction.scalar(select(func.sum(UnansweredRow.charged_usd)).where(*held)) or 0


def charge(transaction: Connection, budget_id: str, usd: float) -> float:
    """Add to a budget's total, or take from it, and return the new total."""
    return float(transaction.execute(_CHARGE_AND_TOTAL, {"budget": budget_id, "usd": usd}).scalar_one())


def cost_of_failure(failure: FailedTry, worst_usd: float | None) -> float | None:
    """A try that may have been billed costs its worst case, since the provider's last count may never have come."""
    if not failure.billed:
        return 0
    return None if worst_usd is None else max(worst_usd, failure.cost_usd or 0)


def record_failure(transaction: Connection, subject: str, failure: FailedTry, charged_usd: float | None) -> None:
    """Keep the record of a request whose reply never came, or is of no use. It charges no budget."""
    costs = {"charged_usd": charged_usd, "reported_usd": failure.cost_usd}
    _add(transaction, subject=subject, detail=failure.detail, billed=failure.billed, **costs)


def is_in_flight(connection: Connection, subject: str) -> bool:
    """Whether a live process is waiting for the reply to a paid request for this subject."""
    held = col(UnansweredRow.subject) == subject, col(UnansweredRow.held_until) > time.time()
    return connection.scalar(select(col(UnansweredRow.id)).where(*held).limit(1)) is not None


def unanswered(connection: Connection, subjects: Collection[str] | Select[Any]) -> dict[str, list[Unanswered]]:
    """Each subject's failed requests, oldest first. Requests that are still in flight are left out."""
    over = select(UnansweredRow).where(col(UnansweredRow.held_until) < time.time())
    found = defaultdict(list)
    for row in connection.execute(
        over.where(col(UnansweredRow.subject).in_(subjects)).order_by(col(UnansweredRow.recorded_at))
    ):
        found[row.subject].append(
            Unanswered(
                at=datetime.fromtimestamp(row.recorded_at, UTC),
                detail=row.detail,
                billed=row.billed,
                cost_usd=row.charged_usd,
                possibly_billed_usd=max(0, (row.charged_usd or 0) - (row.reported_usd or 0)),
            )
        )
    return found


def lost_charges(connection: Connection, subject: str) -> list[Charge]:
    """A subject's requests that may be billed and have no stored reply, including those that are in flight."""
    billed = select(UnansweredRow).where(col(UnansweredRow.subject) == subject, col(UnansweredRow.billed))
    rows = connection.execute(billed)
    return [Charge(answered=False, cost_usd=row.reported_usd, charged_usd=row.charged_usd) for row in rows]


def _add(transaction: Connection, **values: object) -> str:
    request_id = secrets.token_hex(12)
    transaction.execute(_ADD, {"id": request_id, "recorded_at": time.time(), "held_until": 0, **values})
    return request_id
