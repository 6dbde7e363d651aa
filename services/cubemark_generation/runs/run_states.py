"""Whether runs are being worked on, why they stopped, and cancelling them."""

import threading
import time
from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import Connection, bindparam, select, update
from sqlmodel import Session, col

from cubemark_generation.tables import RunRow
from cubemark_runtime.storage.database import Database
from cubemark_schema.errors import NotFound
from cubemark_schema.runs import StopReason

CANCELLED = "The run was cancelled."
MOST_WARNINGS = 5
"""A run keeps only this many, since a warning that quotes a count may differ for every prompt."""

_CANCELLED_SINCE = select(col(RunRow.id)).where(col(RunRow.cancelled_at) >= bindparam("moment"))


def find_run(session: Session, run_id: str) -> RunRow:
    if row := session.get(RunRow, run_id):
        return row
    raise NotFound(f"There is no run {run_id[:40]!r}. `cubemark runs` lists them.")


def cancelled_since(connection: Connection, moment: float) -> set[str]:
    return set(connection.scalars(_CANCELLED_SINCE, {"moment": moment}))


def cancel(database: Database, run_id: str) -> None:
    """Withdraw a run from every command and request that has asked for it so far. A later one continues it.

    No request is sent for it once this returns. Calls in flight finish, and their replies are kept.
    """
    with database.write() as session:
        row = find_run(session, run_id)
        row.cancelled_at, row.drawing_afresh = time.time(), False
        row.stop_reason, row.stop_detail = "cancelled", CANCELLED


class RunStates:
    """The runs that one process is working on, which were asked for at `asked_at`."""

    def __init__(self, database: Database, run_ids: Collection[str], asked_at: float) -> None:
        self.cancelled: set[str] = set()
        self._database = database
        self._run_ids = set(run_ids)
        self._asked_at = asked_at
        self._warned: dict[str, set[str]] = defaultdict(set)
        self._warning = threading.Lock()

    @property
    def all_cancelled(self) -> bool:
        return self._run_ids <= self.cancelled

    def look_for_cancellations(self, connection: Connection) -> None:
        self.cancelled.update(cancelled_since(connection, self._asked_at))

    def active_until(self, moment: float) -> None:
        self._change(active_until=moment)

    def release(self, reason: StopReason | None, detail: str | None) -> None:
        # A fresh draw is over only when its whole command is, or repeating that would draw its finished runs again.
        over = {"drawing_afresh": False} if reason in (None, "cancelled") else {}
        self._change(active_until=0, stop_reason=reason, stop_detail=detail, **over)

    def add_warnings(self, run_id: str, warnings: Iterable[str]) -> list[str]:
        """Store warnings with a run, and return those that this process has not shown yet."""
        with self._warning:
            warned = self._warned[run_id]
            new = [warning for warning in warnings if warning not in warned][: MOST_WARNINGS - len(warned)]
            warned.update(new)
        if new:
            with self._database.write() as session:
                row = session.get_one(RunRow, run_id)
                row.warnings = list(dict.fromkeys([*row.warnings, *new]))[-MOST_WARNINGS:]
        return new

    def _change(self, **values: object) -> None:
        with self._database.begin() as transaction:
            self.look_for_cancellations(transaction)
            wanted = col(RunRow.id).in_(self._run_ids - self.cancelled)
            transaction.execute(update(RunRow).where(wanted).values(**values))
