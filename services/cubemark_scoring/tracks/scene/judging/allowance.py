"""What the judge may spend, and what it has spent."""

import math
import threading
from collections.abc import Callable

from cubemark_models.client import CostMeter
from cubemark_models.errors import ProviderDown
from cubemark_schema.errors import CubemarkError
from cubemark_schema.models import FailedTry, Reply


class OverAllowance(CubemarkError):
    def __init__(self, needed_usd: float) -> None:
        super().__init__(f"The judge's next call could cost ${needed_usd:.4f}, which is more than is left.")
        self.needed_usd = needed_usd


class Allowance:
    """Reserves the worst case of each request before it is sent. Any number of threads may share one."""

    def __init__(self, usd: float | None = None) -> None:
        self.costs: list[float | None] = []
        self.charged_usd = 0.0
        self._usd = math.inf if usd is None else usd
        self._reserved: list[float] = []
        self._changed = threading.Condition()

    @property
    def left_usd(self) -> float:
        return self._usd - self.charged_usd - sum(self._reserved)

    def buy(self, worst_usd: float, ask: Callable[[CostMeter], Reply]) -> Reply:
        purchase = _Purchase(self, worst_usd)
        try:
            reply = ask(purchase)
            purchase.settle(reply.cost_usd, billed=True)
            return reply
        finally:
            purchase.settle(0, billed=False)

    def reserve(self, worst_usd: float) -> None:
        with self._changed:
            # Calls in flight mostly cost far less than was reserved, so one that does not fit waits for them.
            self._changed.wait_for(lambda: worst_usd <= self.left_usd or not self._reserved)
            if worst_usd > max(0, self.left_usd):
                raise OverAllowance(worst_usd)
            self._reserved.append(worst_usd)

    def settle(self, worst_usd: float, cost_usd: float | None, *, billed: bool) -> None:
        """End a reservation. A billed request whose cost is unknown is charged its worst case."""
        with self._changed:
            self._reserved.remove(worst_usd)
            if billed:
                self.costs.append(cost_usd)
                self.charged_usd += worst_usd if cost_usd is None else cost_usd
            self._changed.notify_all()


class _Purchase:
    """The meter of one call, which reserves and charges each of its requests."""

    def __init__(self, allowance: Allowance, worst_usd: float) -> None:
        self._allowance = allowance
        self._worst_usd = worst_usd
        self._is_reserved = False
        self._lost: FailedTry | None = None

    def reserve(self) -> None:
        try:
            self._allowance.reserve(self._worst_usd)
        except OverAllowance:
            if not self._lost:
                raise
            # Asking for a further allowance would let a judge that always breaks off use up the whole budget.
            raise ProviderDown(f"The judge's reply was lost, and may be billed ({self._lost.detail}).") from None
        self._is_reserved = True

    def failed(self, failure: FailedTry) -> None:
        self._lost = failure if failure.billed else self._lost
        # The judge's worst case is 0 when its price is unknown.
        self.settle(max(self._worst_usd, failure.cost_usd or 0) or failure.cost_usd, billed=failure.billed)

    def settle(self, cost_usd: float | None, *, billed: bool) -> None:
        if self._is_reserved:
            self._is_reserved = False
            self._allowance.settle(self._worst_usd, cost_usd, billed=billed)
