"""Results as flat rows of JSON Lines or CSV, and a grid run's replies as predictions."""

import json
import tempfile
from collections.abc import Callable, Iterable
from typing import Any, TextIO

from pydantic_core import to_json
from sqlmodel import select

from cubemark_generation.tables import RunSampleRow, SampleRow, TaskRow
from cubemark_runtime.storage.database import Database
from cubemark_schema.models import Usage
from cubemark_schema.runs import Result
from cubemark_schema.suites import Task
from cubemark_schema.text.csv_text import write_csv

_COLUMNS = [
    *("run_id", "suite", "fingerprint", "model", "settings", "provenance", "version"),
    *("id", "task_id", "repeat", "outcome", "failure", "calls"),
    *(f"{kind}_tokens" for kind in Usage.model_fields),
    *("seconds", "cost_usd", "result", "score", "judge"),
]


def tasks_of_samples(database: Database, run_id: str) -> dict[str, Task]:
    """The task of each of a run's samples, by the sample's id, even if it has since left the suite."""
    query = select(RunSampleRow, TaskRow).select_from(RunSampleRow).join(SampleRow).join(TaskRow)
    with database.read() as session:
        found = session.exec(query.where(RunSampleRow.run_id == run_id))
        return {member.sample_id: Task(id=member.task_id, **task.model_dump()) for member, task in found}


def _figures(result: Result) -> dict[str, Any]:
    """The columns that depend on the track."""
    size = {key: value for key, value in (result.result or {}).items() if key == "block_count"}
    return size | result.figures


def flat_row(result: Result) -> dict[str, Any]:
    fields = result.model_dump(mode="json", exclude={"attempts"} if result.attempts is None else None)
    tokens = {f"{kind}_tokens": getattr(result.usage, kind, None) for kind in Usage.model_fields}
    return fields | tokens | _figures(result)


def _write_jsonl(file: TextIO, results: Iterable[Result]) -> None:
    for result in results:
        file.write(to_json(flat_row(result)).decode() + "\n")


def _write_csv(file: TextIO, results: Iterable[Result]) -> None:
    """The header names every track's figures, so the rows wait in a temporary file until all are known."""
    figures: dict[str, Any] = {}
    with tempfile.TemporaryFile() as rows:
        for result in results:
            figures |= _figures(result)
            rows.write(json.dumps(flat_row(result)).encode() + b"\n")
        rows.seek(0)
        write_csv(file, [*_COLUMNS, *figures], map(json.loads, rows))


WRITERS: dict[str, Callable[[TextIO, Iterable[Result]], None]] = {"jsonl": _write_jsonl, "csv": _write_csv}


def write_predictions(file: TextIO, results: Iterable[Result]) -> None:
    """Replies as `cubemark grid evaluate` and Grid-Bench read them. Takes results that have their attempts."""
    for result in results:
        if result.attempts:
            file.write(json.dumps({"public_id": result.task_id, "response": result.attempts[0].reply.text}) + "\n")
