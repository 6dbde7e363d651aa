"""The all-in-one server: every service and its workers in one gunicorn."""

import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import Any

from cubemark.gc_tuning import gc_paused
from cubemark.platform import LEADERBOARD_SERVICES, Platform
from cubemark.terminal import note
from cubemark_runtime.hosting.gunicorn_server import Gunicorn
from cubemark_runtime.jobs.worker import Worker
from cubemark_runtime.topology import ROUTES

REQUEST_STOP_SECONDS = 5
CALL_STOP_SECONDS = 900
"""How long a stop waits for model calls in flight, which are paid for."""
_ECHO_SECONDS = 0.5
RUN_THREADS = 4
"""Requests for runs that are carried out at once. Later ones wait."""
SUBMISSION_THREADS = 4
EXPORT_THREADS = 2
"""So that one long turntable does not hold up every thumbnail."""


class Server(Gunicorn):
    """One process with threads: SQLite has one writer, and the services share their caches."""

    def __init__(self, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        self._on_ready = on_ready
        self._workers: list[Worker] = []
        self._spenders: list[Worker] = []
        self._stopping = threading.Event()
        self._signalled_at: float | None = None
        super().__init__(listener, CALL_STOP_SECONDS + 2 * REQUEST_STOP_SECONDS)

    @gc_paused()
    def load(self) -> Platform:
        platform = Platform()
        for service in {*ROUTES.values(), "web"}:
            platform.app(service)
        # Apart, so that a run which takes hours never keeps a sample from its leaderboard.
        self._workers = [
            platform.worker(*LEADERBOARD_SERVICES),
            platform.worker("export", threads=EXPORT_THREADS),
            platform.worker("simulation"),
        ]
        self._spenders = [
            platform.worker("generation", threads=RUN_THREADS),
            platform.worker("scoring", "scoring.submissions", threads=SUBMISSION_THREADS),
        ]
        self._stopping = platform.runtime.stopping
        return platform

    def started(self) -> None:
        # This is the forked process's copy of the setting. Its parent still allows the time for calls in flight.
        self.cfg.set("graceful_timeout", REQUEST_STOP_SECONDS)
        finish_requests, quit_now = signal.getsignal(signal.SIGTERM), signal.getsignal(signal.SIGINT)
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, partial(self._on_signal, finish_requests))
        for number in (signal.SIGINT, signal.SIGQUIT):
            signal.signal(number, partial(self._on_signal, quit_now))
        for worker in (*self._workers, *self._spenders):
            worker.start()
        self._on_ready()

    def stopped(self) -> None:
        self._stop_buying()
        deadline = time.monotonic() + CALL_STOP_SECONDS
        if any(worker.busy for worker in self._spenders):
            with suppress(OSError):
                note("Stopping. Calls in flight are paid for, so they may finish; Ctrl-C drops them.")
        for worker in self._spenders:
            worker.stop(deadline - time.monotonic())
        for worker in self._workers:
            worker.stop()

    def _on_signal(self, gunicorns_handler: Any, number: int, frame: FrameType | None) -> None:
        """One Ctrl-C arrives from the terminal, and again from the parent process. Only a second one drops calls."""
        if self._signalled_at is None:
            self._signalled_at = time.monotonic()
            self._stop_buying()
        elif number != signal.SIGINT or time.monotonic() - self._signalled_at < _ECHO_SECONDS:
            return
        gunicorns_handler(number, frame)

    def _stop_buying(self) -> None:
        for worker in self._spenders:
            worker.take_no_more()
        self._stopping.set()
