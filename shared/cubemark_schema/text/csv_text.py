"""Writing CSV in which text stays text when a spreadsheet opens it or a terminal prints it."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

from cubemark_schema.text.printing import printable

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Null is an empty cell, and a list or mapping is JSON."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        return "'" * value.lstrip(" ").startswith(_FORMULA_STARTS) + printable(value.replace("\r\n", "\n"))
    return value
