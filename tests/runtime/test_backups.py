import zipfile

import pytest
from werkzeug.test import Client

from cubemark.platform import Platform
from cubemark.running import carry_out, plan_runs
from cubemark_generation.runs.runner import Runner, Watcher
from cubemark_runtime.auth.keys import Keys
from cubemark_runtime.storage.backups import back_up, restore
from cubemark_schema.base import Shape
from cubemark_schema.errors import BadInput, Conflict
from cubemark_schema.runs import RunOptions
from tests.support.back_ends import on_back_ends

VIEWS = ("/api/v1/runs", "/api/v1/arena/entries?suite=voxel-64")
ODD_TEXT = "nul \0, mark \ufdd00, \U0001f9ca"


def enqueue(runtime, kind):
    with runtime.database.begin() as transaction:
        runtime.queue.enqueue(transaction, kind, Shape())


def views(platform):
    return [Client(platform).get(path).json for path in VIEWS]


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("laptop")
    with Platform({"CUBEMARK_HOME": str(folder / "home")}) as platform:
        runtime = platform.runtime
        plan = plan_runs(runtime, ["voxel-64"], ["mock/good"], RunOptions(limit=1))
        carry_out(platform, Runner(runtime, plan), Watcher())
        enqueue(runtime, ODD_TEXT)
        platform.key, _ = Keys(runtime.database).create("me", "admin")
        platform.backup = folder / "backup.zip"
        platform.contents = back_up(runtime, platform.backup)
        yield platform


@on_back_ends("embedded", "postgres+s3")
def test_an_installation_moves_to_other_back_ends_and_back(laptop, platform, runtime, tmp_path):
    assert restore(runtime, laptop.backup) == laptop.contents
    assert (laptop.contents.rows["attempts"], laptop.contents.blobs) == (1, 1)
    assert (views(platform), runtime.secret) == (views(laptop), laptop.runtime.secret)
    assert Keys(runtime.database).require(f"Bearer {laptop.key}", "admin").name == "me"

    enqueue(runtime, "later")
    back_up(runtime, tmp_path / "again.zip")
    with Platform({"CUBEMARK_HOME": str(tmp_path / "third")}) as third:
        restore(third.runtime, tmp_path / "again.zip")

        assert views(third) == views(laptop)
        assert third.runtime.queue.claim([ODD_TEXT]).id < third.runtime.queue.claim(["later"]).id
        [key] = laptop.runtime.blobs.keys()
        assert third.runtime.blobs.get(key) == laptop.runtime.blobs.get(key)


def test_a_backup_is_its_owners_alone_and_is_never_overwritten(laptop):
    assert laptop.backup.stat().st_mode & 0o077 == 0
    with pytest.raises(Conflict, match="already exists"):
        back_up(laptop.runtime, laptop.backup)


def test_an_installation_with_rows_is_left_alone(laptop, runtime):
    Keys(runtime.database).create("other", "submit")

    with pytest.raises(Conflict, match="rows in keys"):
        restore(runtime, laptop.backup)
    assert runtime.blobs.keys() == []


def test_only_the_blobs_of_an_interrupted_restore_may_be_there_already(laptop, runtime):
    [key] = laptop.runtime.blobs.keys()
    runtime.blobs.put(key, b"another's")
    with pytest.raises(Conflict, match="already has blobs"):
        restore(runtime, laptop.backup)

    runtime.blobs.put(key, laptop.runtime.blobs.get(key))
    assert restore(runtime, laptop.backup) == laptop.contents


def test_another_configured_secret_has_to_be_kept_on_purpose(laptop, home):
    with Platform({"CUBEMARK_HOME": str(home), "CUBEMARK_SECRET": "s" * 32}) as platform:
        with pytest.raises(Conflict, match="--keep-secret"):
            restore(platform.runtime, laptop.backup)

        assert restore(platform.runtime, laptop.backup, keep_secret=True) == laptop.contents


@pytest.mark.parametrize("damage", ["cut", "changed", "missing", "newer"])
def test_a_damaged_backup_is_refused_before_anything_is_written(laptop, runtime, tmp_path, damage):
    path = tmp_path / "damaged.zip"
    with zipfile.ZipFile(laptop.backup) as whole, zipfile.ZipFile(path, "w") as copy:
        for name in whole.namelist():
            data = whole.read(name)
            if damage == "newer":
                data = data.replace(b'"format": 1', b'"format": 2')
            if not name.startswith("blobs/") or damage != "missing":
                copy.writestr(name, data[::-1] if name.startswith("blobs/") and damage == "changed" else data)
    if damage == "cut":
        path.write_bytes(path.read_bytes()[:-100])

    with pytest.raises(BadInput, match=r"damaged\.zip"):
        restore(runtime, path)
    assert runtime.blobs.keys() == []
