"""Structured logs on stderr: readable on a terminal, JSON lines elsewhere."""

import sys

import structlog
from structlog.typing import Processor


def configure_logs(level: str) -> None:
    # Tracebacks are plain text: the richer renderers print local variables, and some of those hold keys.
    renderers: list[Processor] = (
        [structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)]
        if sys.stderr.isatty()
        else [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]
    )
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", utc=True),
            *renderers,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )


def current_request_id() -> str | None:
    """The id of the request that led to this work, which calls and jobs pass along."""
    request_id: str | None = structlog.contextvars.get_contextvars().get("request_id")
    return request_id
