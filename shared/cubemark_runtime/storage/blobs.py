"""Large values, stored by key."""

import os
import re
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

from cubemark_runtime.storage.files import write_durably

_KEY = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*", re.ASCII)


class BlobStore(ABC):
    """Keys look like `builds/<id>`."""

    @abstractmethod
    def put(self, key: str, data: bytes) -> None:
        """Atomic and durable."""

    @abstractmethod
    def get(self, key: str) -> bytes | None: ...

    @abstractmethod
    def exists(self, key: str) -> bool: ...

    @abstractmethod
    def keys(self, prefix: str = "") -> list[str]:
        """The keys that start with `prefix`, which is empty or ends in a slash, in order."""

    @abstractmethod
    def delete(self, key: str) -> None:
        """A key that is not there is no error."""


def check_key(key: str) -> str:
    if not _KEY.fullmatch(key):
        raise ValueError(f"not a blob key: {key!r}")
    return key


class Blobs(BlobStore):
    """In a folder."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, key: str, data: bytes) -> None:
        try:
            write_durably(self._path(key), data)
        except FileNotFoundError:
            # A `delete` took the folder away in the moment that it was empty.
            write_durably(self._path(key), data)

    def get(self, key: str) -> bytes | None:
        try:
            return self._path(key).read_bytes()
        except FileNotFoundError:
            return None

    def exists(self, key: str) -> bool:
        return self._path(key).is_file()

    def keys(self, prefix: str = "") -> list[str]:
        top = self._path(prefix[:-1]) if prefix else self._root
        found = (Path(folder, name) for folder, _, names in os.walk(top) for name in names)
        return sorted(path.relative_to(self._root).as_posix() for path in found if not path.name.startswith("."))

    def delete(self, key: str) -> None:
        path = self._path(key)
        path.unlink(missing_ok=True)
        with suppress(OSError):
            for folder in path.parents[: key.count("/")]:
                folder.rmdir()

    def _path(self, key: str) -> Path:
        return self._root / check_key(key)
