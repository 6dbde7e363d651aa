"""Real back ends on loopback: PostgreSQL, SeaweedFS for S3, and moto for SQS. Each skips where it is not installed.

In a test, the fixtures `postgres`, `s3` and `sqs` are servers shared by the session. `fresh()` gives the variables of
an empty database, bucket or set of queues:

    def test_votes_on_postgres(home, postgres):
        with Platform({"CUBEMARK_HOME": str(home), **postgres.fresh()}) as platform: ...

In a benchmark, or a test that stops the server, start one of your own:

    with Postgres(durable=True) as postgres:
        environ = postgres.fresh()
        postgres.restart()

`pytest --postgres` runs any existing test with each home's tables in PostgreSQL.
"""

import json
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from cubemark_runtime.jobs.queue import MAX_DELIVERIES
from cubemark_runtime.topology import DEAD_LETTER_SUFFIX, QUEUE_OF_KIND
from tests.support.needs import lacking

START_SECONDS = 300
# With keys given, boto3 looks nowhere else for them.
AWS_KEYS = {"AWS_ACCESS_KEY_ID": "local", "AWS_SECRET_ACCESS_KEY": "local-secret", "AWS_REGION": "us-east-1"}


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def wait_for(condition, seconds=60, pause=0.05):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(pause)
    return value


class _Server:
    stop_signal = signal.SIGKILL
    user = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="cubemark-back-end-"))
        self._process = None
        try:
            self._command = self._prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self._process = subprocess.Popen(
                list(map(str, self._command)), cwd=self.folder, stdout=log, stderr=log, user=self.user
            )
        wait_for(self._is_up, START_SECONDS)

    def stop(self):
        if self._process:
            self._process.send_signal(self.stop_signal)
            self._process.wait(60)

    def restart(self):
        self.stop()
        self.start()

    def _is_up(self):
        assert self._process.poll() is None, (self.folder / "log").read_text()[-2000:]
        try:
            self._probe()
        except Exception:
            return False
        return True


class Postgres(_Server):
    """`stop` is as abrupt as a crash. It syncs to disk only if `durable`, which a benchmark should be."""

    stop_signal = signal.SIGQUIT
    password = "p@ss/w:rd%"

    def __init__(self, durable=False):
        self._durable = durable

    def fresh(self):
        name = f"test_{secrets.token_hex(6)}"
        self._execute(f"CREATE DATABASE {name}")
        url = f"postgresql://cubemark@127.0.0.1:{self.port}/{name}"
        return {"CUBEMARK_DATABASE_URL": url, "CUBEMARK_DATABASE_PASSWORD": self.password}

    def _prepare(self):
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        if initdb is None:
            lacking("PostgreSQL is not installed")
        if os.geteuid() == 0:
            # It refuses to run as root.
            self.user = pwd.getpwnam("nobody").pw_uid
            os.chown(self.folder, self.user, -1)
        (self.folder / "password").write_text(self.password)
        (self.folder / "password").chmod(0o644)
        options = "-D data -U cubemark --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        subprocess.run([initdb, *options.split()], cwd=self.folder, user=self.user, check=True, capture_output=True)
        [self.port] = free_ports(1)
        server = Path(initdb).resolve().with_name("postgres")
        return [server, *f"-D data -h 127.0.0.1 -p {self.port} -N 400".split(), "-k", "", *["-F"] * (not self._durable)]

    def _probe(self):
        self._execute("SELECT 1")

    def _execute(self, statement):
        import psycopg

        address = f"postgresql://cubemark@127.0.0.1:{self.port}/postgres"
        with psycopg.connect(address, password=self.password, autocommit=True) as connection:
            connection.execute(statement)


class _AwsServer(_Server):
    @property
    def endpoint(self):
        return f"http://127.0.0.1:{self.port}"

    def _connect(self, service):
        from cubemark_runtime.aws import aws_client

        self.client = aws_client(service, AWS_KEYS, self.endpoint)

    def _probe(self):
        socket.create_connection(("127.0.0.1", self.port), 1).close()


class S3(_AwsServer):
    def fresh(self):
        url = f"s3://cubemark/{secrets.token_hex(6)}"
        return {"CUBEMARK_BLOBS_URL": url, "AWS_ENDPOINT_URL_S3": self.endpoint, **AWS_KEYS}

    def _prepare(self):
        if not (weed := shutil.which("weed")):
            lacking("SeaweedFS's `weed` is not on PATH")
        keys = {"accessKey": AWS_KEYS["AWS_ACCESS_KEY_ID"], "secretKey": AWS_KEYS["AWS_SECRET_ACCESS_KEY"]}
        identity = {"name": "tests", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        flags = [f"-{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
        ports = free_ports(len(flags))
        self.port = ports[0]
        self._connect("s3")
        options = (
            "server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=64 "
            "-volume.max=20 -volume.minFreeSpace=0 -s3 -s3.config=s3.json -s3.port.iceberg=0 "
            "-s3.localSocket=s3.sock -filer.localSocket=filer.sock"
        )
        return [weed, *options.split(), *(f"{flag}={port}" for flag, port in zip(flags, ports, strict=True))]

    def _probe(self):
        super()._probe()
        if not self.client.list_buckets().get("Buckets"):
            self.client.create_bucket(Bucket="cubemark")
        self.client.put_object(Bucket="cubemark", Key="probe", Body=b"up")


class Sqs(_AwsServer):
    def fresh(self, most_receipts=2 * MAX_DELIVERIES):
        """A queue for each service that works jobs, each with its dead-letter queue."""
        prefix = f"test-{secrets.token_hex(6)}"
        for service in set(QUEUE_OF_KIND.values()):
            dead = self.client.create_queue(QueueName=f"{prefix}-{service}{DEAD_LETTER_SUFFIX}")["QueueUrl"]
            arn = self.client.get_queue_attributes(QueueUrl=dead, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
            policy = json.dumps({"deadLetterTargetArn": arn, "maxReceiveCount": most_receipts})
            made = self.client.create_queue(QueueName=f"{prefix}-{service}", Attributes={"RedrivePolicy": policy})
        return {"CUBEMARK_QUEUE_URL": made["QueueUrl"].removesuffix(f"-{service}"), **AWS_KEYS}

    def depth(self, url):
        """Messages in any state: visible, in flight or delayed."""
        attributes = self.client.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
        return sum(int(count) for name, count in attributes.items() if name.startswith("ApproximateNumberOfMessages"))

    def _prepare(self):
        [self.port] = free_ports(1)
        self._connect("sqs")
        return [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", self.port]


class PostgresHomes:
    """Behind `pytest --postgres`: a database for each home, made when the home is first used."""

    def __init__(self):
        self.server = None
        self._variables = {}

    def variables(self, home):
        if self.server is None:
            return {}
        home = Path(home).absolute()
        if home not in self._variables:
            self._variables[home] = self.server.fresh()
        return self._variables[home]


POSTGRES_HOMES = PostgresHomes()


def on_back_ends(*choices):
    """Run a test of tests/runtime once for each choice: "embedded", or fixtures' names such as "postgres+sqs"."""
    cases = [
        pytest.param((), id=choice)
        if choice == "embedded"
        else pytest.param(choice.split("+"), id=choice, marks=pytest.mark.slow)
        for choice in choices
    ]
    return pytest.mark.parametrize("back_ends", cases, indirect=True)
