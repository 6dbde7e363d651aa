"""The all-in-one server: every service and its workers in one gunicorn."""

import socket
from collections.abc import Callable

from cubemark.platform import LEADERBOARD_SERVICES, ROUTES, Platform
from cubemark_runtime.hosting.gunicorn_server import Gunicorn
from cubemark_runtime.jobs.worker import Worker

STOP_SECONDS = 5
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
        super().__init__(listener, STOP_SECONDS)

    def load(self) -> Platform:
        platform = Platform()
        for service in {*ROUTES.values(), "web"}:
            platform.app(service)
        # Apart, so that a run which takes hours never keeps a sample from its leaderboard.
        self._workers = [
            platform.worker(*LEADERBOARD_SERVICES),
            platform.worker("generation", threads=RUN_THREADS),
            platform.worker("export", threads=EXPORT_THREADS),
            platform.worker("scoring.submissions", threads=SUBMISSION_THREADS),
        ]
        return platform

    def started(self) -> None:
        for worker in self._workers:
            worker.start()
        self._on_ready()

    def stopped(self) -> None:
        for worker in self._workers:
            worker.stop()
