"""The gate that every paid call passes: in turn, within its provider's concurrency, and within the budget."""

import threading
from collections import Counter
from dataclasses import dataclass

from cubemark_schema import formats
from cubemark_schema.errors import Interrupted

ROUNDING_USD = 1e-9
"""Three calls of $0.10 fit in $0.30, although their floating-point sum is a little more."""


class OverBudget(Exception):
    """The next request might cost more than is left, and no call in flight will free any more."""

    def __init__(self, needed_usd: float, left_usd: float, advice: str = "") -> None:
        needed, left = formats.usd(needed_usd), formats.usd(round(left_usd, 9))
        super().__init__(f"The next call could cost {needed}, and {left} of the budget is left. {advice}".strip())


@dataclass(frozen=True)
class Call:
    place: int
    """Its item's place in the order of work. Lower goes first, so repairs come before new samples."""
    endpoint: str
    worst_usd: float | None
    """The most that one try can cost. None if the price is unknown, which only work with no budget allows."""
    subject: str = ""
    """What the call is for, such as a sample's id. Its failed tries are stored under this."""
    advice: str = ""
    """What to change if it does not fit in the budget."""

    @property
    def reserved_usd(self) -> float:
        return self.worst_usd or 0


class Gate:
    """Admits calls strictly in order of place, so that a run that stops early has the same tasks for every model.

    A call holds one of its endpoint's slots from `enter` to `leave`, through every back-off. It holds money for one try
    at a time, from `enter` or `reserve_again` to `settle`.
    """

    def __init__(self, concurrency: int, budget_usd: float | None = None, spent_usd: float = 0) -> None:
        self.closed = threading.Event()
        self._concurrency = concurrency
        self._budget_usd = budget_usd
        self._spent_usd = spent_usd
        self._waiting: set[int] = set()
        self._retrying = 0
        self._reserved: list[float] = []
        self._by_endpoint: Counter[str] = Counter()
        self._changed = threading.Condition()

    def line_up(self, place: int) -> None:
        """Wait until nobody is waiting, then hold a place for a call that is about to come."""
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting or self.closed.is_set())
            self._waiting.add(place)

    def step_out(self, place: int) -> None:
        """Give up a place, if it is still held."""
        with self._changed:
            if place in self._waiting:
                self._waiting.remove(place)
                self._changed.notify_all()

    def enter(self, call: Call) -> None:
        """Wait for the call's turn, take a slot, and reserve the worst case of its first try."""
        with self._changed:
            self._waiting.add(call.place)
            self._changed.wait_for(lambda: self.closed.is_set() or (self._is_next(call) and self._can_decide(call)))
            self.step_out(call.place)
            self._reserve(call)
            self._by_endpoint[call.endpoint] += 1

    def reserve_again(self, call: Call) -> None:
        """Reserve the worst case of another try, ahead of every call that has not entered."""
        with self._changed:
            self._retrying += 1
            self._changed.wait_for(lambda: self.closed.is_set() or self._can_decide(call))
            self._retrying -= 1
            self._changed.notify_all()
            self._reserve(call)

    def settle(self, call: Call, charged_usd: float) -> None:
        """Put what a try cost in the place of its reservation."""
        with self._changed:
            self._reserved.remove(call.reserved_usd)
            self._spent_usd += charged_usd
            self._changed.notify_all()

    def leave(self, call: Call) -> None:
        with self._changed:
            self._by_endpoint[call.endpoint] -= 1
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self.closed.set()
            self._changed.notify_all()

    def _reserve(self, call: Call) -> None:
        if self.closed.is_set():
            raise Interrupted
        if not self._fits(call):
            self.close()
            raise OverBudget(call.reserved_usd, self._left_usd(), call.advice)
        self._reserved.append(call.reserved_usd)

    def _is_next(self, call: Call) -> bool:
        has_slot = self._by_endpoint[call.endpoint] < self._concurrency
        return has_slot and not self._retrying and call.place == min(self._waiting)

    def _can_decide(self, call: Call) -> bool:
        # Calls in flight mostly cost far less than was reserved, so one that does not fit waits for them.
        return self._fits(call) or not self._reserved

    def _fits(self, call: Call) -> bool:
        return call.reserved_usd <= self._left_usd() + ROUNDING_USD

    def _left_usd(self) -> float:
        if self._budget_usd is None:
            return float("inf")
        return max(0, self._budget_usd - self._spent_usd - sum(self._reserved))
