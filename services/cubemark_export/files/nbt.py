"""Writing Minecraft's NBT: the tags that a schematic needs, big-endian."""

import struct
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

_END, _SHORT, _INT, _BYTE_ARRAY, _STRING, _LIST, _COMPOUND, _INT_ARRAY = 0, 2, 3, 7, 8, 9, 10, 11


class Short(int):
    """A 16-bit number. A plain `int` has 32."""


@dataclass(frozen=True)
class ByteArray:
    """Bytes that are made a piece at a time, as they are written."""

    length: int
    pieces: Iterable[bytes]


def tag(name: str, value: object) -> Iterator[bytes]:
    """A named tag. A mapping is a compound, a tuple is an array of ints, and `[]` is an empty list of compounds."""

    def head(kind: int) -> bytes:
        return bytes([kind]) + _string(name)

    match value:
        case Short():
            yield head(_SHORT) + struct.pack(">h", value)
        case int():
            yield head(_INT) + struct.pack(">i", value)
        case str():
            yield head(_STRING) + _string(value)
        case tuple():
            yield head(_INT_ARRAY) + struct.pack(f">i{len(value)}i", len(value), *value)
        case []:
            yield head(_LIST) + struct.pack(">bi", _COMPOUND, 0)
        case ByteArray():
            yield head(_BYTE_ARRAY) + struct.pack(">i", value.length)
            yield from value.pieces
        case Mapping():
            yield head(_COMPOUND)
            for key, item in value.items():
                yield from tag(key, item)
            yield bytes([_END])
        case _:
            raise TypeError(f"no NBT tag for {value!r}")


def _string(text: str) -> bytes:
    # Beyond ASCII, Java's UTF-8 is not quite Python's.
    return struct.pack(">H", len(text)) + text.encode("ascii")
