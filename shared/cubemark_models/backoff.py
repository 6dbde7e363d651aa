"""How long to wait after a fault, and when to give up."""

import random

from cubemark_models.faults import Fault

FIRST_WAIT = 0.5
LONGEST_WAIT = 30.0
MOST_BROKEN_REPLIES = 5
"""A reply that breaks off may have been billed, so these are limited in number as well as in time."""


class Backoff:
    """The waits of one call. Only waiting uses up patience: a call that fails after an hour is still tried again."""

    def __init__(self) -> None:
        self.faults = 0
        self._broken_replies = 0
        self._waited = 0.0
        self._step = FIRST_WAIT

    def wait_after(self, fault: Fault, patience: float) -> float | None:
        """Seconds until the next try, or None to give up."""
        self.faults += 1
        self._broken_replies += fault.kind == "broken_reply"
        left = patience - self._waited
        if left <= 1e-9 or fault.retry_after > left or self._broken_replies >= MOST_BROKEN_REPLIES:
            return None
        # Jitter keeps calls that failed together from coming back together.
        step = min(self._step, patience / 8)
        wait = min(fault.retry_after + random.uniform(step / 2, step), left)
        self._step = min(self._step * 2, LONGEST_WAIT)
        self._waited += wait
        return wait
