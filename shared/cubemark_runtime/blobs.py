"""Large values, stored by key in a folder."""

import re
from pathlib import Path

from cubemark_runtime.files import write_durably

_KEY = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*", re.ASCII)


class Blobs:
    """Keys look like `builds/<id>`. A `put` is atomic and durable."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, key: str, data: bytes) -> None:
        write_durably(self._path(key), data)

    def get(self, key: str) -> bytes | None:
        try:
            return self._path(key).read_bytes()
        except FileNotFoundError:
            return None

    def exists(self, key: str) -> bool:
        return self._path(key).is_file()

    def _path(self, key: str) -> Path:
        if not _KEY.fullmatch(key):
            raise ValueError(f"not a blob key: {key!r}")
        return self._root / key
