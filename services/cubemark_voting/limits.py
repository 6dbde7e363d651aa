"""How often a voter and an address may ask, and keeping that cheap to enforce."""

import threading
from collections.abc import Callable

from cubemark_runtime.auth.rate_limits import Limit, RateLimiter
from cubemark_schema.errors import RateLimited

VOTER_VOTES = Limit("votes", count=120, seconds=120)
ADDRESS_VOTES = Limit("votes from this address", count=600, seconds=120)
"""Room for a lecture hall behind one router."""
ADDRESS_MATCHUPS = Limit("matchups for this address", count=1600, seconds=160)
ADDRESS_EXPORTS = Limit("exports", count=20, seconds=3600)

BLOCK = 32
MAX_CALLERS = 100_000


class BlockLimit:
    """A limit on something that otherwise needs no write.

    The shared allowance is charged once for each block of uses, so each process may let a caller have one block more.
    """

    def __init__(self, limiter: RateLimiter, limit: Limit, clock: Callable[[], float]) -> None:
        self._limiter = limiter
        self._blocks = Limit(limit.name, limit.count // BLOCK, limit.seconds)
        self._clock = clock
        self._uncharged: dict[str, int] = {}
        self._refused_until: dict[str, float] = {}
        self._counting = threading.Lock()

    def spend(self, caller: str) -> None:
        if not self._limiter.enabled:
            return
        if (wait := self._refused_until.get(caller, 0) - self._clock()) > 0:
            raise self._blocks.refusal(wait)
        if self._completes_a_block(caller):
            try:
                self._limiter.spend(self._blocks, caller)
            except RateLimited as refusal:
                self._refused_until[caller] = self._clock() + refusal.retry_after
                self._uncharged[caller] = BLOCK - 1
                raise

    def _completes_a_block(self, caller: str) -> bool:
        with self._counting:
            if len(self._uncharged) >= MAX_CALLERS:
                self._uncharged.clear()
                self._refused_until.clear()
            uses = self._uncharged[caller] = (self._uncharged.get(caller, 0) + 1) % BLOCK
        return not uses
