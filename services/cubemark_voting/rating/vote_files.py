"""Reading a file of votes, as CSV or JSON Lines, however it was saved."""

import json
import re
import unicodedata
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

import numpy as np

from cubemark_schema.arena.votes import Choice
from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.text.csv_text import Rows, bare_word, read_csv
from cubemark_schema.text.reading import MEGABYTE
from cubemark_voting.rating.log import BOTH_BAD, CHOICES, LEFT, RIGHT, TIE, Integers, VoteLog

MAX_FILE_BYTES = 2000 * MEGABYTE
MAX_MODELS = 2000
MAX_BLOCKS = 2**31 - 1

# Each column, with the headings that it may have, the likeliest first.
_REQUIRED = {
    "model_a": ("modela", "left", "leftmodel", "modelleft", "model1"),
    "model_b": ("modelb", "right", "rightmodel", "modelright", "model2"),
    "winner": ("winner", "choice", "vote"),
}
# In place of `winner`, a file may have a column for each of CHOICES, in which a 1 marks the winner.
_WINNER_FLAGS = {
    "left_won": ("winnermodela", "winnera", "winnerleft"),
    "right_won": ("winnermodelb", "winnerb", "winnerright"),
    "tied": ("winnertie", "winnerdraw"),
    "both_bad": ("winnerbothbad", "winnertiebothbad"),
}
_FLAG_SEPARATOR = "\0"
_FLAG = re.compile(r"(?:(?P<set>1|true|yes)|0|false|no)(?:[.,]0+)?(?:e\+?0+)?|", re.IGNORECASE)
_OPTIONAL = {
    "prompt_id": ("promptid", "taskid"),
    "voter_id": ("voterid", "sessionid"),
    "address_id": ("addressid",),
    "blocks_a": ("blocksa",),
    "blocks_b": ("blocksb",),
}
_MARKS = ("voteid", "id", "createdat", "timestamp")
_CHOICES = {
    **dict.fromkeys(("modela", "a", "left"), LEFT),
    **dict.fromkeys(("modelb", "b", "right"), RIGHT),
    **dict.fromkeys(("tie", "draw"), TIE),
    **dict.fromkeys(("bothbad", "tiebothbad"), BOTH_BAD),
}
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff]*")
_COUNT = re.compile(r"(\d{1,10}|\d{1,3}([,. '\u00a0\u202f]\d{3}){1,3})(?:[.,]0{1,2})?")
_BATCH_ROWS = 500


def read_votes(text: str, source: str, prompt_headings: Sequence[str] = ()) -> VoteLog:
    """Read the columns model_a, model_b and winner, and those of the export that are there.

    `source` names the file in errors. `prompt_headings` are further headings, such as "prompt", to read as prompt_id.
    A blank prompt, voter or address is one that no other vote shares; such a prompt's name is empty.
    """
    places, rows = _table(text, source, _headings(prompt_headings))
    columns = _Columns(source, places)
    while batch := list(islice(rows, _BATCH_ROWS)):
        columns.add(batch)
    return columns.log()


def read_rows(text: str, source: str, prompt_headings: Sequence[str] = ()) -> Iterator[tuple[int, dict[str, str]]]:
    """Each vote's line and its cells, unchecked, for a caller that lists every fault. `mark` is its id or its time."""
    headings = _headings(prompt_headings) | {"mark": _MARKS}
    places, rows = _table(text, source, headings)
    for line, row in rows:
        cells = dict.fromkeys(headings, "") | {name: row[at].strip() for name, at in places.items() if at < len(row)}
        if "".join(row).strip() and not _is_header(*(cells[name] for name in _REQUIRED)):
            yield line, cells


def read_choice(label: str) -> Choice:
    try:
        return CHOICES[_choice(label)]
    except _Refused as error:
        raise BadInput(str(error)) from None


def _headings(prompt_headings: Sequence[str]) -> dict[str, tuple[str, ...]]:
    return _REQUIRED | _OPTIONAL | {"prompt_id": (*_OPTIONAL["prompt_id"], *map(bare_word, prompt_headings))}


def _table(text: str, source: str, headings: dict[str, tuple[str, ...]]) -> tuple[Mapping[str, int], Rows]:
    """The place of each column that the file has, and the rows. Flags are joined into one cell, as `winner`."""
    wanted = headings | _WINNER_FLAGS
    if _JSON_START.match(text):
        places = {name: place for place, name in enumerate(wanted)}
        return places, _with_winner(places, _json_rows(text, source, wanted))
    if (table := read_csv(text, source, lambda cells: _places(cells, wanted))) is None:
        raise BadInput(
            f"{source} has no header with the columns model_a, model_b and winner. "
            "Name them on its first line, separated by commas, semicolons or tabs."
        )
    if "winner" in table.columns:
        return table.columns, table.rows
    places = {**table.columns, "winner": len(table.headings)}
    return places, _with_winner(places, table.rows)


def _with_winner(places: Mapping[str, int], rows: Rows) -> Rows:
    winner = places["winner"]
    for line, row in rows:
        row += [""] * (max(places.values()) + 1 - len(row))
        flags = [row[places[name]] if name in places else "" for name in _WINNER_FLAGS]
        if not row[winner] and "".join(flags).strip():
            row[winner] = _FLAG_SEPARATOR.join(flags)
        yield line, row


def _is_header(model_a: str, model_b: str, winner: str) -> bool:
    """Files that were joined repeat their header."""
    cells = {"model_a": model_a, "model_b": model_b, "winner": winner.partition(_FLAG_SEPARATOR)[0]}
    wanted = _REQUIRED | {"winner": _REQUIRED["winner"] + _WINNER_FLAGS["left_won"]}
    return all(bare_word(cells[name]) in words for name, words in wanted.items())


class _Refused(Exception):
    """A fault in a row, whose line the catcher knows."""


class _Codes(dict[str, int]):
    """The number for each cell's text. Most cells repeat an earlier one, so each spelling is examined once."""

    def __init__(self, read: Callable[[str], int]) -> None:
        self._read = read

    def __missing__(self, cell: str) -> int:
        self[cell] = code = self._read(unicodedata.normalize("NFC", cell).strip())
        return code


class _Columns:
    def __init__(self, source: str, places: Mapping[str, int]) -> None:
        self._source, self._places = source, places
        self._values = {name: array("i") for name in places if name not in _WINNER_FLAGS}
        self._names: dict[str, dict[str, int]] = {name: {} for name in ("model", *_OPTIONAL)}
        readers: dict[str, Callable[[str], int]] = {
            # First, so that a repeated header is refused before its words are taken for models.
            "winner": _choice,
            "model_a": lambda text: self._model("model_a", text),
            "model_b": lambda text: self._model("model_b", text),
            "prompt_id": lambda text: self._number("prompt_id", text),
            "voter_id": lambda text: self._number("voter_id", text),
            "address_id": lambda text: self._number("address_id", text),
            "blocks_a": _block_count,
            "blocks_b": _block_count,
        }
        self._codes = {name: _Codes(read) for name, read in readers.items() if name in places}

    def add(self, batch: list[tuple[int, list[str]]]) -> None:
        """A column at a time, which is fast, or else a row at a time, to skip or name the odd one."""
        with suppress(_Refused, IndexError):
            self._add([row for _, row in batch])
            return
        for line, row in batch:
            padded = row + [""] * max(self._places.values())
            if "".join(row).strip() and not _is_header(*(padded[self._places[name]] for name in _REQUIRED)):
                try:
                    self._add([padded])
                except _Refused as error:
                    raise BadInput(f"{self._source}, line {line}: {error}") from None

    def log(self) -> VoteLog:
        values = {name: np.frombuffer(column, dtype=np.intc) for name, column in self._values.items()}
        if not len(values["winner"]):
            raise BadInput(f"{self._source} has no votes. Put one on each line below its header.")
        prompt, voter, address = (_without_blanks(values.get(name)) for name in ("prompt_id", "voter_id", "address_id"))
        prompts = list(self._names["prompt_id"])
        return VoteLog(
            models=list(self._names["model"]),
            left=values["model_a"],
            right=values["model_b"],
            choice=values["winner"],
            prompts=[] if prompt is None else prompts + [""] * (int(prompt.max()) + 1 - len(prompts)),
            prompt=prompt,
            voter=voter,
            address=address,
            left_blocks=values.get("blocks_a"),
            right_blocks=values.get("blocks_b"),
        )

    def _add(self, rows: list[list[str]]) -> None:
        coded = {}
        for name, codes in self._codes.items():
            place = self._places[name]
            coded[name] = [codes[row[place]] for row in rows]
        if any(map(int.__eq__, coded["model_a"], coded["model_b"])):
            model = rows[0][self._places["model_a"]].strip()
            raise _Refused(f"{model[:80]!r} is compared with itself. Correct the row, or remove it.")
        for name, column in coded.items():
            self._values[name].extend(column)

    def _model(self, heading: str, text: str) -> int:
        if not text:
            raise _Refused(f"{heading} is empty. Fill it in, or remove the row.")
        if (number := self._number("model", text)) >= MAX_MODELS:
            raise TooLarge(f"{self._source} names more than {MAX_MODELS:,} models. Rate a part of it at a time.")
        return number

    def _number(self, kind: str, text: str) -> int:
        names = self._names[kind]
        return names.setdefault(text, len(names)) if text else -1


def _choice(label: str) -> int:
    if not label:
        raise _Refused("winner is empty. Fill it in, or remove the row.")
    if _FLAG_SEPARATOR in label:
        flags = [_FLAG.fullmatch(cell.strip()) for cell in label.split(_FLAG_SEPARATOR)]
        marked = [choice for choice, flag in enumerate(flags) if flag and flag["set"]]
        if len(flags) != len(CHOICES) or not all(flags) or len(marked) != 1:
            raise _Refused("the winner columns must hold one 1, and otherwise 0. Correct the row, or remove it.")
        return marked[0]
    if (choice := _CHOICES.get(bare_word(label))) is None:
        raise _Refused(f"{label[:80]!r} is not a known winner. Write model_a, model_b, tie or both_bad.")
    return choice


def _block_count(text: str) -> int:
    if not text:
        return 0
    if not (match := _COUNT.fullmatch(text)) or (count := int(bare_word(match[1]))) > MAX_BLOCKS:
        raise _Refused(f"{text[:80]!r} is not a number of blocks. Write a whole number, or leave the cell empty.")
    return count


def _without_blanks(ids: Integers | None) -> Integers | None:
    if ids is None or (blank := ids < 0).all():
        return None
    return np.where(blank, ids.max() + np.cumsum(blank), ids) if blank.any() else ids


def _places(headings: Sequence[str], wanted: dict[str, tuple[str, ...]]) -> dict[str, int] | None:
    """The place of each wanted column among these headings, or None if they are not those of a vote."""
    words = [bare_word(heading) for heading in headings]
    found = {name: [words.index(word) for word in spellings if word in words] for name, spellings in wanted.items()}
    places = {name: matches[0] for name, matches in found.items() if matches}
    says_winner = "winner" in places or places.keys() >= {"left_won", "right_won"}
    return places if says_winner and places.keys() >= {"model_a", "model_b"} else None


def _json_rows(text: str, source: str, wanted: dict[str, tuple[str, ...]]) -> Rows:
    """Each object's values, in the order of `wanted`."""

    @lru_cache(maxsize=64)
    def places_among(keys: tuple[str, ...]) -> dict[str, int] | None:
        return _places(keys, wanted)

    for line, vote in _json_values(text, source):
        if not isinstance(vote, dict) or not (places := places_among(tuple(vote))):
            raise BadInput(f"{source}, line {line}: a vote is an object with model_a, model_b and winner. Add them.")
        values = list(vote.values())
        cells = [values[places[name]] if name in places else None for name in wanted]
        if any(isinstance(cell, dict | list) for cell in cells):
            raise BadInput(f"{source}, line {line}: a vote's field holds a list or an object. Write text or a number.")
        yield line, ["" if cell is None else str(cell).encode(errors="replace").decode() for cell in cells]


def _json_values(text: str, source: str) -> Iterator[tuple[int, object]]:
    """The values of JSON Lines or of one array, each with its line."""
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{source}, line {line}: this vote is not valid JSON. Correct it, or remove it.") from error
        yield line, value
