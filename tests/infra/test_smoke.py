"""`docker compose up` from nothing, where there is an engine to run it."""

import os
import secrets

import httpx
import pytest

from tests.support.back_ends import free_ports, wait_for
from tests.support.infra import run
from tests.support.needs import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def engine():
    import docker

    # CI has no engine, so these skips are plain ones.
    if not os.environ.get("CUBEMARK_TEST_DOCKER"):
        pytest.skip("set CUBEMARK_TEST_DOCKER=1 to build and start the whole of compose on your Docker engine")
    try:
        return docker.from_env()
    except docker.errors.DockerException as error:
        pytest.skip(f"there is no Docker engine: {error}")


@pytest.fixture(scope="module")
def stack(engine):
    """The site's address, and the containers by service."""
    [port] = free_ports(1)
    project = f"cubemark-smoke-{secrets.token_hex(4)}"
    compose = ("docker", "compose", "--project-name", project, "--env-file", os.devnull)
    options = {"cwd": ROOT, "env": {**os.environ, "CUBEMARK_LISTEN": f"127.0.0.1:{port}"}, "timeout": 1800}
    try:
        run(*compose, "up", "--build", "--detach", **options)
        running = engine.containers.list(filters={"label": f"com.docker.compose.project={project}"})
        containers = {container.labels["com.docker.compose.service"]: container for container in running}
        wait_for(lambda: all(map(is_well, containers.values())), 180)
        yield f"http://127.0.0.1:{port}", containers
    finally:
        run(*compose, "down", "--volumes", "--rmi", "local", **options)


def is_well(container):
    container.reload()
    return container.status == "running" and container.health in ("healthy", "unknown")


def test_a_visitor_sees_a_matchup_and_votes(stack):
    with httpx.Client(base_url=stack[0], timeout=30) as visitor:
        # The demo's builds reach the arena through the queue and voting's worker.
        matchup = wait_for(
            lambda: (found := visitor.get("/api/v1/arena/matchup?suite=demo")).is_success and found.json()
        )

        assert visitor.get("/").status_code == 200
        assert visitor.get(matchup["left"]["url"]).status_code == 200
        assert visitor.post("/api/v1/arena/votes", json={"token": matchup["token"], "choice": "tie"}).status_code == 201
        assert visitor.get("/metrics").status_code == 404


def test_the_sandbox_is_read_only_and_has_no_route_out(stack):
    sandbox = stack[1]["sandbox"]
    routes = sandbox.exec_run(["cat", "/proc/net/route"]).output.decode().splitlines()[1:]

    assert sandbox.attrs["HostConfig"]["ReadonlyRootfs"]
    assert "00000000" not in [route.split()[1] for route in routes]
