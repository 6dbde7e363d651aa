"""The JSON objects in a response, whether it is a stream of server-sent events or one document."""

import codecs
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

MAX_EVENT_BYTES = 64_000_000

DONE = {"type": "[DONE]"}
"""Stands for the line with which a Chat Completions stream says that it is whole."""


def read_events(chunks: Iterable[bytes]) -> Iterator[Any]:
    """Raises ValueError for what is neither. It goes by the content, since servers get Content-Type wrong."""
    chunks = iter(chunks)
    start = b""
    while len(start) <= len(codecs.BOM_UTF8) and (chunk := next(chunks, None)) is not None:
        start = (start + chunk).removeprefix(codecs.BOM_UTF8).lstrip()
    whole = chain([start], chunks)
    if start.startswith((b"{", b"[", b"<")):
        document = _parse(read_at_most(whole, MAX_EVENT_BYTES))
        yield from document if isinstance(document, list) else [document]
        return
    for data in _event_data(whole):
        if data == b"[DONE]":
            yield DONE
            return
        if data:
            yield _parse(data)


def read_at_most(chunks: Iterable[bytes], limit: int) -> bytes:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) >= limit:
            break
    return bytes(data[:limit])


def _event_data(chunks: Iterable[bytes]) -> Iterator[bytes]:
    data = bytearray()
    for line in chain(split_lines(chunks), [b""]):
        if line.startswith(b"data:"):
            data += line[5:] + b"\n"
            _check_size(data)
        elif not line and data:
            yield bytes(data.strip())
            data.clear()


def split_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    # Split as bytes: as text, a line would also end at U+2028 and its kind, which JSON need not escape.
    pending = bytearray()
    for chunk in chunks:
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            yield bytes(pending + end).removesuffix(b"\r")
            pending.clear()
        pending += rest
        _check_size(pending)
    yield bytes(pending)


def _check_size(data: bytearray) -> None:
    if len(data) > MAX_EVENT_BYTES:
        raise ValueError("An event is too large.")


def _parse(data: bytes) -> Any:
    return json.loads(data.decode(errors="replace"))
