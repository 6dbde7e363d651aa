"""Structured logs on stderr: readable on a terminal, JSON lines elsewhere."""

import sys

import structlog
from structlog.typing import Processor


def configure_logs(level: str, service: str | None = None) -> None:
    """`service` is added to every line, for a process that hosts only one."""
    # Tracebacks are plain text: the richer renderers print local variables, and some of those hold keys.
    renderers: list[Processor] = (
        [structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)]
        if sys.stderr.isatty()
        else [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]
    )
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            lambda _logger, _method, line: {"service": service, **line} if service else line,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", utc=True),
            *renderers,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )
    # structlog makes a variable when it is first bound, with no lock, so two first requests at once would make two.
    structlog.contextvars.reset_contextvars(**structlog.contextvars.bind_contextvars(request_id=None))


def current_request_id() -> str | None:
    """The id of the request that led to this work, which calls and jobs pass along."""
    request_id: str | None = structlog.contextvars.get_contextvars().get("request_id")
    return request_id
