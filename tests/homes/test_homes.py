"""A home that any release wrote opens, whole, in this one."""

import json
import shutil

import pytest
from werkzeug.test import Client

from cubemark.platform import Platform
from tests.homes.record import FOLDER, reply_of
from tests.support.grid_labs import run_models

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


@pytest.mark.parametrize("release", sorted(path.stem for path in FOLDER.glob("*.zip")))
def test_an_earlier_home_gives_the_same_replies_and_buys_no_sample_again(release, tmp_path):
    shutil.unpack_archive(FOLDER / f"{release}.zip", tmp_path)
    recorded = json.loads((tmp_path / "replies.json").read_text())

    with Platform({"CUBEMARK_HOME": str(tmp_path / "home")}) as platform:
        for address, then in recorded["replies"].items():
            assert as_recorded(reply_of(Client(platform), address, recorded["headers"]), then) == then, address
        [before] = recorded["replies"]["/api/v1/runs?suite=grid-quick"]["runs"]
        [continued] = run_models(platform, "grid-quick", "mock/good", limit=4)

    assert (continued.id, continued.succeeded) == (before["id"], before["succeeded"] + 1)
