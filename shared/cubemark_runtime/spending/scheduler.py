"""Doing paid work in order, on many threads, under one budget, and stopping it without losing a reply.

scheduler = Scheduler(runtime, concurrency=8, budget_usd=5)

def work(place: int, pair: Pair) -> None:
    with scheduler.metered(Call(place, endpoint, pricing.worst_case(prompt), pair.id)) as meter:
        reply = client.ask(prompt, on_wait, scheduler.stopping, meter)
        meter.answered(reply.cost_usd, lambda transaction, _charged_usd: store(transaction, pair, reply))

scheduler.run(lambda: scheduler.work_through(pairs, work, threads=8))
print(scheduler.stop_reason, scheduler.bill.spent_usd)
"""

import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import copy_context
from typing import Literal, TypeVar

import structlog
from sqlalchemy import Connection

from cubemark_runtime.jobs.heartbeat import heartbeat
from cubemark_runtime.jobs.queue import LEASE_SECONDS
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.budgets import Budget
from cubemark_runtime.spending.gate import Call, Gate, OverBudget
from cubemark_runtime.spending.meters import KEEP_SECONDS, Accounts, Bill, Meter, SpendingWatcher
from cubemark_schema.errors import CubemarkError, Interrupted, Unavailable
from cubemark_schema.runs import StopReason

log = structlog.get_logger()

HELD_POLL_SECONDS = 0.5
_REPEATED_SIGNAL_SECONDS = 0.2
"""A wrapper such as `uv run` passes on a Ctrl-C that its child has had already. That must not count as a second one."""

_BY_PRIORITY: tuple[StopReason, ...] = (
    "interrupted",
    "model_unusable",
    "error",
    "provider_down",
    "budget",
    "cancelled",
)

Item = TypeVar("Item")
Claim = Literal["claimed", "held", "done"]
"""This process may work on an item, another process is working on it, or it needs no work."""


class TakenOver(Exception):
    """Another process took an item while this one was paused. The scheduler waits for it like any that is held."""


class Scheduler:
    """A job passes the same `budget_id` on every delivery, so that its budget holds across restarts."""

    def __init__(
        self, runtime: Runtime, *, concurrency: int, budget_usd: float | None, budget_id: str | None = None
    ) -> None:
        self.budget = Budget(runtime.database, budget_id, budget_usd)
        self.bill = Bill()
        self.gate = Gate(concurrency, budget_usd, self.budget.open())
        self._runtime = runtime
        self._accounts = Accounts(runtime.database, self.gate, self.budget, self.bill, self._hold_replies)
        self._meters: set[Meter] = set()
        self._stops: dict[StopReason, str] = {}
        self._told: set[str] = set()

    @property
    def stopping(self) -> threading.Event:
        """Set once no new request may be sent."""
        return self.gate.closed

    @property
    def stop_reason(self) -> StopReason | None:
        return next((reason for reason in _BY_PRIORITY if reason in self._stops), None)

    @property
    def stop_detail(self) -> str | None:
        return self._stops[self.stop_reason] if self.stop_reason else None

    def run(
        self,
        work: Callable[[], None],
        watcher: SpendingWatcher | None = None,
        grace_seconds: float = math.inf,
        renew: Callable[[], None] = lambda: None,
    ) -> None:
        """Do `work` in another thread, until it returns or something stops it. An error in it becomes the stop reason.

        After Ctrl-C, calls in flight get `grace_seconds` to finish, or until a second Ctrl-C. When the runtime is
        stopping they get as long as they need. `renew` is called every few seconds, to keep the caller's own leases.
        """
        self.bill.watcher = watcher or SpendingWatcher()
        done = threading.Event()

        def attempt() -> None:
            try:
                work()
            except Exception as error:
                self.stop_for(error)
            finally:
                done.set()

        def beat() -> None:
            renew()
            self.budget.hold_until(time.time() + LEASE_SECONDS)

        with heartbeat(beat, LEASE_SECONDS):
            self._watch(attempt, done, grace_seconds)
        for meter in list(self._meters):
            meter.abandon()
        if self.bill.lost_calls:
            # If the database is out of use, the holds lapse by themselves.
            with suppress(Unavailable):
                self.budget.hold_until(0)

    def work_through(
        self,
        items: Iterable[Item],
        work: Callable[[int, Item], None],
        threads: int,
        claim: Callable[[Item], Claim] = lambda _item: "claimed",
    ) -> None:
        """Call `work` with each item and its place, in a thread of its own, and return when all have ended.

        `items` is read only as there is room, so a generator may choose each from the results so far. An item keeps its
        place in the queue until its first call, so `work` calls `gate.step_out` before anything slow that precedes it.
        """
        room = threading.Semaphore(threads)
        held: list[tuple[int, Item]] = []
        running: list[threading.Thread] = []

        def attempt(place: int, item: Item) -> None:
            try:
                work(place, item)
            except TakenOver:
                held.append((place, item))
            except Exception as error:
                self.stop_for(error)
            finally:
                self.gate.step_out(place)
                room.release()

        def start(turns: Iterable[tuple[int, Item]]) -> None:
            for place, item in turns:
                room.acquire()
                self.gate.line_up(place)
                if self.stopping.is_set():
                    return
                if (state := claim(item)) == "claimed":
                    running[:] = [*filter(threading.Thread.is_alive, running), _start("item", attempt, place, item)]
                    continue
                self.gate.step_out(place)
                room.release()
                if state == "held":
                    held.append((place, item))

        try:
            start(enumerate(items))
            if held:
                self.notice(f"Waiting for {len(held)} that another process has claimed.")
            while (running or held) and not self.stopping.is_set():
                if not held:
                    running.pop().join()
                elif not self.stopping.wait(HELD_POLL_SECONDS):
                    start([held.pop(0) for _ in range(len(held))])
        except Exception as error:
            self.stop_for(error)
        # Even after an error, since their calls in flight are paid for.
        for thread in running:
            thread.join()

    @contextmanager
    def metered(self, call: Call, check: Callable[[Connection], None] | None = None) -> Iterator[Meter]:
        """The meter of one call. `check` runs in the transaction that reserves each try, and raises to prevent it.

        A free call reserves nothing, so `check` may only read.
        """
        with closing(Meter(self._accounts, call, check)) as meter:
            self._meters.add(meter)
            try:
                yield meter
            finally:
                self._meters.discard(meter)

    def notice(self, message: str) -> None:
        self.bill.watcher.notice(message)

    def notice_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self.notice(message)

    def stop(self, reason: StopReason, detail: str) -> None:
        """Send no new request. Calls in flight finish, and their replies are stored."""
        self.fall_short(reason, detail)
        self.gate.close()

    def fall_short(self, reason: StopReason, detail: str) -> None:
        """Record why some of the work is left undone, and go on with the rest."""
        self._stops.setdefault(reason, detail)

    def stop_for(self, error: Exception) -> None:
        match error:
            case Interrupted():
                pass
            case OverBudget():
                self.stop("budget", str(error))
            case CubemarkError(code="model_unusable"):
                self.stop("model_unusable", str(error))
            case CubemarkError(code="provider_down"):
                self.stop("provider_down", str(error))
            case CubemarkError() | OSError():
                self.stop("error", str(error))
            case _:
                log.error("paid work failed", exc_info=error)
                self.stop("error", f"Unexpected {type(error).__name__}. The log has the details.")

    def _watch(self, work: Callable[[], None], done: threading.Event, grace_seconds: float) -> None:
        """Waits in short steps: Ctrl-C may be delivered to another thread, and then it does not end a wait here."""
        pressed_at = math.inf
        _start("dispatch", work)
        while time.monotonic() - pressed_at < grace_seconds:
            try:
                if pressed_at < math.inf:
                    self._interrupt("Interrupted.", "; Ctrl-C drops them")
                elif self._runtime.stopping.is_set():
                    self._interrupt("Its process was asked to stop.", "")
                if done.wait(0.05):
                    return
            except KeyboardInterrupt:
                if time.monotonic() - pressed_at > _REPEATED_SIGNAL_SECONDS:
                    return
                pressed_at = min(pressed_at, time.monotonic())
                self.stop("interrupted", "Interrupted.")

    def _interrupt(self, detail: str, hint: str) -> None:
        self.stop("interrupted", detail)
        self.notice_once(f"Stopping. Calls in flight are paid for, so they may finish{hint}.")

    def _hold_replies(self, error: Unavailable) -> None:
        self.stop("error", str(error))
        self.notice_once(f"{error} Nothing more is bought. Replies are held for {KEEP_SECONDS} s, while you mend it.")


def _start(name: str, work: Callable[..., None], *arguments: object) -> threading.Thread:
    """In a copy of this thread's context, so that the request id goes with the work."""
    thread = threading.Thread(target=copy_context().run, args=[work, *arguments], name=name, daemon=True)
    thread.start()
    return thread
