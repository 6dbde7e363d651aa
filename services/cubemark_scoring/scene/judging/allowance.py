"""What the judge may spend, and what it has spent."""

import math
import threading
from collections.abc import Callable

from cubemark_schema.errors import CubemarkError
from cubemark_schema.models import Reply


class OverAllowance(CubemarkError):
    def __init__(self, needed_usd: float) -> None:
        super().__init__(f"The judge's next call could cost ${needed_usd:.4f}, which is more than is left.")
        self.needed_usd = needed_usd


class Allowance:
    """Reserves each call's worst case first. Any number of threads may share one."""

    def __init__(self, usd: float | None = None) -> None:
        self.costs: list[float | None] = []
        self.charged_usd = 0.0
        self._usd = math.inf if usd is None else usd
        self._reserved: list[float] = []
        self._changed = threading.Condition()

    @property
    def left_usd(self) -> float:
        return self._usd - self.charged_usd - sum(self._reserved)

    def buy(self, worst_usd: float, ask: Callable[[], Reply]) -> Reply:
        with self._changed:
            # Calls in flight mostly cost far less than was reserved, so one that does not fit waits for them.
            self._changed.wait_for(lambda: worst_usd <= self.left_usd or not self._reserved)
            if worst_usd > max(0, self.left_usd):
                raise OverAllowance(worst_usd)
            self._reserved.append(worst_usd)
        reply = None
        try:
            return (reply := ask())
        finally:
            with self._changed:
                self._reserved.remove(worst_usd)
                if reply:
                    self.costs.append(reply.cost_usd)
                    self.charged_usd += worst_usd if reply.cost_usd is None else reply.cost_usd
                self._changed.notify_all()
