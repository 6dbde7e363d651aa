"""Counting the votes in a CSV file, however it was saved."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter

from cubemark_schema.arena import Choice
from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.text import MEGABYTE
from cubemark_voting.ratings import Tally

MAX_FILE_BYTES = 500 * MEGABYTE
MAX_MODELS = 2000
MAX_LINES_ABOVE_HEADER = 50

SEPARATORS = ",;\t|"

# Headings and labels are compared in lower case, without spaces or punctuation.
_HEADINGS = (("modela",), ("modelb",), ("winner", "choice", "vote"))
_CHOICES: dict[str, Choice] = {
    **dict.fromkeys(("modela", "a", "left"), "left"),
    **dict.fromkeys(("modelb", "b", "right"), "right"),
    **dict.fromkeys(("tie", "draw"), "tie"),
    **dict.fromkeys(("bothbad", "tiebothbad"), "both_bad"),
}
_LINE = re.compile(r".*\n|.+")
_NOT_A_WORD = re.compile(r"[\W_]+")


def tally_votes(text: str, source: str) -> Tally:
    """Count the rows of a table with the columns model_a, model_b and winner. `source` names the file in errors."""
    header_line, separator, columns = _find_header(text, source)
    pick = itemgetter(*columns)
    tally: Counter[tuple[str, str, Choice]] = Counter()
    # Most rows repeat an earlier one, so each spelling is examined once.
    understood: dict[tuple[str, str, str], tuple[str, str, Choice]] = {}
    models: set[str] = set()
    for line, row in _rows(text, source, separator, header_line):
        try:
            cells = pick(row)
        except IndexError:
            cells = pick(row + [""] * (max(columns) + 1))
        if cells not in understood:
            if not "".join(row).strip() or _columns(list(cells)):
                continue
            understood[cells] = vote = _read_vote(cells, f"{source}, line {line}")
            models.update(vote[:2])
            if len(models) > MAX_MODELS:
                raise TooLarge(f"{source} names more than {MAX_MODELS:,} models. Rate a part of it at a time.")
        tally[understood[cells]] += 1
    if not tally:
        raise BadInput(f"{source} has no votes. Put one on each line below its header.")
    return tally


def _find_header(text: str, source: str) -> tuple[int, str, list[int]]:
    """The header's line number, its separator and the places of the three columns."""
    for number, line in enumerate(islice(_lines(text), MAX_LINES_ABOVE_HEADER + 1), start=1):
        for separator in SEPARATORS:
            headings = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True))
            if columns := _columns(headings):
                words = [_word(heading) for heading in headings]
                if twice := [headings[column] for column in columns if words.count(words[column]) > 1]:
                    raise BadInput(f"{source}, line {number}: two columns are named {twice[0]!r}. Remove one.")
                return number, separator, columns
    raise BadInput(
        f"{source} has no header with the columns model_a, model_b and winner. "
        "Name them on its first line, separated by commas, semicolons or tabs."
    )


def _columns(headings: list[str]) -> list[int] | None:
    words = [_word(heading) for heading in headings]
    columns = []
    for names in _HEADINGS:
        places = [words.index(name) for name in names if name in words]
        if not places:
            return None
        columns.append(places[0])
    return columns


def _rows(text: str, source: str, separator: str, header_line: int) -> Iterator[tuple[int, list[str]]]:
    """Each row below the header, with the line on which it starts."""
    # Other columns may hold whole conversations. Without `strict`, a stray quote would swallow the rows after it.
    usual_limit = csv.field_size_limit(MAX_FILE_BYTES)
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


def _read_vote(cells: tuple[str, str, str], place: str) -> tuple[str, str, Choice]:
    left, right, label = (unicodedata.normalize("NFC", cell).strip() for cell in cells)
    for column, value in (("model_a", left), ("model_b", right), ("winner", label)):
        if not value:
            raise BadInput(f"{place}: {column} is empty. Fill it in, or remove the row.")
    if left == right:
        raise BadInput(f"{place}: {left[:80]!r} is compared with itself. Correct the row, or remove it.")
    if (choice := _CHOICES.get(_word(label))) is None:
        raise BadInput(f"{place}: {label[:80]!r} is not a known winner. Write model_a, model_b, tie or both_bad.")
    return left, right, choice


def _lines(text: str) -> Iterator[str]:
    return (match.group() for match in _LINE.finditer(text))


def _word(text: str) -> str:
    return _NOT_A_WORD.sub("", text).lower()
