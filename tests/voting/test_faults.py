"""A real server on loopback, killed or swamped."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil
import pytest

from cubemark.platform import Platform
from cubemark_voting.boards import RatedBoards
from cubemark_voting.tokens import open_token
from load import crowd
from load.stack import environment, serving
from tests.support.back_ends import wait_for
from tests.support.needs import ROOT

pytestmark = pytest.mark.slow

MATCHUP = "/api/v1/arena/matchup?suite=voxel-64"
VOTES = "/api/v1/arena/votes"


@pytest.fixture
def database(request):
    return request.getfixturevalue("postgres").fresh() if getattr(request, "param", "") == "postgres" else {}


@pytest.fixture
def runtime(tmp_path, database):
    with Platform(environment(tmp_path, **database)) as platform:
        crowd.add_entrants(platform.runtime, RatedBoards(platform.runtime).suite("voxel-64"), 3)
        yield platform.runtime


def vote(client):
    token = client.get(MATCHUP).json().get("token", "")
    return token, client.post(VOTES, json={"token": token, "choice": "left"})


@pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)
def test_kill_9_under_load_loses_no_acknowledged_vote(tmp_path, database, runtime):
    acknowledged = []

    def vote_until_it_dies(address):
        with httpx.Client(base_url=address, timeout=30) as client, suppress(httpx.TransportError):
            for _ in range(2000):
                token, response = vote(client)
                if response.status_code == 201:
                    acknowledged.append(open_token(runtime.sealer, token).matchup)

    with ThreadPoolExecutor(8) as pool, serving(tmp_path, **database) as server:
        voters = [pool.submit(vote_until_it_dies, server.address) for _ in range(8)]
        wait_for(lambda: len(acknowledged) > 150)
        master = psutil.Process(server.pid)
        for process in [master, *master.children()]:
            process.send_signal(signal.SIGKILL)

    with runtime.database.connect() as connection:
        stored = set(connection.exec_driver_sql("SELECT matchup FROM votes").scalars())
    assert [voter.result() for voter in voters] == [None] * 8
    assert set(acknowledged) <= stored
    assert len(stored) <= len(acknowledged) + 8


def test_a_server_that_cannot_keep_up_sheds_load_and_recovers(tmp_path, runtime):
    with serving(tmp_path) as server, httpx.Client(base_url=server.address, timeout=60) as client:
        bodies = [json.dumps({"token": client.get(MATCHUP).json()["token"], "choice": "tie"}) for _ in range(60)]

        def send(body):
            return client.post(VOTES, content=body, headers={"Content-Type": "application/json"})

        with ThreadPoolExecutor(len(bodies)) as pool, runtime.database.begin():
            sent = [pool.submit(send, body) for body in bodies]
            wait_for(lambda: sum(not request.done() for request in sent) <= 1, 20)
            meanwhile = client.get(MATCHUP)
        refused = [request.result() for request in sent if request.result().status_code != 201]

        assert len(refused) == 59
        assert {(response.status_code, response.headers["Retry-After"]) for response in refused} == {(503, "1")}
        assert any("more requests than it can answer" in response.text for response in refused)
        assert meanwhile.status_code == 200
        assert {send(body).status_code for body in bodies} == {200, 201}
        assert client.get("/api/v1/leaderboards/voxel?suite=voxel-64").json()["vote_count"] == 60


def test_the_load_test_writes_its_report_and_finds_every_vote_stored(tmp_path):
    options = ["--users", "10", "--seconds", "6", "--report", str(tmp_path / "report.html")]

    done = subprocess.run(
        [sys.executable, "-m", "load", *options], cwd=ROOT, capture_output=True, text=True, timeout=240
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert "Votes acknowledged" in done.stdout
    assert "matchup" in (tmp_path / "report.html").read_text()
