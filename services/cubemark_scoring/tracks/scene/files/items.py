"""Score records and rows of results or ratings, from JSON, JSON Lines and CSV files and folders of them."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from cubemark_schema.errors import BadInput
from cubemark_schema.text.csv_text import read_csv
from cubemark_schema.text.reading import MEGABYTE, numbered_lines, read_text
from cubemark_scoring.tracks.scene.files.json_text import parse_json
from cubemark_tracks.scene.code4scene.case import RECORD_VERSION
from cubemark_tracks.scene.formulas import Json, as_object, is_number

MAX_FILE_BYTES = 256 * MEGABYTE

_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv")
_MAX_LIST_BYTES = 16 * MEGABYTE
# 1,250 could be either of two numbers.
_NUMBER = re.compile(r"(?![1-9]\d{0,2},(?!000)\d{3}$)[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)


def is_record(item: Json) -> bool:
    return item.get("schema_version") == RECORD_VERSION or ("task_id" in item and "score" in item)


def read_items(paths: Sequence[Path], warn: Callable[[str], None]) -> Iterator[tuple[str, Json]]:
    """Each item, after its place for error messages. In a folder, files that hold something else are passed over."""
    for path in paths:
        if not path.is_dir():
            items = _items_in(path)
            if not items:
                raise BadInput(f"{path} has no rows. A table needs a header that names case_id, and rows below it.")
            if stray := next((place for place, item in items if not _names_a_case(item)), None):
                raise BadInput(f"{stray} is not a score record, and not a row with a case_id. Check the file.")
            yield from items
            continue
        for file in sorted(path.rglob("*")):
            if file.suffix.lower() in _SUFFIXES and file.is_file():
                try:
                    items = _items_in(file)
                except BadInput as error:
                    warn(f"Passed over a file: {error}")
                    continue
                yield from ((place, item) for place, item in items if _names_a_case(item))


def read_case_list(path: Path) -> list[str]:
    """Ids, typed or saved as a spreadsheet's column. A heading, quotes and lines that start with # are passed over."""
    lines = numbered_lines(unicodedata.normalize("NFC", read_text(path, _MAX_LIST_BYTES)))
    kept = (line for _, line in lines if not line.startswith("#") and _headings([line]) != ["case_id"])
    if not (cases := [case for line in kept for case in re.findall(r'[^\s,;"]+', line)]):
        raise BadInput(f"{path} lists no cases. Write one id on each line.")
    return cases


def number_in(item: Json, key: str, place: str) -> float | None:
    """A number, or numeric text with a decimal point or comma. None if it is left out."""
    value: Any = item.get(key)
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        value = float(value.replace(",", "."))
    if value is None or value == "":
        return None
    if not is_number(value):
        raise BadInput(f"{place}: {key} is {str(value)[:40]!r}. Write a plain number, such as 0.75.")
    return float(value)


def text_in(item: Json, key: str) -> str | None:
    return None if item.get(key) is None else unicodedata.normalize("NFC", str(item[key])).strip() or None


def _names_a_case(item: Json) -> bool:
    return is_record(item) or "case_id" in item


def _items_in(path: Path) -> list[tuple[str, Json]]:
    text = read_text(path, MAX_FILE_BYTES)
    suffix = path.suffix.lower()
    # Spreadsheets save "Unicode text" as .txt, and a pipe has no suffix at all.
    if suffix in (".csv", ".tsv") or (suffix not in _SUFFIXES and not text.lstrip().startswith(("{", "["))):
        return _table(text, path)
    if suffix == ".jsonl":
        lines = ((f"{path}, line {n}", line) for n, line in numbered_lines(text))
        return [(place, as_object(parse_json(line.encode(), place))) for place, line in lines]
    document = parse_json(text.encode(), str(path))
    if isinstance(document, list):
        return [(f"{path}, item {number}", as_object(item)) for number, item in enumerate(document, 1)]
    return [(str(path), as_object(document))]


def _table(text: str, path: Path) -> list[tuple[str, Json]]:
    if (table := read_csv(text, str(path), _columns)) is None:
        return []
    header = _headings(table.headings)
    rows = [(f"{path}, line {line}", row) for line, row in table.rows if "".join(row).strip()]
    if long := next((place for place, row in rows if "".join(row[len(header) :]).strip()), None):
        raise BadInput(f"{long} has more cells than the header. Quote any cell that holds a separator.")
    return [(place, dict(zip(header, row, strict=False))) for place, row in rows if _headings(row) != header]


def _columns(cells: list[str]) -> dict[str, int] | None:
    header = _headings(cells)
    return {name: place for place, name in enumerate(header) if name} if "case_id" in header else None


def _headings(cells: list[str]) -> list[str]:
    names = ("_".join(re.findall(r"[^\W_]+", cell.lower())) for cell in cells)
    return ["case_id" if name == "caseid" else name for name in names]
