"""With a database that pauses, an idle process holds no connection, and still no job is late."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
import pytest

from cubemark.platform import Platform
from cubemark_runtime.jobs.queue import Queue
from cubemark_runtime.jobs.relay import IDLE_SECONDS, LONGEST_REST_SECONDS, Relay
from cubemark_schema.base import Shape
from tests.support.back_ends import wait_for
from tests.support.deployments import Deployment
from tests.support.teams import Team


class Service:
    def __init__(self, database, pausing=True):
        self.now, self.database = 1000.0, database
        self.queue = Queue(database, lambda: self.now)
        self.relay = Relay(self.queue, ["kind"], database if pausing else None, lambda: self.now)

    def request_a_job(self, delay):
        def enqueue():
            with self.database.begin() as transaction:
                self.queue.enqueue(transaction, "kind", Shape(), delay)

        with ThreadPoolExecutor() as requests:
            requests.submit(enqueue).result()

    def rest_after(self, seconds):
        self.now += seconds
        return self.relay.step()


def test_an_idle_process_closes_its_connections_and_rests(runtime):
    service = Service(runtime.database)

    assert [service.rest_after(1), runtime.database.engine.pool.checkedin()] == [0, 1]
    assert [service.rest_after(IDLE_SECONDS), runtime.database.engine.pool.checkedin()] == [LONGEST_REST_SECONDS, 0]


def test_a_request_wakes_it_and_it_rests_only_until_the_next_job(runtime):
    service = Service(runtime.database)
    assert service.rest_after(IDLE_SECONDS)

    service.request_a_job(delay=1000)

    assert [service.rest_after(0), service.rest_after(100), service.rest_after(900)] == [0, 900, 0]
    job = service.queue.claim(["kind"])
    assert service.rest_after(1) == 0
    service.queue.finish(job)
    assert service.rest_after(1) == LONGEST_REST_SECONDS


def test_with_a_database_that_never_pauses_it_never_rests(runtime):
    assert Service(runtime.database, pausing=False).rest_after(10 * IDLE_SECONDS) == 0


@pytest.mark.slow
def test_idle_servers_and_workers_leave_postgresql_with_no_connection_and_answer_again(tmp_path, postgres, sqs):
    back_ends = postgres.fresh() | sqs.fresh() | {"CUBEMARK_BLOBS_URL": (tmp_path / "blobs").as_uri()}
    others = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    address, password = back_ends["CUBEMARK_DATABASE_URL"], back_ends.get("CUBEMARK_DATABASE_PASSWORD")
    with (
        Deployment(tmp_path, back_ends, CUBEMARK_DATABASE_PAUSES="on") as deployment,
        psycopg.connect(address, password=password, autocommit=True) as watcher,
    ):
        deployment.start("serve generation", "serve voting", "serve simulation", "work simulation")
        assert watcher.execute(others).fetchone() != (0,)

        wait_for(lambda: watcher.execute(others).fetchone() == (0,), 2 * IDLE_SECONDS, pause=1)

        assert httpx.get(deployment.url("serve generation") + "/healthz", trust_env=False).is_success
        assert watcher.execute(others).fetchone() == (0,)
        assert httpx.get(deployment.url("serve generation") + "/api/v1/runs", trust_env=False, timeout=60).is_success
        with Platform(deployment.environ) as platform:
            admin = Team(platform, "operator", "admin").headers
        with httpx.Client(base_url=deployment.url("serve simulation"), headers=admin, trust_env=False) as http:
            asked = http.post("/api/v1/generate/puzzle", json={"name": "after", "levels": [1], "count": 1}, timeout=60)
            wait_for(lambda: http.get(asked.headers["Location"], timeout=60).json()["state"] == "finished", pause=0.5)
