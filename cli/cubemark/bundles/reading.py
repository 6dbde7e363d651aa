"""Reading a bundle, which anyone may have written. Nothing is unpacked to disk."""

import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import from_json

from cubemark_schema.base import explain
from cubemark_schema.errors import BadInput
from cubemark_schema.run_bundles import MANIFEST_FILE, BundledAnswers, BundledRun, BundleManifest
from cubemark_schema.text.reading import MEGABYTE, decode_text, numbered_lines
from cubemark_scoring import local as scoring

MAX_FILE_BYTES = 500 * MEGABYTE

ModelT = TypeVar("ModelT", bound=BaseModel)


class ClaimedResult(BaseModel):
    """One row of the results file. Its other keys are the figures to check."""

    model_config = ConfigDict(extra="allow")

    id: str
    run_id: str
    suite: str
    model: str
    task_id: str
    repeat: int


def is_bundle(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with path.open("rb") as file, scoring.open_zip(file) as (_, names):
        return _root(names) is not None


class RunBundle:
    def __init__(self, archive: "scoring.Archive", names: Collection[str]) -> None:
        self._archive, self._names, self._root = archive, names, _root(names) or ""
        self.manifest = self.document(MANIFEST_FILE, BundleManifest)
        self.entrants: list[BundledRun | BundledAnswers] = [*self.manifest.runs, *self.manifest.answers]

    def read(self, name: str) -> bytes:
        return b"".join(self._archive.chunks(self._root + name, MAX_FILE_BYTES))

    def read_if_present(self, name: str) -> bytes:
        return self.read(name) if self._root + name in self._names else b""

    def document(self, name: str, shape: type[ModelT]) -> ModelT:
        return _parse(self._text(name), shape, name)

    def lines(self, name: str, shape: type[ModelT]) -> Iterator[ModelT]:
        for number, line in numbered_lines(self._text(name)):
            yield _parse(line, shape, f"Line {number} of {name}")

    def _text(self, name: str) -> str:
        return decode_text(self.read(name), f"{name} in the bundle")


def _root(names: Collection[str]) -> str | None:
    """The folder that holds the manifest. A bundle that was unzipped and zipped again may have gained one."""
    manifests = [name for name in names if name.rpartition("/")[2] == MANIFEST_FILE]
    return min(manifests, key=len).removesuffix(MANIFEST_FILE) if manifests else None


def _parse(text: str, shape: type[ModelT], place: str) -> ModelT:
    try:
        # Validating the text itself would let NaN into free-form settings, which could then never be read back.
        return shape.model_validate(from_json(text, allow_inf_nan=False))
    except ValueError as error:
        cause = explain(error, 3) if isinstance(error, ValidationError) else str(error)
        raise BadInput(
            f"{place} in the bundle cannot be read: {cause[:500]}. "
            "Ask for the bundle again, or upgrade Cubemark if a newer version wrote it."
        ) from None
