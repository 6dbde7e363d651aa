"""Scenes in the arena, through all the services."""

import shutil

import pytest
from werkzeug.test import Client

from cubemark.platform import Platform
from tests.homes.record import FOLDER
from tests.support.grid_labs import run_models

BOARD = "/api/v1/arena/leaderboard?suite=scene-quick"


@pytest.mark.slow
def test_finished_scenes_are_scored_and_voted_on_blind(platform):
    run_models(platform, "scene-quick", "mock/good", "mock/rows", limit=1)
    voter = Client(platform)

    matchup = voter.get("/api/v1/arena/matchup?suite=scene-quick").json
    url = matchup["left"]["url"]
    glb, blind = voter.get(url), voter.get(url.replace(".glb", ".json")).json
    winner = voter.post("/api/v1/arena/votes", json={"token": matchup["token"], "choice": "left"}).json["left"]
    named = voter.get(f"/api/v1/scenes/{winner['build_id']}.json").json

    assert glb.data.startswith(b"glTF")
    assert winner["build_id"] not in url + str(glb.headers)
    assert [actor["id"] for actor in blind["actors"]] == [str(number) for number in range(len(named["actors"]))]
    assert [actor["position"] for actor in blind["actors"]] == [actor["position"] for actor in named["actors"]]
    assert voter.get(url.replace(".glb", ".png")).status_code == 403
    first, _ = voter.get(BOARD).json["rows"]
    assert (first["model"], first["wins"], first["at_equal_size"]) == (winner["model"], 1, None)
    assert "1 won, 0 lost, 0 tied" in voter.get(f"/models/{winner['model']}").text
    assert len(voter.get("/api/v1/leaderboards/scene?suite=scene-quick").json["rows"]) == 2


def test_a_client_that_names_no_track_is_offered_only_builds(platform):
    client = Client(platform)

    def tracks(query):
        return {suite["track"] for suite in client.get(f"/api/v1/arena/suites?{query}").json["suites"]}

    assert [tracks(""), tracks("track=scene"), tracks("track=all")] == [{"voxel"}, {"scene"}, {"voxel", "scene"}]
    assert client.get("/api/v1/arena/suites?track=grid").status_code == 404
    assert client.get("/api/v1/leaderboards/voxel?suite=scene-quick").status_code == 404


@pytest.mark.sqlite
def test_the_scenes_of_a_released_home_are_in_the_arena(tmp_path):
    shutil.unpack_archive(FOLDER / "0.1.0.zip", tmp_path)

    with Platform({"CUBEMARK_HOME": str(tmp_path / "home")}) as platform:
        client = Client(platform)
        entries = client.get("/api/v1/arena/entries?suite=scene-quick").json["entries"]
        scored = client.get("/api/v1/results/scene?suite=scene-quick").json["entries"]

    ran = {(each["model"], each["scene_id"]) for each in scored if "(by " not in each["model"]}
    assert {(each["model"], each["build_id"]) for each in entries} == ran != set()
