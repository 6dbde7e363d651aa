"""Text files as people really save them: with a byte-order mark, in UTF-16 or Windows-1252, with CRLF.

YAML goes through `cubemark_schema.yaml_text`.
"""

import codecs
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


def marked_encoding(data: bytes) -> str | None:
    """The one that a byte-order mark names."""
    return next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)


def decode_text(data: bytes, source: str) -> str:
    """Decode a file's bytes, with every line ending as LF. `source` names the file in errors."""
    marked = marked_encoding(data)
    for encoding in [marked] if marked else ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    raise BadInput(f"{source} is not a text file in an encoding that can be recognised. Save it as UTF-8.")


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """Read a file or a pipe, refusing one that is larger than `max_bytes`."""
    chunks, size = [], 0
    try:
        with path.open("rb") as file:
            while chunk := file.read(4 * MEGABYTE):
                chunks.append(chunk)
                if (size := size + len(chunk)) > max_bytes:
                    raise TooLarge(f"{path} is larger than the limit of {max_bytes / MEGABYTE:g} MB for such a file.")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    return b"".join(chunks)


def read_text(path: Path, max_bytes: int) -> str:
    return decode_text(read_bytes(path, max_bytes), str(path))
