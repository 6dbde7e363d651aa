"""Finding and reading a grid set's files. It stands apart from `tracks`, so that evaluating a file starts quickly."""

from collections.abc import Iterator
from pathlib import Path

from cubemark_schema.errors import BadInput
from cubemark_schema.text.reading import MEGABYTE, read_text
from cubemark_tracks.grid.dataset import RELEASED_FILE, DatasetRow, distinct_rows, generated_rows, parse_dataset

MAX_FILE_BYTES = 2000 * MEGABYTE


def read_dataset(path: Path) -> list[DatasetRow]:
    """Every row of a JSONL file or of a folder, in order."""
    candidates = [path / RELEASED_FILE, path / "benchmark.jsonl"] if path.is_dir() else [path]
    if file := next(filter(Path.exists, candidates), None):
        return parse_dataset(read_text(file, MAX_FILE_BYTES), str(file))
    if not (files := sorted(path.rglob("instances.jsonl"))):
        raise BadInput(
            f"Found no {RELEASED_FILE}, benchmark.jsonl or instances.jsonl at {path}. "
            "Make a set with `cubemark grid generate`, or fetch one with `cubemark grid download`."
        )
    return distinct_rows([row for file in files for row in _read_generated(file)], str(path))


def _read_generated(file: Path) -> Iterator[DatasetRow]:
    gold = file.with_name("gold.jsonl")
    return generated_rows(read_text(file, MAX_FILE_BYTES), str(file), read_text(gold, MAX_FILE_BYTES), str(gold))
