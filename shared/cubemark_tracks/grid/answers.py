"""Finding the answer in a response: Grid-Bench's strict reader, and a forgiving one. Both take linear time."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from cubemark_schema.grid.scores import ExtractionMethod
from cubemark_tracks.grid.bulk_states import Listing

_FENCE = re.compile(r"```[A-Za-z0-9_-]*+[ \t]*+\r?\n(.*)```", re.DOTALL)
# A lone quote is a string that never closes. Passing over the text before a token in the same match is much quicker.
_NEXT_BRACE_OR_STRING = re.compile(r'[^{}"]*+([{}]|"(?:[^"\\]++|\\.)*+"|"|\Z)', re.DOTALL)
_LONGEST_INTEGER = 600
"""Digits. Converting takes quadratic time, and Python may be set to refuse more than 640."""

_LABELLED_LIST = re.compile(r"""cells[\\"'”’`*}]*+\s*+[:=]\s*+(?=\[\s*+(?://[^\n]{0,200}+\s*+)?[\[(\]])""", re.I)
_BARE_LIST = re.compile(r"(?=\[\s*+\[\s*+\[)")
_COMMENT = re.compile(r"//[^\n]*+")
_TRAILING_COMMA = re.compile(r",\s*+\]")
_UNFINISHED = re.compile(r"[\[\],\s\d]*+")


class Extraction(NamedTuple):
    method: ExtractionMethod
    answer: Listing | dict[str, Any] | None = None


def extract(response: str, read_quickly: Callable[[str], Listing | None] = lambda _text: None) -> Extraction:
    """The official reading. It never repairs text, and never goes back to an earlier object.

    An object that `read_quickly` can read is not parsed as JSON.
    """
    text = response.strip()
    if fence := _FENCE.fullmatch(text):
        text = fence[1].strip()
    if (answer := read_quickly(text) or json_object(text)) is not None:
        return Extraction("fence" if fence else "none", answer)
    last = _last_braces(text)
    if (answer := read_quickly(last) or json_object(last)) is not None:
        return Extraction("last_object", answer)
    return Extraction("failed")


def json_object(text: str) -> dict[str, Any] | None:
    """The object that the whole text is, by RFC 8259 and with no repeated key, if it is one."""
    try:
        try:
            value = _STRICT.decode(text)
        except json.JSONDecodeError:
            return None
        except ValueError:
            value = _STRICT_WITH_LONG_INTEGERS.decode(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def forgiven_cells(response: str) -> list[tuple[list[int], int]] | None:
    """The last list of cells in a response, wherever it stands, without zeros and exact repeats.

    It forgives what surrounds the list, its key's spelling, comments, trailing commas, round brackets, flat entries,
    and integers written as `1.0` or `"1"`. It never chooses among several lists, and never completes one.
    """
    text = _COMMENT.sub("", _from_last_list(response)).replace("(", "[").replace(")", "]").replace('"', "")
    try:
        entries, _ = _STRICT.raw_decode(_TRAILING_COMMA.sub("]", text))
        cells = dict.fromkeys(map(_forgiven_cell, entries))
    except (ValueError, TypeError, RecursionError):
        return None
    if len({coordinate for coordinate, _ in cells}) < len(cells):
        return None
    return [(list(coordinate), value) for coordinate, value in cells if value]


def ends_inside_cells(response: str) -> bool:
    """Whether the text stops in the middle of a list of cells."""
    tail = _from_last_list(response)
    return bool(_UNFINISHED.fullmatch(tail)) and tail.count("[") > tail.count("]")


def _last_braces(text: str) -> str:
    """The last span from brace depth 0 back to 0. Nothing, if the text ends inside one."""
    start = position = 0
    while (opening := text.find("{", position)) >= 0:
        start, depth = opening, 0
        for token in _NEXT_BRACE_OR_STRING.finditer(text, start):
            if token[1] == '"':
                return ""
            depth += (token[1] == "{") - (token[1] == "}")
            if depth == 0:
                position = token.end()
                break
        else:
            return ""
    return text[start:position]


def _from_last_list(text: str) -> str:
    for pattern in (_LABELLED_LIST, _BARE_LIST):
        if (start := max((match.end() for match in pattern.finditer(text)), default=None)) is not None:
            return text[start:]
    return ""


def _forgiven_cell(entry: Any) -> tuple[tuple[int, ...], int]:
    *coordinate, value = entry
    if len(coordinate) == 1 and isinstance(coordinate[0], list):
        coordinate = coordinate[0]
    return tuple(map(_whole_number, coordinate)), _whole_number(value)


def _whole_number(value: object) -> int:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise ValueError("not a whole number")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        _refuse("a repeated key")
    return members


def _refuse(what: str) -> NoReturn:
    raise json.JSONDecodeError(f"{what} is not allowed", "", 0)


_STRICT = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_constant=_refuse)
# An integer too long to convert is still JSON. Shortened, it is still far outside every world.
_STRICT_WITH_LONG_INTEGERS = json.JSONDecoder(
    object_pairs_hook=_without_repeats, parse_constant=_refuse, parse_int=lambda digits: int(digits[:_LONGEST_INTEGER])
)
