"""How long to wait after a fault, and when to give up."""

import random
import time
from collections.abc import Callable

from cubemark_models.faults import CallFault

FIRST_WAIT = 0.5
LONGEST_WAIT = 30.0
FIRST_CONTACT_SECONDS = {"unreachable": 2.0, "dropped": 10.0}
"""How long to keep trying an address that has never answered, which is more likely mistyped than down."""

MOST_BROKEN_REPLIES = 5
"""Tries that may have been billed are limited in number as well as in time."""


class Backoff:
    """The waits of one call. Only waiting uses up patience: a call that fails after an hour is still tried again."""

    def __init__(self, patience: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.faults = 0
        self._patience = patience
        self._clock = clock
        self._started = clock()
        self._broken_replies = 0
        self._waited = 0.0
        self._step = FIRST_WAIT

    def wait_after(self, fault: CallFault, *, ever_answered: bool) -> float | None:
        """Seconds until the next try, or None to give up."""
        self.faults += 1
        self._broken_replies += fault.billed or fault.kind == "broken_reply"
        patience, spent = self._patience, self._waited
        if not ever_answered and fault.kind in FIRST_CONTACT_SECONDS:
            patience = min(patience, FIRST_CONTACT_SECONDS[fault.kind])
            if fault.kind == "unreachable":
                # An attempt to connect can itself take seconds.
                spent = max(spent, self._clock() - self._started)
        left = patience - spent
        if left <= 1e-9 or fault.retry_after > left or self._broken_replies >= MOST_BROKEN_REPLIES:
            return None
        # Jitter keeps calls that failed together from coming back together.
        step = min(self._step, patience / 8)
        wait = min(fault.retry_after + random.uniform(step / 2, step), left)
        self._step = min(self._step * 2, LONGEST_WAIT)
        self._waited += wait
        return wait
