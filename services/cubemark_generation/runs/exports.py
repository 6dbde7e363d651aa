"""Results as JSON Lines and as CSV, and a grid run's replies as predictions."""

import json
from collections.abc import Callable, Iterable
from typing import TextIO

from cubemark_schema.models import Usage
from cubemark_schema.runs import Result
from cubemark_schema.text.csv_text import write_csv

_COLUMNS = [
    *("run_id", "suite", "fingerprint", "model", "settings", "provenance", "version"),
    *("id", "task_id", "repeat", "outcome", "failure", "calls"),
    *(f"{kind}_tokens" for kind in Usage.model_fields),
    *("seconds", "cost_usd", "result"),
]


def _write_jsonl(file: TextIO, results: Iterable[Result]) -> None:
    for result in results:
        file.write(result.model_dump_json(exclude={"attempts"} if result.attempts is None else None) + "\n")


def _write_csv(file: TextIO, results: Iterable[Result]) -> None:
    rows = (dict(result) | {f"{kind}_tokens": count for kind, count in result.usage or ()} for result in results)
    write_csv(file, _COLUMNS, rows)


WRITERS: dict[str, Callable[[TextIO, Iterable[Result]], None]] = {"jsonl": _write_jsonl, "csv": _write_csv}


def write_predictions(file: TextIO, results: Iterable[Result]) -> None:
    """Replies as `cubemark grid evaluate` and Grid-Bench read them. Takes results that have their attempts."""
    for result in results:
        if result.attempts:
            file.write(json.dumps({"public_id": result.task_id, "response": result.attempts[0].reply.text}) + "\n")
