"""Telling SQS of the jobs that have come due, since the workers that would notice may have scaled to zero."""

import threading
import time
from collections.abc import Callable, Collection

import structlog
from sqlalchemy import event

from cubemark_runtime.jobs.queue import Queue
from cubemark_runtime.storage.database import Database

log = structlog.get_logger()

RELAY_SECONDS = 0.25
IDLE_SECONDS = 60
LONGEST_REST_SECONDS = 6 * 3600
"""In case the only process that knew of a delayed job has been stopped."""


class Relay:
    """Given a `pausing` database, it closes the process's connections while there is no work, so that it can pause.

    Other services' relays may then be resting too, so `kinds` has to cover every job that this process can queue.
    """

    def __init__(
        self,
        queue: Queue,
        kinds: Collection[str],
        pausing: Database | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._queue, self._kinds, self._pausing, self._clock = queue, kinds, pausing, clock
        self._used = threading.Event()
        self._awake_until = clock() + IDLE_SECONDS
        self._own_thread: threading.Thread | None = None
        if pausing:
            queue.has_relay = True
            event.listen(pausing.engine, "checkin", self._note_use)

    def run(self, stopping: threading.Event) -> None:
        pause = RELAY_SECONDS
        while not stopping.wait(pause):
            try:
                if rest := self.step():
                    self._used.wait(rest)
                pause = RELAY_SECONDS
            except Exception:
                log.exception("could not relay jobs")
                pause = min(2 * pause, 10)

    def step(self) -> float:
        """Relay what is due. Returns how long to rest for, unless this process uses the database sooner."""
        self._own_thread = threading.current_thread()
        if self._used.is_set():
            self._used.clear()
            self._awake_until = self._clock() + IDLE_SECONDS
        self._queue.relay(self._kinds)
        if not self._pausing or self._clock() < self._awake_until:
            return 0
        if (rest := min(self._queue.seconds_until_due(self._kinds), LONGEST_REST_SECONDS)) < IDLE_SECONDS:
            return 0
        self._pausing.close()
        return rest

    def _note_use(self, *_: object) -> None:
        if threading.current_thread() is not self._own_thread:
            self._used.set()
