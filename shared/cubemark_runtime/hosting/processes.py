"""One service, or its worker, as a process of its own."""

import socket
import threading
from collections.abc import Mapping
from importlib import import_module
from typing import Literal

import structlog
from flask import Flask

from cubemark_runtime.clients.network import Network
from cubemark_runtime.hosting.ecs_task_protection import TaskProtection
from cubemark_runtime.hosting.gunicorn_server import Gunicorn, listen
from cubemark_runtime.http.service import create_service
from cubemark_runtime.jobs.relay import Relay
from cubemark_runtime.jobs.worker import Worker
from cubemark_runtime.logs import configure_logs
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.settings import read_environment
from cubemark_runtime.topology import QUEUE_OF_KIND, SERVICES, STOP_SECONDS
from cubemark_schema.errors import BadInput

log = structlog.get_logger()

_HAND_BACK_SECONDS = 10
"""The end of a worker's time to stop, kept for handing back its jobs."""


def host(role: Literal["serve", "work"], service: str, address: str, port: int) -> None:
    """Run until SIGTERM."""
    environ = _environment()
    _require(environ, f"The {service} service", *SERVICES[service].settings)
    runtime = _open(environ, service)
    listener = listen(address, port)
    if SERVICES[service].database:
        runtime.ping_database()
        runtime.close()
    log.info("listening", role=role, port=listener.getsockname()[1])
    if role == "serve":
        _Server(listener, environ, service, runtime.settings.processes).run()
    else:
        _WorkerHost(listener, environ, service).run()


def migrate() -> None:
    environ = _environment()
    _require(environ, "A migration", "CUBEMARK_DATABASE_URL")
    revision = _open(environ, None).database.revision()
    log.info("the tables are up to date", revision=revision)


class _Server(Gunicorn):
    def __init__(self, listener: socket.socket, environ: Mapping[str, str], service: str, processes: int) -> None:
        self._runtime = _open(environ, service)
        self._service = service
        super().__init__(listener, STOP_SECONDS["serve"], processes)

    def load(self) -> Flask:
        app: Flask = import_module(f"cubemark_{self._service}.app").create_app(self._runtime)
        return app

    def started(self) -> None:
        if SERVICES[self._service].jobs:
            _start_relay(self._runtime, self._service)

    def stopped(self) -> None:
        self._runtime.stopping.set()


class _WorkerHost(Gunicorn):
    def __init__(self, listener: socket.socket, environ: Mapping[str, str], service: str) -> None:
        self._runtime = _open(environ, service)
        self._service = service
        self._worker: Worker | None = None
        super().__init__(listener, STOP_SECONDS["work"])

    def load(self) -> Flask:
        runtime, needs = self._runtime, SERVICES[self._service]
        handlers = import_module(f"cubemark_{self._service}.jobs").handlers(runtime)
        if needs.calls_models and (agent := runtime.environ.get("ECS_AGENT_URI")):
            protection = TaskProtection(agent)
            handlers = {kind: protection.held()(handler) for kind, handler in handlers.items()}
        self._worker = Worker(runtime.queue, handlers, needs.job_threads)
        app: Flask = create_service(self._service, runtime, ready=runtime.ping_database)
        return app

    def started(self) -> None:
        assert self._worker
        self._worker.start()
        if self._runtime.settings.database_pauses:
            _start_relay(self._runtime, self._service)

    def stopped(self) -> None:
        self._runtime.stopping.set()
        if self._worker:
            self._worker.stop(STOP_SECONDS["work"] - _HAND_BACK_SECONDS)


def _start_relay(runtime: Runtime, service: str) -> None:
    if not runtime.settings.queue_url:
        return
    if runtime.settings.database_pauses:
        relay = Relay(runtime.queue, QUEUE_OF_KIND.keys(), runtime.database)
    else:
        relay = Relay(runtime.queue, SERVICES[service].jobs)
    threading.Thread(target=relay.run, args=[runtime.stopping], name="relay", daemon=True).start()


def _environment() -> dict[str, str]:
    return {"CUBEMARK_LOG_LEVEL": "info", **read_environment()}


def _require(environ: Mapping[str, str], subject: str, *names: str) -> None:
    if missing := [name for name in names if name not in environ]:
        raise BadInput(f"{subject} needs {', '.join(missing)}. docs/settings.md says what to set each to.")


def _open(environ: Mapping[str, str], service: str | None) -> Runtime:
    runtime = Runtime(environ, Network(environ), service)
    configure_logs(runtime.settings.log_level, service)
    return runtime
