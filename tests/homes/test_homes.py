"""A home or a backup that any release wrote opens, whole, in this one."""

import io
import json
import shutil
import zipfile

import pytest
from PIL import Image
from werkzeug.test import Client

from cubemark.platform import Platform
from cubemark_generation.runs.rescoring import rescore
from cubemark_runtime.storage.backups import restore
from tests.homes.record import FOLDER, reply_of
from tests.support.grid_labs import run_models

RELEASES = sorted(path.stem for path in FOLDER.glob("*.zip"))
_OF_THE_MOMENT = {"fitted_at"}
_FILLED_IN = {"score", "lower", "upper"}
"""Where these were null, a board may fill them in: scenes have a score with no judge, and equal scores an interval."""


def as_recorded(now, then):
    """`now`, without the fields that were added since `then`."""
    match now, then:
        case dict(), dict():
            kept = {key: as_recorded(now[key], then[key]) for key in then.keys() & now.keys()}
            filled_in = {key for key in _FILLED_IN if then.get(key, 0) is None}
            return kept | {key: then[key] for key in kept.keys() & (_OF_THE_MOMENT | filled_in)}
        case list(), list() if len(now) == len(then):
            return [as_recorded(*pair) for pair in zip(now, then, strict=True)]
        case float(), float() if now == pytest.approx(then):
            return then
    return now


def check_replies(platform, release):
    with zipfile.ZipFile(FOLDER / f"{release}.zip") as archive:
        recorded = json.loads(archive.read("replies.json"))
    for address, then in recorded["replies"].items():
        assert as_recorded(reply_of(Client(platform), address, recorded["headers"]), then) == then, address
    return recorded["replies"]


@pytest.mark.sqlite
@pytest.mark.parametrize("release", RELEASES)
def test_an_earlier_home_gives_the_same_replies_and_buys_no_sample_again(release, tmp_path):
    shutil.unpack_archive(FOLDER / f"{release}.zip", tmp_path)

    with Platform({"CUBEMARK_HOME": str(tmp_path / "home")}) as platform:
        [before] = check_replies(platform, release)["/api/v1/runs?suite=grid-quick"]["runs"]
        [continued] = run_models(platform, "grid-quick", "mock/good", limit=4)

    assert (continued.id, continued.succeeded) == (before["id"], before["succeeded"] + 1)


@pytest.mark.slow
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
@pytest.mark.parametrize("release", RELEASES)
def test_an_earlier_backup_is_restored_and_its_scenes_are_still_drawn_and_scored(release, database, home, request):
    variables = request.getfixturevalue("postgres").fresh() if database == "postgres" else {}

    with Platform({"CUBEMARK_HOME": str(home), **variables}) as platform:
        restore(platform.runtime, FOLDER / "backups" / f"{release}.zip")
        replies, client = check_replies(platform, release), Client(platform)
        scene = replies["/api/v1/results/scene?suite=scene-quick"]["entries"][0]["scene_id"]
        picture = client.get(f"/api/v1/scenes/{scene}.png").data
        [run] = client.get("/api/v1/runs?suite=scene-quick&model=mock/good").json["runs"]
        changed = list(rescore(platform.runtime, run["id"]))
        board = client.get("/api/v1/leaderboards/scene?suite=scene-quick").json

    assert Image.open(io.BytesIO(picture)).entropy() > 2
    assert changed == [False]
    assert {row["model"]: row["score"] for row in board["rows"]}["demo/detailed"] > 0
