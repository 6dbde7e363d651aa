"""Reading a JSON document of any size, one value at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.text.reading import MEGABYTE

MAX_VALUE_CHARACTERS = 10 * MEGABYTE
TOO_LONG = f"It is longer than the limit of {MAX_VALUE_CHARACTERS:,} characters for one answer. Shorten it."

_CHUNK = 65_536
_SPACE = re.compile(r"[ \t\r\n]*")
_NUMBER_TAIL = re.compile(r"[\d.eE+-]*")
_DECODER = json.JSONDecoder()


class JsonStream:
    def __init__(self, text: TextIO) -> None:
        self.line = 1
        self._text, self._buffer, self._at = text, "", 0

    def peek(self) -> str:
        """The next character that is not space, or "" at the end."""
        while True:
            self._advance(_SPACE.match(self._buffer, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                line = self.line + self._buffer.count("\n", self._at, error.pos)
                may_go_on = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - len("-Infinity")
                if not (may_go_on and self._read_more()):
                    raise _malformed(line, error.msg.removesuffix(" at")) from None
            except (RecursionError, ValueError):
                raise _malformed(self.line, "it is nested too deeply, or a number is too long") from None
            else:
                # A number may go on in the next chunk.
                if not (_NUMBER_TAIL.fullmatch(self._buffer, end) and self._read_more()):
                    self._advance(end)
                    return value

    def members(self) -> Iterator[str]:
        """An object's keys. Read each one's value before asking for the next."""
        for _ in self._parts("{", "}"):
            if self.peek() != '"':
                raise _malformed(self.line, "a key in double quotes is expected")
            key = self.value()
            self._take(":")
            yield key

    def items(self) -> Iterator[tuple[int, Any]]:
        """A list's values, each with the line on which it starts."""
        for _ in self._parts("[", "]"):
            self.peek()
            yield self.line, self.value()

    def finish(self) -> None:
        if self.peek():
            raise _malformed(self.line, "more follows the document")

    def _parts(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self._take(",")
                yield
        self._take(closing)

    def _take(self, character: str) -> None:
        if self.peek() != character:
            raise _malformed(self.line, f"{character} is expected")
        self._at += 1

    def _advance(self, end: int) -> None:
        self.line += self._buffer.count("\n", self._at, end)
        self._at = end

    def _read_more(self) -> bool:
        held = len(self._buffer) - self._at
        if held > MAX_VALUE_CHARACTERS:
            raise TooLarge(f"The value on line {self.line} cannot be read. {TOO_LONG}")
        if more := self._text.read(max(_CHUNK, min(held, MAX_VALUE_CHARACTERS + 1 - held))):
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)


def _malformed(line: int, why: str) -> BadInput:
    return BadInput(f"The JSON is not valid on line {line}: {why}. Mend it, or write it again with a JSON library.")
