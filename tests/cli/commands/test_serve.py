import socket
import time

import httpx

from tests.support.processes import cubemark, server


def test_a_first_start_has_a_demo_with_no_votes_and_carries_out_runs(home):
    key = cubemark(home, "keys", "create", "me", "--scope", "admin").stdout.strip()

    with server(home) as address, httpx.Client(base_url=f"{address}/api/v1", trust_env=False) as client:
        board = client.get("/leaderboards/voxel?suite=demo").json()
        matchup = client.get("/arena/matchup").json()
        started = client.post(
            "/runs",
            json={"suites": ["voxel-64"], "models": ["mock/good"], "limit": 1},
            headers={"Authorization": f"Bearer {key}"},
        )
        deadline = time.monotonic() + 60
        while not (rows := client.get("/leaderboards/voxel?suite=voxel-64").json()["rows"]):
            assert time.monotonic() < deadline, started.text
            time.sleep(0.1)

    assert (board["vote_count"], board["task_count"]) == (0, 6)
    assert [(row["provenance"], row["coverage"], row["failure_rate"]) for row in board["rows"]] == [("demo", 1, 0)] * 3
    assert matchup["prompt"]
    assert rows[0]["model"] == "mock/good"


def test_a_port_in_use_is_one_clear_error(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cubemark(home, "serve", "--port", taken.getsockname()[1])

    assert done.returncode == 1
    assert "--port" in done.stderr
