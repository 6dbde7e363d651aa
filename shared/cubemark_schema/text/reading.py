"""Text files as people really save them: with a byte-order mark, in UTF-16 or Windows-1252, with CRLF.

YAML goes through `cubemark_schema.text.yaml_text`.
"""

import codecs
import os
import re
from collections.abc import Iterator
from pathlib import Path

from cubemark_schema.errors import BadInput, TooLarge

MEGABYTE = 1_000_000

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# Nearly any bytes are valid Windows-1252. These are signs that they were meant as Russian, Polish or Chinese.
_NOT_WESTERN = re.compile(
    r"""[^\0-\x7f\xa0‘’“”„«»–—…•]{3}  # three unusual characters in a row
    | \b[À-ÖØ-öø-ÿ]{2}\b             # a word of two accented letters
    | [ÐÝÞðýþƒ¹¸¨¯]                  # what stands in for common letters of other alphabets
    | [a-z][£³¿¾¼][a-z]              # a symbol inside a word
    | [ÂÃâ][\x80-\xbf€]              # UTF-8 in the same file""",
    re.VERBOSE,
)


def marked_encoding(data: bytes) -> str | None:
    """The one that a byte-order mark names."""
    return next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)


def decode_text(data: bytes, source: str) -> str:
    """Decode a file's bytes, with every line ending as LF. `source` names the file in errors."""
    known = marked_encoding(data) or _unmarked_utf16(data)
    for encoding in [known] if known else ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" in text:
            continue
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if not (encoding == "cp1252" and _NOT_WESTERN.search(text)):
            return text
    if not known and b"\0" not in data:
        source += f", line {_first_line_not_in_utf8(data)},"
    raise BadInput(f"{source} is not text in an encoding that can be recognised. Save it as UTF-8.")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. Only LF ends one: JSON strings may hold Unicode's other line breaks."""
    number = start = 0
    # Splitting the text would take as much memory again, and longer.
    while start < len(text):
        if (end := text.find("\n", start)) < 0:
            end = len(text)
        number, line, start = number + 1, text[start:end], end + 1
        # Joining files that each start with a byte-order mark leaves marks in the middle.
        if content := line.removeprefix("\ufeff").strip():
            yield number, content


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """Read a file or a pipe, refusing one that is larger than `max_bytes`."""
    chunks, size = [], 0
    try:
        with path.open("rb") as file:
            # A file is read in one piece, which needs no joining. A pipe does not know its size.
            piece = max(min(os.fstat(file.fileno()).st_size, max_bytes), 4 * MEGABYTE)
            while chunk := file.read(piece):
                chunks.append(chunk)
                if (size := size + len(chunk)) > max_bytes:
                    raise TooLarge(f"{path} is larger than the limit of {max_bytes / MEGABYTE:g} MB for such a file.")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    return b"".join(chunks)


def read_text(path: Path, max_bytes: int) -> str:
    return decode_text(read_bytes(path, max_bytes), str(path))


def _unmarked_utf16(data: bytes) -> str | None:
    """Every format that is read starts in ASCII, whose characters have one zero byte each in UTF-16."""
    return "utf-16-le" if data[1:4:2] == b"\0\0" else "utf-16-be" if data[:4:2] == b"\0\0" else None


def _first_line_not_in_utf8(data: bytes) -> int:
    lines = enumerate(data.splitlines(), 1)
    return next(number for number, line in lines if line.decode(errors="ignore").encode() != line)
