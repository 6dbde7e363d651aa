import json
import os
import re
import sys

import pytest

from cubemark.platform import Platform
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.settings import load_settings
from cubemark_runtime.topology import PORT, SERVICES, STOP_SECONDS
from tests.support.infra import INFRA, compose_file, compose_secrets, run, tool
from tests.support.needs import ROOT

COMPOSE = compose_file()
CONTAINERS = COMPOSE["services"]
ROLES = {name: ("serve", name) for name in SERVICES} | {
    f"{name}-worker": ("work", name) for name, needs in SERVICES.items() if needs.jobs
}


@pytest.fixture(scope="module")
def secrets(tmp_path_factory):
    return compose_secrets(tmp_path_factory.mktemp("secrets"))


def can_reach(caller, callee):
    return bool(set(CONTAINERS[caller]["networks"]) & set(CONTAINERS[callee]["networks"]))


@pytest.mark.parametrize("name", ROLES)
def test_each_container_is_given_every_setting_that_it_needs(name, secrets):
    (role, service), container = ROLES[name], CONTAINERS[name]
    needs = SERVICES[service]
    environ = secrets[service] | container.get("environment", {})

    assert container["command"][:2] == [role, service]
    assert container["build"]["args"] == {"SERVICE": service}
    assert container["volumes"] == [f"{service}-secrets:/run/cubemark:ro"]
    assert f"{service}-secrets:/secrets/{service}" in CONTAINERS["secrets"]["volumes"]
    assert set(needs.settings) <= set(environ)
    assert load_settings({key: value for key, value in environ.items() if value}).queue_url or not needs.jobs
    assert ("OPENAI_API_KEY" in environ) == ("outside" in container["networks"]) == needs.calls_models
    assert can_reach(name, "database") == needs.database
    for callee in needs.calls:
        assert environ[f"CUBEMARK_{callee.upper()}_URL"] == f"http://{callee}:{PORT}"
        assert can_reach(name, callee)


@pytest.mark.parametrize("name", ROLES)
def test_each_container_is_confined_and_has_time_to_stop(name):
    container = CONTAINERS[name]

    assert container["read_only"]
    assert container["cap_drop"] == ["ALL"]
    assert "user" not in container
    assert int(container["stop_grace_period"].removesuffix("s")) > STOP_SECONDS[ROLES[name][0]]


def test_the_sandbox_has_no_credentials_and_no_way_out(secrets):
    [network] = CONTAINERS["sandbox"]["networks"]
    neighbours = {name for name, container in CONTAINERS.items() if network in container.get("networks", ())}
    sandbox = Runtime(secrets["sandbox"], None, "sandbox")

    assert COMPOSE["networks"][network]["internal"]
    assert neighbours == {"sandbox", *(name for name, (_, own) in ROLES.items() if "sandbox" in SERVICES[own].calls)}
    assert list(secrets["sandbox"]) == ["CUBEMARK_SANDBOX_TOKEN_HASH"]
    assert sandbox.admits("sandbox", secrets["generation"]["CUBEMARK_SANDBOX_TOKEN"])
    assert not sandbox.admits("sandbox", secrets["sandbox"]["CUBEMARK_SANDBOX_TOKEN_HASH"])


def test_only_the_proxy_is_published_and_every_image_is_pinned():
    assert [name for name, container in CONTAINERS.items() if "ports" in container] == ["proxy"]
    for container in CONTAINERS.values():
        assert "build" in container or re.search(r":\d+\.\d+", container["image"])


def test_secrets_are_made_once_and_differ_between_installations(tmp_path, secrets):
    first = compose_secrets(tmp_path)
    identity = json.loads((tmp_path / "blobs" / "s3.json").read_text())["identities"][0]

    assert compose_secrets(tmp_path) == first
    assert not set(first["cli"].values()) & set(secrets["cli"].values())
    assert (tmp_path / "database" / "password").read_text() == first["voting"]["CUBEMARK_DATABASE_PASSWORD"]
    assert identity["credentials"][0]["secretKey"] == first["export"]["AWS_SECRET_ACCESS_KEY"]


@pytest.mark.slow
def test_compose_reads_the_file_with_nothing_set(tmp_path):
    command = (tool("docker-compose"), "--env-file", os.devnull, "config", "--format", "json")
    started = json.loads(run(*command, cwd=ROOT, env={"HOME": str(tmp_path)}))["services"]

    assert set(started) == {*ROLES, "proxy", "database", "blobs", "queue", "secrets", "prepare"}
    assert started["voting-worker"]["stop_grace_period"] == "2m0s"


@pytest.mark.slow
def test_prepare_makes_the_bucket_and_the_demo_and_can_run_again(tmp_path, secrets, postgres, s3, sqs):
    stores = {**postgres.fresh(), **s3.fresh(), **sqs.fresh(), "CUBEMARK_BLOBS_URL": "s3://made-by-prepare"}
    environ = {**secrets["cli"], **stores, "HOME": str(tmp_path)}

    for _ in range(2):
        run(sys.executable, INFRA / "compose" / "prepare.py", cwd=tmp_path, env=environ)

    assert list(tmp_path.iterdir()) == [], "its working folder is read-only in compose"
    with Platform(environ) as platform:
        assert "demo" in [suite.name for suite in platform.runtime.client(GenerationClient).suites()]
        assert platform.runtime.blobs.keys("builds/")
