import json

import pytest
from typer.testing import CliRunner
from werkzeug.test import Client

from cubemark.commands import arena, leaderboard, rate
from cubemark_runtime.auth.keys import Keys
from cubemark_schema.errors import BadInput
from cubemark_voting.boards import RatedBoards
from load import crowd

SUITE = "voxel-64"


@pytest.fixture
def command(runtime, home, monkeypatch):
    """Over a large board, on which a bot has also voted."""
    suite = RatedBoards(runtime).suite(SUITE)
    crowd.add_entrants(runtime, suite, 4)
    crowd.add_votes(runtime, suite, 4, 2500)
    monkeypatch.setenv("CUBEMARK_HOME", str(home))
    monkeypatch.chdir(home)
    return lambda module, *arguments: CliRunner().invoke(module.app, arguments, catch_exceptions=False).stdout


@pytest.fixture
def site(platform, command):
    client = Client(platform)
    for _ in range(30):
        token = client.get(f"/api/v1/arena/matchup?suite={SUITE}").json["token"]
        client.post("/api/v1/arena/votes", json={"token": token, "choice": "right"})
    return client


@pytest.mark.usefixtures("site")
def test_an_operator_excludes_a_bot_and_anyone_reproduces_the_board(command):
    [bot] = [
        each for each in json.loads(command(arena, "voters", SUITE, "--json"))["suspects"] if each["kind"] == "voter"
    ]
    assert "Chose right in 100% of 30 votes" in command(arena, "voters", SUITE)

    assert command(arena, "exclude", bot["id"]) == f"The voter {bot['id']} is excluded.\n"
    command(arena, "retire", "demo/000")
    command(arena, "export", SUITE, "-o", "votes.csv")

    board = json.loads(command(leaderboard, SUITE, "--json"))
    again = json.loads(command(rate, "votes.csv", "--json"))
    assert (board["vote_count"], board["excluded_votes"], again["vote_count"]) == (2530, 30, 2500)
    assert [row["model"] for row in board["rows"] if row["retired"]] == ["demo/000"]
    for field in ("model", "rating", "lower", "upper"):
        assert [row[field] for row in again["rows"]] == [row[field] for row in board["rows"]]
    command(arena, "restore", bot["id"])
    assert json.loads(command(leaderboard, SUITE, "--json"))["excluded_votes"] == 0


def test_one_wrong_name_makes_no_ruling_at_all(command):
    with pytest.raises(BadInput, match="no model named 'oak'"):
        command(arena, "retire", "demo/001", "oak")

    assert json.loads(command(arena, "voters", SUITE, "--json"))["rulings"] == []


def test_the_operator_does_the_same_on_a_page(site, runtime, command):
    assert site.get("/voters").status_code == site.post("/voters", data={"kind": "model"}).status_code == 401
    site.post("/sign-in", data={"key": Keys(runtime.database).create("warden", "admin")[0]})
    ruling = {"kind": "model", "subject": "demo/002", "reason": "<b>gone</b>"}

    page = site.post(f"/voters?suite={SUITE}", data=ruling, follow_redirects=True)

    assert "&lt;b&gt;gone" in page.text
    assert "demo/002 (demo, retired)" in command(leaderboard, SUITE)
    site.post("/voters", data=ruling | {"barred": "False"})
    assert "retired" not in command(leaderboard, SUITE)
