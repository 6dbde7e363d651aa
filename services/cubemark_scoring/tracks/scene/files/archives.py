"""The files of an untrusted folder or zip. Nothing is unpacked to disk, and nothing outside is opened."""

import os
import posixpath
import stat
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO

from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.text.reading import MEGABYTE

MAX_FILES = 20_000
MAX_TOTAL_BYTES = 4000 * MEGABYTE

_MAX_DIRECTORY_BYTES = 16 * MEGABYTE
_MAX_RATIO = 200
_ANY_RATIO_BYTES = 64 * MEGABYTE
_UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


def most_unpacked(packed_size: int) -> int:
    """What honest data of this size unpacks to at most."""
    return max(_ANY_RATIO_BYTES, _MAX_RATIO * packed_size)


class Archive:
    def __init__(self, opener: Callable[[str], IO[bytes]]) -> None:
        self._open = opener
        self._total = 0

    def inside(self, folder: str) -> "Archive":
        return Archive(lambda name: self._open(folder + name))

    def chunks(self, name: str, max_bytes: int = MAX_TOTAL_BYTES) -> Iterator[bytes]:
        size = 0
        try:
            with self._open(posixpath.normpath(name)) as file:
                while chunk := file.read(MEGABYTE):
                    size, self._total = size + len(chunk), self._total + len(chunk)
                    if size > max_bytes:
                        raise TooLarge(f"{name} is larger than the limit of {max_bytes // MEGABYTE} MB for its kind.")
                    if self._total > MAX_TOTAL_BYTES:
                        raise TooLarge(f"The bundle is larger than the limit of {MAX_TOTAL_BYTES // MEGABYTE:,} MB.")
                    yield chunk
        except (FileNotFoundError, KeyError):
            raise BadInput(f"The bundle has no {name}. Check the path, or copy the whole bundle again.") from None
        except _UNREADABLE as error:
            reason = error.strerror if isinstance(error, OSError) and error.strerror else "it is damaged or encrypted"
            raise BadInput(f"Cannot read {name} in the bundle: {reason}. Copy the bundle again.") from None


@contextmanager
def open_archive(source: Path | BinaryIO, marker: str) -> Iterator[Archive]:
    """A folder, or a zip by path or as a seekable file. In a zip, the root is the folder that holds `marker`."""
    if isinstance(source, Path) and (source.is_dir() or source.name == marker):
        root = (source if source.is_dir() else source.parent).resolve()
        yield Archive(lambda name: _open_inside(root, name))
    elif isinstance(source, Path):
        if not source.is_file():
            raise BadInput(f"There is no bundle at {source}. Give a folder or a zip that holds {marker}.")
        with source.open("rb") as file, open_archive(file, marker) as archive:
            yield archive
    else:
        with open_zip(source) as (whole, names):
            roots = [""] if marker in names else [name[: -len(marker)] for name in names if name.endswith(f"/{marker}")]
            if len(roots) != 1:
                raise BadInput(f"The zip holds {len(roots)} files named {marker}. Zip exactly one bundle.")
            yield whole.inside(roots[0])


@contextmanager
def open_zip(file: BinaryIO) -> Iterator[tuple[Archive, Collection[str]]]:
    """A whole zip, and the names of its files."""
    size = file.seek(0, os.SEEK_END)
    try:
        zipped = zipfile.ZipFile(_Guarded(file, size))
    except _UNREADABLE:
        raise BadInput("The file is not a whole zip. Zip it again, or give the folder.") from None
    with zipped:
        members = _members(zipped.infolist(), size)
        yield Archive(lambda name: zipped.open(members[name])), members.keys()


class _Guarded:
    """`zipfile` reads a zip's directory in one piece and makes an object of each entry, so that read is bounded."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file, self._size = file, size

    def read(self, count: int = -1) -> bytes:
        if (count if count >= 0 else self._size - self.tell()) > _MAX_DIRECTORY_BYTES:
            raise TooLarge(f"The zip lists more than the limit of {MAX_FILES:,} files.")
        return self._file.read(count)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()

    def seekable(self) -> bool:
        return True


def _open_inside(root: Path, name: str) -> IO[bytes]:
    path = (root / name).resolve()
    if not path.is_relative_to(root):
        raise BadInput(f"{name} is a link that leaves the bundle. Put the file itself in its place.")
    if not stat.S_ISREG(path.stat().st_mode):
        raise BadInput(f"{name} is not an ordinary file. Put the file itself in its place.")
    return path.open("rb")


def _members(entries: list[zipfile.ZipInfo], packed_size: int) -> dict[str, zipfile.ZipInfo]:
    if len(entries) > MAX_FILES:
        raise TooLarge(f"The zip lists more than the limit of {MAX_FILES:,} files.")
    # `zipfile` never gives more of an entry than its stated size.
    if (unpacked := sum(entry.file_size for entry in entries)) > min(most_unpacked(packed_size), MAX_TOTAL_BYTES):
        raise TooLarge(
            f"The zip would unpack to {unpacked // MEGABYTE:,} MB, so it is refused as a decompression bomb."
        )
    members = {}
    for entry in entries:
        written = entry.filename.replace("\\", "/")
        name = posixpath.normpath(written)
        if written.startswith("/") or ".." in written.split("/") or written[1:2] == ":":
            raise BadInput(f"The path {entry.filename!r} leaves the zip. Zip the bundle's folder by itself.")
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise BadInput(f"{name} is a link. Zip the file itself in its place.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadInput(f"{name} is packed by an unusual method. Zip it with the usual one, deflate.")
        if name in members:
            raise BadInput(f"The zip holds {name} twice. Zip the bundle again.")
        if not written.endswith("/"):
            members[name] = entry
    return members
