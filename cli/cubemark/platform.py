"""All the services in one process, calling each other over an in-process transport."""

import threading
from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Self
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import httpx

from cubemark_runtime.jobs.worker import Worker
from cubemark_runtime.logs import configure_logs
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.settings import read_environment
from cubemark_runtime.topology import ROUTES
from cubemark_schema.scene.runs import SCENE_JUDGE_REQUESTED
from cubemark_schema.submissions import SUBMISSION_ACCEPTED

LEADERBOARD_SERVICES = ("voting", "scoring")
"""The services whose jobs carry finished samples to a leaderboard."""
_JUDGES_JOBS = (SUBMISSION_ACCEPTED, SCENE_JUDGE_REQUESTED)


class Platform:
    """A home, opened. It is also the WSGI application that serves everything.

    with Platform() as platform:
        suites = platform.runtime.client(GenerationClient).suites()
    """

    def __init__(self, environ: Mapping[str, str] | None = None) -> None:
        self.runtime = Runtime(read_environment() if environ is None else environ, self._transport)
        configure_logs(self.runtime.settings.log_level)
        self._apps: dict[str, WSGIApplication] = {}
        self._creating = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.runtime.close()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        service = next((service for prefix, service in ROUTES.items() if path.startswith(prefix)), "web")
        return self.app(service)(environ, start_response)

    def app(self, service: str) -> WSGIApplication:
        """A service's Flask app, imported and created on first use."""
        if service not in self._apps:
            with self._creating:
                if service not in self._apps:
                    self._apps[service] = import_module(f"cubemark_{service}.app").create_app(self.runtime)
        return self._apps[service]

    def worker(self, *services: str, threads: int = 1) -> Worker:
        """A worker for these services' jobs, not yet started.

        Jobs that spend the judge's key are taken only if `scoring.submissions` is among them.
        """
        handlers = {}
        for service in services:
            handlers.update(import_module(f"cubemark_{service}.jobs").handlers(self.runtime))
        if "scoring.submissions" not in services:
            handlers = {kind: handler for kind, handler in handlers.items() if kind not in _JUDGES_JOBS}
        return Worker(self.runtime.queue, handlers, threads)

    def update_leaderboards(self) -> None:
        """Deliver the finished samples that are still on their way, since no server may be running."""
        self.worker(*LEADERBOARD_SERVICES).drain()

    def _transport(self, service: str) -> httpx.BaseTransport:
        return httpx.WSGITransport(lambda environ, start_response: self.app(service)(environ, start_response))
