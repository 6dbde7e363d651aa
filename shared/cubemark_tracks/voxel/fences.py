"""Markdown code fences, including the ones that Markdown itself would not accept."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from cubemark_tracks.voxel.javascript import starts_as_code

_OPENING = re.compile(
    r"""
      ^[ \t]*+(?P<alone>`{3,}+|~{3,}+)(?:[\w+-]++(?![(.]))?
    | (?<!`)(?P<after_prose>`{3,}+)[\w+-]*+(?=[ \t]*+\r?$)
    """,
    re.VERBOSE | re.MULTILINE,
)
_CLOSING = re.compile(
    r"""
      ^[ \t]*+(?P<alone>`{3,}+|~{3,}+)(?P<tag>[\w+-]++(?=[ \t]*+\r?$))?
    | (?<=[;})\]])[ \t]*+(?P<after_code>`{3,}+)(?=[ \t]*+\r?$)
    """,
    re.VERBOSE | re.MULTILINE,
)


@dataclass(frozen=True)
class Fence:
    start: int
    end: int
    body: str


def find_fences(text: str) -> Iterator[Fence]:
    position = 0
    while opening := _OPENING.search(text, position):
        body_end, position = _find_end(text, opening.end(), opening["alone"] or opening["after_prose"])
        first_line, _, rest = text[opening.end() : body_end].replace("\r\n", "\n").partition("\n")
        # What follows the tag is usually a title, but now and then the code starts there.
        if starts_as_code(first_line) and not re.match(r'\s*\w+="', first_line):
            rest = f"{first_line.strip()}\n{rest}"
        yield Fence(opening.start(), position, textwrap.dedent(rest).strip())


def _find_end(text: str, start: int, marker: str) -> tuple[int, int]:
    """Where the body ends, and where the text after the fence begins."""
    for closing in _CLOSING.finditer(text, start):
        if (closing["alone"] or closing["after_code"]).startswith(marker):
            # A marker with a tag opens the next fence: this one was abandoned.
            return closing.start(), closing.start() if closing["tag"] else closing.end()
    return len(text), len(text)
