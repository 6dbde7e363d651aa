"""Finding the boxes in a model's reply, in time that is linear in its length and bounded."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated

import msgspec

from cubemark_schema.puzzle.puzzles import Box
from cubemark_tracks.reasoning import without_reasoning

READ_CHARACTERS = 2_000_000
"""Only this much of the end of a reply is read. The largest puzzle takes half of it, with one box for each cell."""
_FAR = 10**18
"""A coordinate beyond this is read as this. Both are outside every box."""

_FORM = '{"boxes": [["A", x1, y1, z1, x2, y2, z2], ...]}'
_QUOTE = r"""(?:\\?["'“”‘’])"""
_GAP = r"(?:\s++|\\n|(?://|\#)[^\n]*+|/\*[^*]{0,500}+\*/)*+"
_NUMBER = rf"{_GAP},{_GAP}{_QUOTE}?+([-+]?+[0-9]++(?:\.[0-9]*+)?+(?:[eE][-+]?+[0-9]++)?+){_QUOTE}?+"
# A reply may repeat the form of an answer after giving its own. The form has dots or x1 where an answer has numbers.
_OPENING = re.compile(
    rf"""(?:["'“‘]|\{{\s*+)boxes{_QUOTE}?+\s*+:(?:\s|\\n)*+\[(?![\s\[]*+(?:\.\.\.|…|[^,\[\]]{{1,24}}+,\s*+x1))""",
    re.IGNORECASE,
)
_ENTRY = re.compile(
    rf"{_GAP}[\[(]{_GAP}{_QUOTE}?+([^\"'“”‘’\\,\[\]\n]{{1,100}}+){_QUOTE}?+{_NUMBER * 6}{_GAP},?+{_GAP}[\])]{_GAP},?+"
)
_CLOSING = re.compile(rf"{_GAP}\]")

# Most answers are plain JSON, which is read several times faster this way.
_END = re.compile(r"\]\s*+\]")
_Word = Annotated[str, msgspec.Meta(pattern=r"\A\w{1,100}\Z")]
_Number = Annotated[int, msgspec.Meta(ge=-_FAR, le=_FAR)]
_PLAIN = msgspec.json.Decoder(list[tuple[_Word, _Number, _Number, _Number, _Number, _Number, _Number]])


class NoAnswer(ValueError):
    """The reply holds no list of boxes that can be read. The message says why."""


def read_boxes(reply: str) -> list[Box]:
    """The boxes of the reply's last answer, with labels and corners as they were written.

    Prose, fences, thinking, letter case, comments, trailing commas, other quotes, and numbers written as `1.0` or
    `"1"` are forgiven. A last answer that is broken is never completed, and never replaced by an earlier draft.
    """
    text = without_reasoning(reply[-READ_CHARACTERS:])
    position = max((opening.end() for opening in _OPENING.finditer(text)), default=None)
    if position is None:
        raise NoAnswer(f"No answer was found in the reply, outside its thinking. It must end with {_FORM}.")
    if end := _END.search(text, position):
        with suppress(ValueError, msgspec.DecodeError):
            return _PLAIN.decode(text[position - 1 : end.end()])
    boxes: list[Box] = []
    while entry := _ENTRY.match(text, position):
        label, *numbers = entry.groups()
        try:
            x1, y1, z1, x2, y2, z2 = map(_whole_number, numbers)
        except ValueError:
            break
        boxes.append((label.strip(), x1, y1, z1, x2, y2, z2))
        position = entry.end()
    if _CLOSING.match(text, position):
        return boxes
    if text.find("]", position) < 0:
        raise NoAnswer(f"The list of boxes is never closed. The answer must have the form {_FORM}.")
    raise NoAnswer(f"Box {len(boxes) + 1} is not a label and six whole numbers. The answer must have the form {_FORM}.")


def write_answer(boxes: Iterable[Box]) -> str:
    return json.dumps({"boxes": list(boxes)}, separators=(",", ":"))


def _whole_number(text: str) -> int:
    number = max(-_FAR, min(float(text), _FAR))
    if number != int(number):
        raise ValueError(text)
    return int(number)
