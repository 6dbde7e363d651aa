"""What one key may use: submissions and bytes in a day, and the judge's money in all."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select
from sqlmodel import Session, col

from cubemark_runtime.storage.database import Database
from cubemark_schema.errors import RateLimited
from cubemark_schema.keys import Key
from cubemark_schema.text.reading import MEGABYTE
from cubemark_scoring.submissions.tables import JudgeSpendingRow, SubmissionRow

DAILY_BYTES = 5000 * MEGABYTE
DAILY_PRIVATE_SUBMISSIONS = 10
"""The limit for each team and private suite, since even a total tells a little about the reference answers."""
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


@dataclass(frozen=True)
class JudgeAccount:
    """The one budget that all of a key's submissions share, so that together they cannot overdraw its quota."""

    quota_usd: float
    budget_id: str
    budget_usd: float


def judge_account(database: Database, key: Key) -> JudgeAccount:
    with database.read() as session:
        earlier = session.get(JudgeSpendingRow, key.id)
        return JudgeAccount(key.judge_usd, f"key/{key.id}", max(0, key.judge_usd - (earlier.usd if earlier else 0)))
