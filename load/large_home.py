"""Filling a throwaway home with many entrants' runs, by copying a few mock runs row for row."""

import subprocess
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, MetaData

from cubemark_generation.runs.entrants import Entrant, make_entrant, register
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.database import Database
from cubemark_schema.base import content_hash
from cubemark_schema.models import ModelSpec
from load.stack import CUBEMARK, environment

MOCKS = {
    "voxel-64": "mock/good",
    "voxel-256": "mock/good",
    "scene-research": "mock/rows",
    "puzzle-main": "mock/greedy",
    "grid-main": "mock/copy",
}
"""The runs that are copied. The first suite's contenders are numbered as `crowd.add_votes` expects."""

_SHARED = ("suites", "tasks", "suite_tasks", "budgets", "scene_scores", "entry_revisions")
_ROWS_AT_ONCE = 5000

Row = dict[str, Any]
"""As the database's driver has it, so JSON is text."""


def label(number: int) -> str:
    return f"made-up/{number:03}"


def run_mocks(folder: Path) -> None:
    for suite, model in MOCKS.items():
        command = [*CUBEMARK, "run", suite, "--model", model]
        subprocess.run(command, cwd=folder, env=environment(folder), capture_output=True, check=True)


def multiply(seed: Database, target: Runtime, entrants: Mapping[str, int], share: float = 1) -> None:
    """Give each suite its number of entrants, each with a run of this share of the suite's tasks, as by `--limit`.

    The copies name the same builds and scenes as the mock runs, so the two homes should have the same blobs.
    """
    specs = [ModelSpec(model=f"openai/made-up-{at}", label=label(at)) for at in range(max(entrants.values()))]
    made_up = [make_entrant(spec, {}) for spec in specs]
    with target.database.write() as session:
        for entrant in made_up:
            register(session, entrant)
    with seed.connect() as reading, target.database.begin() as writing:
        if writing.dialect.name == "sqlite":
            # Rows arrive in the order of no index, so the usual cache would be read and written for every one.
            writing.exec_driver_sql("PRAGMA cache_size = -500000")
        for table in _SHARED:
            _add(writing, table, _rows(reading, table))
        for suite in MOCKS:
            [run] = _rows(reading, "runs", f"suite = '{suite}'")
            _RunCopier(reading, run, share).write(writing, made_up[: entrants[suite]])
        target.database.continue_ids(writing, _reflected(writing).tables["contenders"])


def copy_summaries(source: Database, target: Database) -> None:
    """Give every entrant the first one's stored summaries, from a home in which it has the same runs.

    They are what a first start would work out, which takes minutes.
    """
    names = "SELECT label, model_id, suite, runs.id FROM runs JOIN models ON models.id = model_id ORDER BY label"
    with source.connect() as reading, target.begin() as writing:
        runs: dict[tuple[str, str], dict[str, str]] = {}
        for name, model_id, suite, run_id in writing.exec_driver_sql(names):
            runs.setdefault((name, model_id), {})[suite] = run_id
        (first, first_runs), *_ = runs.items()
        own = list(_rows(reading, "summaries", f"subject LIKE '%/{first[0]}' OR subject LIKE '{first[1]}/%'"))
        for entrant, its_runs in runs.items():
            new = dict(zip(first, entrant, strict=True)) | {first_runs[suite]: each for suite, each in its_runs.items()}
            _add(writing, "summaries", ({name: _renamed(value, new) for name, value in row.items()} for row in own))


def copy_tables(source: Database, target: Database) -> None:
    """From SQLite into an empty PostgreSQL. Unlike a restore, it checks nothing, and so takes a tenth of the time."""
    with source.connect() as reading, target.begin() as writing:
        # With no triggers, foreign keys are not checked and summaries are not deleted.
        writing.exec_driver_sql("SET LOCAL session_replication_role = replica")
        for table in _reflected(writing).sorted_tables:
            if table.name != "alembic_version":
                _add(writing, table.name, _rows(reading, table.name))
                target.continue_ids(writing, table)
        writing.exec_driver_sql("ANALYZE")


class _RunCopier:
    def __init__(self, seed: Connection, run: Row, share: float) -> None:
        self._seed, self._run = seed, run
        members = sorted(_rows(seed, "run_samples", f"run_id = '{run['id']}'"), key=lambda row: row["position"])
        self._members = members[: max(1, int(share * len(members)))]
        self._samples = {row["id"]: row for row in self._its("samples")}
        self._tasks = {self._samples[member["sample_id"]]["task_hash"] for member in self._members}

    def write(self, target: Connection, entrants: Sequence[Entrant]) -> None:
        run, ids = self._run, {}
        for entrant in entrants:
            for task in self._tasks:
                ids[entrant.id, task] = content_hash([entrant.id, run["conditions_hash"], task, 0, 0])[:24]

        def copies(rows: Iterable[Row], key: str) -> Iterator[tuple[Row, Entrant]]:
            """Each entrant's copy of the rows, which name their sample in `key`."""
            kept = [(row, task) for row in rows if (task := self._samples[row[key]]["task_hash"]) in self._tasks]
            return ((row | {key: ids[each.id, task]}, each) for each in entrants for row, task in kept)

        run_ids = {each.id: content_hash([run["suite"], each.id, run["conditions_hash"], 0])[:12] for each in entrants}
        runs = [
            run | {"id": run_ids[each.id], "model_id": each.id, "started_at": time.time() - 86_400 * at}
            for at, each in enumerate(entrants)
        ]
        _add(target, "runs", runs)
        _add(target, "samples", (row | {"model_id": by.id} for row, by in copies(self._samples.values(), "id")))
        members = copies(self._members, "sample_id")
        _add(target, "run_samples", (row | {"run_id": run_ids[by.id]} for row, by in members))
        attempts = _rows(self._seed, "attempts", f"sample_id IN (SELECT id FROM samples WHERE {self._conditions})")
        _add(target, "attempts", (row for row, _ in copies(attempts, "sample_id")))

        scored = self._its("scored_entrants")
        _add(target, "scored_entrants", (row | _named(each) for each in entrants for row in scored))
        results = copies(self._its("scored_results"), "sample_id")
        _add(target, "scored_results", (row | _named(by) for row, by in results))

        first = 1 + target.exec_driver_sql("SELECT count(*) FROM contenders").scalar_one()
        built = [row | _named(each) for row in self._its("contenders") for each in entrants]
        built = [row | {"id": at} for at, row in enumerate((r for r in built if r["task_hash"] in self._tasks), first)]
        numbers = {(row["task_hash"], row["model"]): row["id"] for row in built}
        _add(target, "contenders", built)
        entries = (row | _named(by) for row, by in copies(self._its("entries"), "sample_id"))
        _add(target, "entries", (row | {"contender_id": numbers[row["task_hash"], row["model"]]} for row in entries))

    @property
    def _conditions(self) -> str:
        return f"conditions_hash = '{self._run['conditions_hash']}'"

    def _its(self, table: str) -> list[Row]:
        return list(_rows(self._seed, table, self._conditions))


def _renamed(text: str, new: Mapping[str, str]) -> str:
    for old, name in new.items():
        text = text.replace(old, name)
    return text


def _named(entrant: Entrant) -> Row:
    return {"model": entrant.identity.label, "provenance": entrant.provenance}


def _reflected(connection: Connection) -> MetaData:
    metadata = MetaData()
    metadata.reflect(connection)
    return metadata


def _rows(connection: Connection, table: str, where: str = "1 = 1") -> Iterator[Row]:
    found = connection.exec_driver_sql(f"SELECT * FROM {table} WHERE {where}")
    columns = list(found.keys())
    return (dict(zip(columns, row, strict=True)) for row in found)


def _add(connection: Connection, table: str, rows: Iterable[Row]) -> None:
    rest = iter(rows)
    if (first := next(rest, None)) is None:
        return
    columns = ", ".join(f'"{name}"' for name in first)
    values = (tuple(row.values()) for row in chain([first], rest))
    if connection.dialect.name == "sqlite":
        statement = f"INSERT INTO {table} ({columns}) VALUES ({', '.join('?' * len(first))})"
        while some := list(islice(values, _ROWS_AT_ONCE)):
            connection.exec_driver_sql(statement, some)
        return
    driver: Any = connection.connection.driver_connection
    with driver.cursor() as cursor, cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
        for row in values:
            copy.write_row(row)
