"""Gunicorn, as the all-in-one server and a single service both run it."""

import errno
import logging
import socket
from typing import Any

import structlog
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from cubemark_runtime.http.load_shedding import make_room_for_connections
from cubemark_runtime.topology import KEEP_ALIVE_SECONDS
from cubemark_schema.errors import BadInput, CubemarkError

REQUEST_THREADS = 16


def listen(host: str, port: int) -> socket.socket:
    """Bind before anything else, so that a port in use is one clear error and port 0 has a known number."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError, OverflowError):
        raise BadInput(f"{host!r} is not an address. Try --host 127.0.0.1.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CubemarkError(f"Port {port} is in use. Stop what is using it, or pass another --port.") from None
        raise BadInput(f"Cannot listen on {host} port {port}: {error.strerror}. Change --host or --port.") from None


class Gunicorn(BaseApplication):  # type: ignore[misc]
    """A subclass's `load`, `started` and `stopped` run in each forked process, so no connection crosses a fork."""

    def __init__(self, listener: socket.socket, stop_seconds: int, processes: int = 1) -> None:
        self._settings = {
            "bind": f"fd://{listener.detach()}",
            "worker_class": "cubemark_runtime.http.load_shedding.TimedWorker",
            "workers": processes,
            "threads": REQUEST_THREADS,
            "worker_connections": make_room_for_connections(),
            "keepalive": KEEP_ALIVE_SECONDS,
            "graceful_timeout": stop_seconds,
            "timeout": 0,
            "loglevel": "warning",
            "logger_class": _StructuredLogger,
            # By default gunicorn believes X-Forwarded-Proto from loopback. CUBEMARK_TRUSTED_PROXIES alone decides.
            "forwarded_allow_ips": "",
            "control_socket_disable": True,
            "post_worker_init": lambda _process: self.started(),
            "worker_exit": lambda _arbiter, _process: self.stopped(),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def started(self) -> None: ...

    def stopped(self) -> None: ...


class _StructuredLogger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers = [_Forward()]


class _Forward(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        structlog.get_logger().log(record.levelno, record.getMessage(), exc_info=record.exc_info)
