"""Rate limits, kept in the database so that they hold across processes and replicas."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, select
from sqlmodel import col

from cubemark_runtime.storage.database import Database
from cubemark_runtime.tables import AllowanceRow
from cubemark_schema.errors import RateLimited

SWEEP_SECONDS = 60
_ROUNDING_SECONDS = 0.001


@dataclass(frozen=True)
class Limit:
    """`count` at once, and then one more each `seconds / count`."""

    name: str
    """What is counted, in the plural. It appears in the error."""
    count: int
    seconds: float

    def refusal(self, seconds: float) -> RateLimited:
        return RateLimited(f"Too many {self.name} in a short time. Try again in {math.ceil(seconds)} s.", seconds)


Charge = tuple[Limit, str]
"""A limit, and the caller whom it is counted against."""


class RateLimiter:
    """A token bucket held as one number (GCRA): the time at which a caller's allowance will be whole again."""

    def __init__(self, database: Database, enabled: bool = True, clock: Callable[[], float] = time.time) -> None:
        self._database = database
        self.enabled = enabled
        self._clock = clock
        self._swept_at = -math.inf
        rows = database.insert_batch(AllowanceRow, ("key", "whole_at"))
        key, whole_at = col(AllowanceRow.key), col(AllowanceRow.whole_at)
        self._lock = rows.on_conflict_do_update(index_elements=["key"], set_={"whole_at": whole_at}).returning(
            key, whole_at
        )
        self._store = rows.on_conflict_do_update(index_elements=["key"], set_={"whole_at": rows.excluded.whole_at})

    def spend(self, limit: Limit, caller: str) -> None:
        """Count one use, or raise `RateLimited`. `caller` is stored: give an id or a hash, never an address."""
        if not self.enabled:
            return
        # A caller who is over the limit only reads, so a flood never holds up a writer.
        with self._database.connect() as connection:
            known = connection.scalar(
                select(col(AllowanceRow.whole_at)).where(col(AllowanceRow.key) == _key(limit, caller))
            )
        if (refusal := _refusal(limit, known or 0, self._clock())) is None:
            with self._database.begin() as transaction:
                [refusal] = self.spend_each(transaction, [[(limit, caller)]])
        if refusal:
            raise refusal

    def spend_each(self, transaction: Connection, uses: Sequence[Sequence[Charge]]) -> list[RateLimited | None]:
        """Count many uses in two statements, and give each one's refusal, if any. A refused use is charged nothing."""
        if not self.enabled:
            return [None] * len(uses)
        now = self._clock()
        # Rows are locked in one order everywhere, so two replicas never wait for each other.
        keys = sorted({_key(*charge) for charges in uses for charge in charges})
        locked = transaction.execute(self._lock, self._database.batch([{"key": key, "whole_at": now} for key in keys]))
        whole_at = {key: max(known, now) for key, known in locked}
        refusals = []
        for charges in uses:
            found = (_refusal(limit, whole_at[_key(limit, caller)], now) for limit, caller in charges)
            refusals.append(max(filter(None, found), key=lambda refusal: refusal.retry_after, default=None))
            for limit, caller in () if refusals[-1] else charges:
                whole_at[_key(limit, caller)] += limit.seconds / limit.count
        transaction.execute(
            self._store, self._database.batch([{"key": key, "whole_at": whole_at[key]} for key in keys])
        )
        if now - self._swept_at > SWEEP_SECONDS:
            self._swept_at = now
            whole = select(col(AllowanceRow.key)).where(col(AllowanceRow.whole_at) < now)
            transaction.execute(
                delete(AllowanceRow).where(col(AllowanceRow.key).in_(whole.with_for_update(skip_locked=True)))
            )
        return refusals


def _key(limit: Limit, caller: str) -> str:
    return f"{limit.name}:{caller}"


def _refusal(limit: Limit, whole_at: float, now: float) -> RateLimited | None:
    seconds = whole_at + limit.seconds / limit.count - (now + limit.seconds + _ROUNDING_SECONDS)
    return limit.refusal(seconds) if seconds > 0 else None
