"""Rate limits, kept in the database so that they hold across processes and replicas."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import case, delete, select
from sqlmodel import col

from cubemark_runtime.database import Database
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


class RateLimiter:
    """A token bucket held as one number (GCRA): the time at which a caller's allowance will be whole again."""

    def __init__(self, database: Database, enabled: bool = True, clock: Callable[[], float] = time.time) -> None:
        self._database = database
        self._enabled = enabled
        self._clock = clock
        self._swept_at = -math.inf

    def spend(self, limit: Limit, caller: str) -> None:
        """Count one use, or raise `RateLimited`. `caller` is stored: give an id or a hash, never an address."""
        if not self._enabled:
            return
        now, cost, key = self._clock(), limit.seconds / limit.count, f"{limit.name}:{caller}"
        whole_at = col(AllowanceRow.whole_at)
        latest = now + limit.seconds - cost + _ROUNDING_SECONDS
        # A caller who is over the limit only reads, so a flood never holds up a writer.
        with self._database.connect() as connection:
            known = connection.scalar(select(whole_at).where(col(AllowanceRow.key) == key))
        if known is not None and known > latest:
            raise _refusal(limit, known - latest)
        charge = self._database.insert(AllowanceRow).values(key=key, whole_at=now + cost)
        charge = charge.on_conflict_do_update(
            ["key"], set_={"whole_at": case((whole_at > now, whole_at), else_=now) + cost}, where=whole_at <= latest
        )
        with self._database.begin() as transaction:
            if now - self._swept_at > SWEEP_SECONDS:
                self._swept_at = now
                transaction.execute(delete(AllowanceRow).where(whole_at < now))
            if transaction.scalar(charge.returning(whole_at)) is None:
                raise _refusal(limit, cost)


def _refusal(limit: Limit, seconds: float) -> RateLimited:
    return RateLimited(f"Too many {limit.name} in a short time. Try again in {math.ceil(seconds)} s.", seconds)
