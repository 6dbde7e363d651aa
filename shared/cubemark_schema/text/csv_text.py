"""Reading CSV as people save it, and writing CSV whose text stays text in a spreadsheet or a terminal."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, TextIO

from cubemark_schema.errors import BadInput
from cubemark_schema.text.printing import printable

SEPARATORS = ",;\t|"
MAX_LINES_ABOVE_HEADER = 50


_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_LINE = re.compile(r".*\n|.+")
_NOT_A_WORD = re.compile(r"[\W_]+")

Rows = Iterator[tuple[int, list[str]]]
"""Each row's cells, after the number of the line on which the row starts."""


class CsvTable(NamedTuple):
    headings: list[str]
    columns: Mapping[str, int]
    """The place of each column that was looked for and found."""
    rows: Rows


def read_csv(text: str, source: str, find_columns: Callable[[list[str]], Mapping[str, int] | None]) -> CsvTable | None:
    """Find the header, below any titles and with any of the separators. Returns None if there is no header.

    `find_columns` is given each line's cells, and returns None until it is given the header.
    """
    for number, line in enumerate(islice(_lines(text), MAX_LINES_ABOVE_HEADER + 1), start=1):
        for separator in SEPARATORS:
            headings = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True))
            if columns := find_columns(headings):
                words = [bare_word(heading) for heading in headings]
                if twice := [headings[place] for place in columns.values() if words.count(words[place]) > 1]:
                    raise BadInput(f"{source}, line {number}: two columns are named {twice[0]!r}. Remove one.")
                return CsvTable(headings, columns, _rows(text, source, separator, number))
    return None


def bare_word(text: str) -> str:
    """Headings and labels are compared in lower case, without spaces or punctuation."""
    return _NOT_A_WORD.sub("", text).lower()


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Null is an empty cell, and a list or mapping is JSON."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def _rows(text: str, source: str, separator: str, header_line: int) -> Rows:
    # A cell may hold a whole conversation. Without `strict`, a stray quote would swallow the rows after it.
    usual_limit = csv.field_size_limit(max(len(text), csv.field_size_limit()))
    lines = islice(_lines(text), header_line, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for row in reader:
            yield line, row
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise BadInput(
            f'{source}, line {line}: a quoted cell does not end as it should ({error}). Write a quote in a cell as "".'
        ) from error
    finally:
        csv.field_size_limit(usual_limit)


def _lines(text: str) -> Iterator[str]:
    return (match.group() for match in _LINE.finditer(text))


def _cell(value: object) -> object:
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        return "'" * value.lstrip(" ").startswith(_FORMULA_STARTS) + printable(value.replace("\r\n", "\n"))
    return value
