"""Scenes that were made before the arena showed scenes are entered in it when their home is upgraded."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from cubemark_runtime.storage.database import Sqlite

SCENE_SAMPLES = "SELECT sample_id FROM run_samples JOIN runs ON runs.id = run_id WHERE track = 'scene'"


@pytest.mark.slow
def test_a_scene_that_overflowed_its_servers_context_is_no_forfeit(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("0.1.0.zip")) as home:
        path = Path(home.extract(next(name for name in home.namelist() if name.endswith("cubemark.db")), tmp_path))
    with closing(sqlite3.connect(path, isolation_level=None)) as old:
        overflowed, *others = {sample_id for (sample_id,) in old.execute(SCENE_SAMPLES)}
        old.execute("UPDATE samples SET outcome = 'context_overflow' WHERE id = ?", [overflowed])

    with closing(Sqlite(path)) as database:
        database.migrate()
        with database.connect() as connection:
            entered = set(connection.exec_driver_sql("SELECT sample_id FROM entries").scalars())

    assert overflowed not in entered
    assert entered.intersection(others)
