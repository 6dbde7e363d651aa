"""The all-in-one server: every service and its workers in one gunicorn."""

import errno
import socket
from collections.abc import Callable
from typing import Any

from gunicorn.app.base import BaseApplication

from cubemark.platform import LEADERBOARD_SERVICES, ROUTES, Platform
from cubemark_runtime.worker import Worker
from cubemark_schema.errors import BadInput, CubemarkError

REQUEST_THREADS = 16
RUN_THREADS = 4
"""Requests for runs that are carried out at once. Later ones wait."""
EXPORT_THREADS = 2
"""So that one long turntable does not hold up every thumbnail."""


def listen(host: str, port: int) -> socket.socket:
    """Bind before anything else, so that a port in use is one clear error and port 0 has a known number."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise BadInput(f"{host!r} is not an address. Try --host 127.0.0.1.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CubemarkError(f"Port {port} is in use. Stop what is using it, or pass another --port.") from None
        raise BadInput(f"Cannot listen on {host} port {port}: {error.strerror}. Change --host or --port.") from None


class Server(BaseApplication):  # type: ignore[misc]
    """One process with threads: SQLite has one writer, and the services share their caches."""

    def __init__(self, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        self._descriptor = listener.detach()
        self._on_ready = on_ready
        self._workers: list[Worker] = []
        super().__init__()

    def load_config(self) -> None:
        settings = {
            "bind": f"fd://{self._descriptor}",
            "worker_class": "cubemark_runtime.backlog.TimedWorker",
            "workers": 1,
            "threads": REQUEST_THREADS,
            "graceful_timeout": 5,
            "timeout": 0,
            "loglevel": "warning",
            # By default gunicorn believes X-Forwarded-Proto from loopback. CUBEMARK_TRUSTED_PROXIES alone decides.
            "forwarded_allow_ips": "",
            "control_socket_disable": True,
            "post_worker_init": self._start,
            "worker_exit": self._stop,
        }
        for name, value in settings.items():
            self.cfg.set(name, value)

    def load(self) -> Platform:
        platform = Platform()
        for service in {*ROUTES.values(), "web"}:
            platform.app(service)
        # Apart, so that a run which takes hours never keeps a sample from its leaderboard.
        self._workers = [
            platform.worker(*LEADERBOARD_SERVICES),
            platform.worker("generation", threads=RUN_THREADS),
            platform.worker("export", threads=EXPORT_THREADS),
        ]
        return platform

    def _start(self, _process: Any) -> None:
        for worker in self._workers:
            worker.start()
        self._on_ready()

    def _stop(self, _arbiter: Any, _process: Any) -> None:
        for worker in self._workers:
            worker.stop()
