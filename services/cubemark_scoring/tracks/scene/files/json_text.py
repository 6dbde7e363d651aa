"""JSON from strangers, within limits."""

import re
from typing import Any

import msgspec

from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.text.reading import MEGABYTE, decode_text

MAX_JSON_BYTES = 256 * MEGABYTE
MAX_JSON_VALUES = 12_000_000
"""Two bytes of JSON can take sixty of memory, so size alone is no bound."""


def parse_json(data: bytes, source: str) -> Any:
    if sum(map(data.count, (b",", b"[", b"{"))) > MAX_JSON_VALUES:
        raise TooLarge(f"{source} holds more than the limit of {MAX_JSON_VALUES:,} values.")
    try:
        return msgspec.json.decode(data)
    except (ValueError, RecursionError):
        text = decode_text(data, source)
    try:
        return msgspec.json.decode(text)
    except RecursionError:
        raise BadInput(f"{source} is nested too deeply to be read. Flatten it.") from None
    except ValueError as error:
        place = re.search(r"\(byte (\d+)\)", str(error))
        near = text.encode()[max(0, int(place[1]) - 1) :][:10] if place else b""
        if "out of range" in str(error) or re.search(rb"NaN|Infinity", near):
            raise BadInput(f"{source} holds NaN or an infinite number. Every number must be finite.") from None
        raise BadInput(f"{source} is not valid JSON ({error}). Mend it, or export it again.") from None
