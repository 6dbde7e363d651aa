"""Clients of S3 and SQS, and of the stores and queues that speak their protocols."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import boto3
import structlog
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from cubemark_schema.errors import Unavailable

log = structlog.get_logger()


def aws_client(name: str, environ: Mapping[str, str], endpoint: str | None) -> Any:
    """With no keys in `environ`, boto3 finds its own, such as the task's role."""
    session = boto3.Session(
        environ.get("AWS_ACCESS_KEY_ID"),
        environ.get("AWS_SECRET_ACCESS_KEY"),
        environ.get("AWS_SESSION_TOKEN"),
        environ.get("AWS_REGION") or environ.get("AWS_DEFAULT_REGION"),
    )
    config = Config(
        connect_timeout=5,
        read_timeout=30,
        retries={"mode": "standard", "max_attempts": 4},
        max_pool_connections=64,
        s3={"addressing_style": "path" if endpoint else "auto"},
    )
    return session.client(name, session.region_name or "us-east-1", endpoint_url=endpoint, config=config)


@contextmanager
def reaching(subject: str, variable: str) -> Iterator[None]:
    """Report a failure as one that may pass. AWS's own message names roles and accounts, so only the log has it."""
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        log.warning(f"cannot use {subject}", reason=str(error))
        cause = error.response["Error"].get("Code") if isinstance(error, ClientError) else type(error).__name__
        raise Unavailable(f"Cannot use {subject} ({cause}). Try again, or check {variable} and its keys.") from error
