"""A whole installation: every service and worker in a process of its own, on the real back ends, behind the proxy."""

import json
import threading
import time
from collections import Counter
from contextlib import ExitStack

import httpx
import psycopg

from cubemark.platform import Platform
from cubemark_generation.suites.catalog import SuiteCatalog
from cubemark_generation.suites.files import read_suite_file
from cubemark_runtime.auth.keys import Keys
from cubemark_runtime.topology import SERVICES
from tests.deployment.taps import Hold, Tap
from tests.support.back_ends import wait_for
from tests.support.deployments import PARTS, Deployment
from tests.support.fake_providers import FakeProvider, Fault
from tests.support.infra import proxy
from tests.support.scene_labs import JUDGE_PRICE

PATIENCE_SECONDS = 600
SERVERS = [part for part in PARTS if part.startswith("serve")]
WORKERS = [part for part in PARTS if part.startswith("work")]
POISON = "always-fails"
"""The request id of a job that is not waited for."""


class Provider(FakeProvider):
    """Counts how often each question was answered, and so paid for."""

    def __init__(self, answer):
        super().__init__(self._sell)
        self.hold = Hold()
        self.sold = Counter()
        self._answer = answer

    def _sell(self, request):
        if self.hold.drops(request):
            return Fault()
        with self.changed:
            self.sold[json.dumps(request.body, sort_keys=True)] += 1
        return self._answer(request)


class Installation:
    """Its servers are running. Its workers are not, as when they have scaled to zero."""

    def __init__(self, folder, postgres, s3, sqs, provider):
        self.folder, self.postgres, self.provider, self.sqs = folder, postgres, provider, sqs
        self._s3 = s3
        self._database = None
        self._asking, self._starting = threading.Lock(), threading.Lock()

    def __enter__(self):
        with ExitStack() as stack:
            self.blob_tap = stack.enter_context(Tap(self._s3.port))
            self.queue_tap = stack.enter_context(Tap(self.sqs.port))
            stores = self.postgres.fresh() | self._s3.fresh() | self.sqs.fresh()
            self.queue_url = stores["CUBEMARK_QUEUE_URL"]
            stores["CUBEMARK_QUEUE_URL"] = self.queue_url.replace(self.sqs.endpoint, self.queue_tap.endpoint)
            stores["AWS_ENDPOINT_URL_S3"] = self.blob_tap.endpoint
            self.parts = stack.enter_context(Deployment(self.folder, stores, CUBEMARK_TRUSTED_PROXIES="127.0.0.1"))
            self.start(*SERVERS)
            self.address = stack.enter_context(proxy({name: self.parts.url(f"serve {name}") for name in SERVICES}))
            self.http = stack.enter_context(self.visitor())
            self.platform = stack.enter_context(Platform(self.parts.environ))
            self._stack = stack.pop_all()
        keys = Keys(self.platform.runtime.database)
        self.admin_key = keys.create("Operator", "admin")[0]
        self.admin = {"Authorization": f"Bearer {self.admin_key}"}
        self.team = {"Authorization": f"Bearer {keys.create('Acme', 'submit')[0]}"}
        return self

    def __exit__(self, *_):
        if self._database:
            self._database.close()
        self._stack.close()

    def start(self, *parts):
        # One call at a time, so that when one is held, every reply before it has been stored.
        judge = {"BASE_URL": self.provider.url, "MODEL": "judge", "SETTINGS": JUDGE_PRICE, "MAX_CONCURRENCY": "1"}
        models = {f"CUBEMARK_JUDGE_{name}": value for name, value in judge.items()}
        with self._starting:
            self.parts.start(*parts, OPENAI_BASE_URL=self.provider.url, CUBEMARK_SANDBOX_SECONDS="60", **models)

    def kill(self, *parts):
        with self._starting:
            for part in parts:
                self.parts.kill(part)

    def add_suite(self, path):
        SuiteCatalog(self.platform.runtime.database).save(read_suite_file(path))

    def visitor(self):
        return httpx.Client(base_url=self.address, trust_env=False, timeout=PATIENCE_SECONDS, follow_redirects=True)

    def send(self, method, path, **options):
        """Through the proxy, and again for as long as the answer is to try again. It must succeed."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            response = self.http.request(method, path, **options)
            waits = response.status_code in (429, 503) or (method, response.status_code) == ("GET", 202)
            if not waits or time.monotonic() > deadline:
                break
            time.sleep(0.25)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text[:500]}"
        assert not waits, f"{path} was never ready"
        return response

    def get(self, path, **options):
        return self.send("GET", path, **options).json()

    def settle(self):
        """Wait until every job is done."""

        def is_settled():
            left = self.sql("SELECT due_at, last_error FROM jobs WHERE request_id IS DISTINCT FROM %s", POISON)
            assert not [reason for due_at, reason in left or () if due_at is None]
            return left == []

        wait_for(is_settled, PATIENCE_SECONDS, pause=0.25)

    def sql(self, statement, *values):
        """Its rows, or None while the database is down."""
        try:
            with self._asking:
                if self._database is None or self._database.closed:
                    self._database = self.connect(autocommit=True)
                return self._database.execute(statement, values).fetchall()
        except psycopg.OperationalError:
            return None

    def connect(self, **options):
        return psycopg.connect(self.parts.environ["CUBEMARK_DATABASE_URL"], password=self.postgres.password, **options)
