"""What one key may use: submissions and bytes in a day, and the judge's money in all."""

import threading

from sqlalchemy import ColumnElement, func, select, update
from sqlmodel import Session, col

from cubemark_runtime.storage.database import Database
from cubemark_schema.errors import RateLimited
from cubemark_schema.keys import Key
from cubemark_schema.text.reading import MEGABYTE
from cubemark_scoring.submissions.tables import JudgeSpendingRow, SubmissionRow
from cubemark_scoring.tracks.scene.judging.allowance import Allowance, OverAllowance

DAILY_BYTES = 5000 * MEGABYTE
DAILY_PRIVATE_SUBMISSIONS = 10
"""For each team and private suite. Even a total tells a little about the references."""
UNPRICED_CALL_USD = 0.01
"""What a call counts as when the judge's price is unknown, so that the quota still binds."""

_DAY_SECONDS = 24 * 3600


class QuotaReached(RateLimited):
    code = "quota_reached"


def check_quota(session: Session, key: Key, new: SubmissionRow, private: bool) -> None:
    def used(*filters: ColumnElement[bool]) -> tuple[int, int, float]:
        created_at = col(SubmissionRow.created_at)
        query = select(func.count(), func.sum(SubmissionRow.input_bytes), func.min(created_at))
        recent = query.where(created_at > new.created_at - _DAY_SECONDS, *filters)
        count, size, oldest = session.connection().execute(recent).one()
        return count, int(size or 0), (oldest or new.created_at) + _DAY_SECONDS - new.created_at

    count, size, wait = used(col(SubmissionRow.key_id) == key.id)
    if count >= key.daily_submissions:
        raise QuotaReached(
            f"This key's quota is {key.daily_submissions:,} submissions in 24 hours. "
            "Wait, or ask the operator to raise it. Dry runs do not count.",
            wait,
        )
    if size + new.input_bytes > DAILY_BYTES:
        raise QuotaReached(f"A key may send {DAILY_BYTES // MEGABYTE:,} MB in 24 hours. Gzip the file, or wait.", wait)
    if private:
        count, _, wait = used(col(SubmissionRow.team) == new.team, col(SubmissionRow.suite) == new.suite)
        if count >= DAILY_PRIVATE_SUBMISSIONS:
            raise QuotaReached(
                f"A private suite takes {DAILY_PRIVATE_SUBMISSIONS} submissions from a team in 24 hours. "
                "Wait; dry runs do not count.",
                wait,
            )


class JudgeAccount:
    """Money is set aside before it is spent, so neither submissions at once nor a crash can overdraw it."""

    def __init__(self, database: Database, key: Key) -> None:
        self.quota_usd = key.judge_usd
        self._database, self._key_id = database, key.id

    def allowance(self) -> Allowance:
        return _Drawing(self)

    def reserve(self, usd: float) -> bool:
        """False if that much is not left."""
        return self._add(usd, col(JudgeSpendingRow.usd) + usd <= self.quota_usd)

    def settle(self, reserved_usd: float, spent_usd: float) -> None:
        self._add(spent_usd - reserved_usd)

    def _add(self, usd: float, *conditions: ColumnElement[bool]) -> bool:
        opening = self._database.insert(JudgeSpendingRow).values(key_id=self._key_id, usd=0).on_conflict_do_nothing()
        change = update(JudgeSpendingRow).where(col(JudgeSpendingRow.key_id) == self._key_id, *conditions)
        with self._database.begin(alone=False) as transaction:
            transaction.execute(opening)
            return transaction.execute(change.values(usd=col(JudgeSpendingRow.usd) + usd)).rowcount > 0


class _Drawing(Allowance):
    """Draws each call's worst case from an account, and pays back what the call did not cost."""

    def __init__(self, account: JudgeAccount) -> None:
        super().__init__()
        self._account, self._in_flight, self._turn = account, 0, threading.Condition()

    def reserve(self, worst_usd: float) -> None:
        held_usd = worst_usd or UNPRICED_CALL_USD
        with self._turn:
            while not self._account.reserve(held_usd):
                if not self._in_flight:
                    raise OverAllowance(held_usd)
                self._turn.wait()
            self._in_flight += 1

    def settle(self, worst_usd: float, cost_usd: float | None, *, billed: bool) -> None:
        held_usd = worst_usd or UNPRICED_CALL_USD
        with self._turn:
            self._in_flight -= 1
            self._turn.notify_all()
            self._account.settle(held_usd, 0 if not billed else held_usd if cost_usd is None else cost_usd)
