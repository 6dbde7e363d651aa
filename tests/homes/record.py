"""`python -m tests.homes.record` stores a small home as this version writes it, its backup, and the API's replies.

Run it once for each release that changes a stored format. Never change or remove an earlier release's file.
"""

import hashlib
import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from werkzeug.test import Client

from cubemark.platform import Platform
from cubemark_runtime.storage.backups import back_up
from tests.api.tour import Tour
from tests.support.grid_labs import run_models
from tests.support.teams import work

FOLDER = Path(__file__).parent
OPERATIONS = (
    "list_runs",
    "show_run",
    "list_attempts",
    "list_entries",
    "show_voxel_leaderboard",
    "download_votes",
    "list_grid_results",
    "show_grid_leaderboard",
    "list_scene_results",
    "show_scene_leaderboard",
    "show_submission",
    "show_receipt",
    "list_submitted_entries",
    "show_puzzle_leaderboard",
    "list_puzzle_answers",
    "list_tool_results",
    "list_verdicts",
)


def reply_of(client, address, headers):
    response = client.get(address, headers=headers)
    assert response.status_code == 200, (address, response.text)
    return response.json if response.is_json else hashlib.sha256(response.data).hexdigest()


def record(folder, backup):
    with Platform({"CUBEMARK_HOME": str(folder / "home")}) as platform:
        tour = Tour(platform, "grid-quick")
        run_models(platform, "scene-quick", "mock/good", limit=1)
        work(platform)
        addresses = [tour.visits[name].response.request.full_path for name in OPERATIONS]
        for name in ("download_build", "download_scene"):
            addresses.append(tour.visits[name].response.request.path.replace(".glb", ".json"))
    shutil.rmtree(folder / "home" / "blobs" / "exports")
    # Afresh, so that nothing comes from a cache.
    with Platform({"CUBEMARK_HOME": str(folder / "home")}) as platform:
        headers = tour.operator.headers
        replies = {address: reply_of(Client(platform), address, headers) for address in addresses}
        back_up(platform.runtime, backup)
    (folder / "replies.json").write_text(json.dumps({"headers": headers, "replies": replies}))

    with closing(sqlite3.connect(folder / "home" / "cubemark.db")) as database:
        database.execute("VACUUM")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(scratch), FOLDER / "backups" / f"{version('cubemark')}.zip")
        shutil.make_archive(str(FOLDER / version("cubemark")), "zip", scratch)
