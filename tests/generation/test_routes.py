from dataclasses import replace

import pytest
from werkzeug.test import Client

from cubemark_generation.jobs import handlers
from cubemark_generation.suites.catalog import SuiteCatalog
from cubemark_generation.suites.files import read_suite_file
from cubemark_runtime.auth.keys import Keys
from cubemark_schema.runs import RUN_REQUESTED
from tests.support.labs import BROKEN, GOOD, PROGRAM, write_suite

REQUEST = {"suites": ["voxel-64"], "models": ["openai/fake"], "limit": 2}


@pytest.fixture
def client(platform):
    return Client(platform)


def bearer(runtime, scope):
    return {"Authorization": f"Bearer {Keys(runtime.database).create('lab', scope)[0]}"}


@pytest.fixture
def admin(runtime):
    return bearer(runtime, "admin")


def test_following_next_gives_every_task_once(client):
    address, tasks = "/api/v1/suites/voxel-64/tasks?limit=7", []
    while address:
        page = client.get(address).json
        address, tasks = page["next"], tasks + page["tasks"]

    assert len(tasks) == len({task["id"] for task in tasks}) == 30
    assert set(tasks[0]) == {"id", "prompt"}
    assert page["fingerprint"] == client.get("/api/v1/suites").json["suites"][0]["fingerprint"]


def test_starting_a_run_needs_an_admin_key(client, runtime):
    assert client.post("/api/v1/runs", json=REQUEST).status_code == 401
    assert client.post("/api/v1/runs", json=REQUEST, headers=bearer(runtime, "submit")).status_code == 403
    assert client.get("/api/v1/runs").json == {"runs": [], "next": None}


def test_a_run_started_over_http_is_carried_out_by_the_worker(client, admin, platform, fake):
    started = client.post("/api/v1/runs", json=REQUEST, headers=admin)
    [run] = started.json["runs"]
    assert (started.status_code, run["state"], run["pending"]) == (202, "running", 2)

    platform.worker("generation").drain()

    finished = client.get(f"/api/v1/runs/{run['id']}").json["run"]
    assert (finished["state"], finished["succeeded"], len(fake.requests)) == ("finished", 2, 2)


def test_a_job_delivered_twice_neither_starts_afresh_nor_renews_its_budget(client, admin, runtime, fake):
    fake.default = replace(GOOD, usage=(10, 0, 0, 1000))
    model = {"model": "openai/fake", "price": {"input": 0, "output": 1000}, "max_tokens": 1000}
    client.post("/api/v1/runs", json=REQUEST | {"models": [model], "fresh": True, "budget_usd": 1.5}, headers=admin)
    job = runtime.queue.claim([RUN_REQUESTED])

    for _ in range(2):
        handlers(runtime)[RUN_REQUESTED](job.payload)

    [run] = client.get("/api/v1/runs").json["runs"]
    assert (run["stop_reason"], run["cost_usd"], len(fake.requests)) == ("budget", 1, 1)


def test_a_dry_run_estimates_and_starts_nothing(client, admin, runtime):
    response = client.post("/api/v1/runs", json=REQUEST | {"dry_run": True}, headers=admin)

    assert (response.status_code, response.json["calls"]) == (200, 2)
    assert not runtime.queue.has_live([RUN_REQUESTED])


@pytest.mark.parametrize(
    ("model", "complaint"),
    [
        ("anthropic/claude-sonnet-4-5", "ANTHROPIC_API_KEY"),
        ("mock/absent", "mock/good"),
        ({"model": "mock/good", "temperature": 1}, "ignore"),
        ({"model": "openai/x", "key_variable": "CUBEMARK_SECRET"}, "_API_KEY"),
        ({"model": "openai/x", "headers": {"X-Note": "${CUBEMARK_SECRET}"}}, "`headers` has to end in _API_KEY"),
        ({"model": "openai/x", "base_url": "http://me:pass@127.0.0.1:9/v1"}, "credentials"),
    ],
)
def test_a_run_that_cannot_work_is_refused_at_once(client, admin, model, complaint):
    response = client.post("/api/v1/runs", json=REQUEST | {"models": [model]}, headers=admin)

    assert response.status_code == 422
    assert complaint in response.json["detail"]
    assert client.get("/api/v1/runs").json["runs"] == []


def test_replies_errors_and_addresses_are_for_the_operator_only(client, admin, run, fake, tmp_path):
    fake.script(BROKEN)
    address = f"/api/v1/runs/{run(write_suite(tmp_path, 1)).runs[0].id}"

    public = client.get(address)
    attempts = f"/api/v1/samples/{public.json['samples'][0]['id']}/attempts"

    for secret in (PROGRAM, "missing", fake.origin):
        assert secret not in public.text + client.get("/api/v1/runs").text
        assert secret in client.get(address, headers=admin).text + client.get(attempts, headers=admin).text
    assert client.get(attempts).status_code == 401


def test_a_private_suite_shows_only_aggregates_in_public(client, admin, runtime, run, tmp_path):
    path = write_suite(tmp_path, 1, private=True, instructions="A house secret.")
    SuiteCatalog(runtime.database).save(read_suite_file(path))
    address = f"/api/v1/runs/{run(path).runs[0].id}"

    public = client.get(address)

    assert (public.json["run"]["succeeded"], public.json["samples"]) == (1, None)
    assert "house secret" not in public.text + client.get("/api/v1/suites").text
    assert client.get("/api/v1/suites/shapes/tasks").status_code == 401
    assert client.get("/api/v1/suites/shapes/tasks", headers=admin).json["tasks"][0]["prompt"] == "Shape 0."


def test_a_queued_run_is_running_until_it_is_cancelled_and_its_job_then_buys_nothing(client, admin, platform, fake):
    request = REQUEST | {"models": ["openai/fake"]}
    [run] = client.post("/api/v1/runs", json=request, headers=admin).json["runs"]
    address = f"/api/v1/runs/{run['id']}"
    waiting = client.get(address).json["run"]

    assert (waiting["state"], waiting["queued"], waiting["stop_reason"]) == ("running", True, None)
    assert client.post(f"{address}/cancel").status_code == 401
    assert client.post("/api/v1/runs/nothing/cancel", headers=admin).status_code == 404

    cancelled = client.post(f"{address}/cancel", headers=admin).json
    client.post("/api/v1/runs", json=request | {"limit": 1}, headers=admin)
    platform.worker("generation").drain()

    assert (cancelled["state"], cancelled["stop_reason"]) == ("stopped", "cancelled")
    assert len(fake.requests) == 1
