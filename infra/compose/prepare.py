"""Runs before the services start: makes the bucket, waits for the queues, migrates, and adds the `demo` suite."""

import sys
import time
from collections.abc import Mapping
from contextlib import suppress

from botocore.exceptions import BotoCoreError, ClientError

from cubemark.platform import Platform
from cubemark_generation.demo import add_demo
from cubemark_runtime.aws import aws_client
from cubemark_runtime.settings import read_environment
from cubemark_runtime.topology import QUEUE_OF_KIND
from cubemark_schema.errors import CubemarkError

PATIENCE_SECONDS = 120


def prepare(environ: Mapping[str, str]) -> None:
    _wait_for_stores(environ)
    with Platform(environ) as platform:
        platform.runtime.ping_database()
        if environ.get("CUBEMARK_DEMO") != "off":
            add_demo(platform.runtime)


def _wait_for_stores(environ: Mapping[str, str]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return _open_stores(environ)
        except (BotoCoreError, ClientError) as error:
            if time.monotonic() > deadline:
                raise CubemarkError(f"{error}. See `docker compose logs blobs queue`.") from error
            time.sleep(1)


def _open_stores(environ: Mapping[str, str]) -> None:
    store = aws_client("s3", environ, environ["AWS_ENDPOINT_URL_S3"])
    with suppress(store.exceptions.BucketAlreadyExists, store.exceptions.BucketAlreadyOwnedByYou):
        store.create_bucket(Bucket=environ["CUBEMARK_BLOBS_URL"].removeprefix("s3://"))
    address, _account, prefix = environ["CUBEMARK_QUEUE_URL"].rsplit("/", 2)
    queues = aws_client("sqs", environ, address)
    for service in set(QUEUE_OF_KIND.values()):
        queues.get_queue_url(QueueName=f"{prefix}-{service}")


if __name__ == "__main__":
    try:
        prepare(read_environment())
    except CubemarkError as error:
        sys.exit(f"error: {error}")
