import json

from typer.testing import CliRunner
from werkzeug.test import Client

from cubemark.commands.leaderboard import app
from tests.support.processes import cubemark


def test_a_run_and_a_vote_reach_the_leaderboard(home, platform):
    runner = CliRunner(env={"CUBEMARK_HOME": str(home)})
    run = cubemark(home, "run", "voxel-64", "--model", "mock/good", "--model", "mock/plain", "--limit", 1)
    assert run.returncode == 0, run.stderr
    unvoted = json.loads(runner.invoke(app, ["voxel-64", "--json"]).stdout)
    voter = Client(platform)
    token = voter.get("/api/v1/arena/matchup").json["token"]
    winner = voter.post("/api/v1/arena/votes", json={"token": token, "choice": "right"}).json["right"]["model"]

    printed = runner.invoke(app, ["voxel-64"]).stdout

    assert [(row["model"], row["rating"]) for row in unvoted["rows"]] == [("mock/good", None), ("mock/plain", None)]
    assert f"{winner} (demo)" in next(line for line in printed.splitlines() if "(demo)" in line)
    assert "Votes: 1." in printed


def test_an_unknown_suite_exits_2(home):
    done = cubemark(home, "leaderboard", "nowhere")

    assert done.returncode == 2
    assert "cubemark suites" in done.stderr
