"""The gate that every model call passes: in turn, within its provider's concurrency, and within the budget."""

import threading
from collections import Counter
from dataclasses import dataclass


class GateClosed(Exception):
    """The batch is stopping, so no new call is made."""


class OverBudget(Exception):
    """The next call might cost more than is left, and no call in flight will free any more."""

    def __init__(self, needed_usd: float, left_usd: float) -> None:
        self.needed_usd = needed_usd
        self.left_usd = left_usd


@dataclass(frozen=True)
class Call:
    place: int
    """Its sample's place in the batch. Lower goes first, so repairs come before new samples."""
    endpoint: str
    worst_usd: float


class Gate:
    """Strictly in order of place: a quick model never runs ahead of a slow one, so stopping early leaves pairs."""

    def __init__(self, concurrency: int, budget_usd: float | None = None, spent_usd: float = 0) -> None:
        self.closed = threading.Event()
        self._concurrency = concurrency
        self._budget_usd = budget_usd
        self._spent_usd = spent_usd
        self._waiting: set[int] = set()
        self._in_flight: list[Call] = []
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
            self._waiting.discard(place)
            self._changed.notify_all()

    def enter(self, call: Call) -> None:
        """Wait for the call's turn, and reserve its worst case. Follow with `leave`."""
        with self._changed:
            self._waiting.add(call.place)
            self._changed.wait_for(lambda: self.closed.is_set() or self._can_decide(call))
            self.step_out(call.place)
            if self.closed.is_set():
                raise GateClosed
            if call.worst_usd > self._left_usd():
                self.close()
                raise OverBudget(call.worst_usd, self._left_usd())
            self._in_flight.append(call)
            self._by_endpoint[call.endpoint] += 1

    def leave(self, call: Call, charged_usd: float) -> None:
        with self._changed:
            self._in_flight.remove(call)
            self._by_endpoint[call.endpoint] -= 1
            self._spent_usd += charged_usd
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self.closed.set()
            self._changed.notify_all()

    def _can_decide(self, call: Call) -> bool:
        if call.place != min(self._waiting) or self._by_endpoint[call.endpoint] >= self._concurrency:
            return False
        # Calls in flight mostly cost far less than was reserved, so one that does not fit waits for them.
        return call.worst_usd <= self._left_usd() or not self._in_flight

    def _left_usd(self) -> float:
        if self._budget_usd is None:
            return float("inf")
        return max(0, self._budget_usd - self._spent_usd - sum(call.worst_usd for call in self._in_flight))
