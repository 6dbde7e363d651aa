"""A submission's blobs: what was sent, its receipt, and its scored tasks."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, cast

from cubemark_runtime.storage.blobs import BlobStore
from cubemark_schema.base import Shape, ShapeT
from cubemark_schema.errors import CubemarkError
from cubemark_schema.submissions import Receipt
from cubemark_schema.text.reading import MEGABYTE
from cubemark_scoring.submissions.rules import ScoredTask

PART_BYTES = 8 * MEGABYTE
"""An upload is kept in parts, so that neither the blob store nor a backup holds more than one in memory."""


class ScoredTasks(Shape):
    scored: list[ScoredTask]


_NAMES: dict[type[Shape], str] = {Receipt: "receipt.json", ScoredTasks: "results.json"}


class SubmissionFiles:
    def __init__(self, blobs: BlobStore, submission_id: str) -> None:
        self._blobs, self._prefix = blobs, f"submissions/{submission_id}/"

    def store_input(self, file: BinaryIO) -> None:
        file.seek(0)
        for number, part in enumerate(iter(lambda: file.read(PART_BYTES), b"")):
            self._blobs.put(f"{self._prefix}input/{number:05}", part)

    @contextmanager
    def input(self, sha256: str) -> Iterator[BinaryIO]:
        digest = hashlib.sha256()
        with tempfile.TemporaryFile() as file:
            for key in self._blobs.keys(f"{self._prefix}input/"):
                part = self._blobs.get(key) or b""
                digest.update(part)
                file.write(part)
            if digest.hexdigest() != sha256:
                raise CubemarkError(f"The blobs under {self._prefix} are damaged. Restore them from a backup.")
            yield cast(BinaryIO, file)

    def put(self, content: Shape) -> None:
        self._blobs.put(self._key(type(content)), content.model_dump_json().encode())

    def get(self, shape: type[ShapeT]) -> ShapeT:
        return shape.model_validate_json(self._blobs.get(self._key(shape)) or b"")

    def delete(self) -> None:
        for key in self._blobs.keys(self._prefix):
            self._blobs.delete(key)

    def _key(self, shape: type[Shape]) -> str:
        return self._prefix + _NAMES[shape]
