"""Reading an evidence bundle, and the task beside it."""

import gzip
import hashlib
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import ValidationError

from cubemark_schema.base import explain
from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.scene.bundles import Manifest
from cubemark_schema.text.reading import MEGABYTE, read_bytes
from cubemark_scoring.tracks.scene.files.archives import MAX_FILES, Archive, most_unpacked, open_archive
from cubemark_scoring.tracks.scene.files.json_text import MAX_JSON_BYTES, parse_json
from cubemark_scoring.tracks.scene.views import MAX_VIEW_BYTES, VIEW_COUNT, check_view
from cubemark_tracks.scene.code4scene.case import Evidence
from cubemark_tracks.scene.formulas import Json, as_list, as_object
from cubemark_tracks.scene.requirements import MAX_REQUIREMENTS, Requirements, parse_requirements
from cubemark_tracks.scene.tasks import Code4SceneTask, parse_task

MANIFEST = "bundle.json"
MAX_ACTORS = 100_000

_MAX_DOCUMENT_BYTES = 32 * MEGABYTE
_IMAGES = (".png", ".jpg", ".jpeg", ".webp")


@dataclass(frozen=True)
class Bundle:
    evidence: Evidence
    views: list[bytes]
    """The four overview views, or none if the bundle has another number."""


def read_bundle(source: Path | BinaryIO, *, verify: bool = True) -> Bundle:
    """A folder or a zip. Each file is hashed as it is read, and only those that scoring needs are kept."""
    with open_archive(source, MANIFEST) as archive:
        manifest = read_manifest(archive)
        files = _Files(archive, manifest, verify)
        snapshot = files.json(manifest.scenes.candidate, MAX_JSON_BYTES)
        if len(as_list(as_object(snapshot).get("actors"))) > MAX_ACTORS:
            raise TooLarge(f"The snapshot has more than the limit of {MAX_ACTORS:,} actors.")
        decisions = files.json(manifest.semantic.decisions)
        for frame in _frames(files.json(manifest.semantic.stage3_plan)):
            if frame not in manifest.files:
                raise BadInput(f"The plan's frame {frame!r} has no hash under files in {MANIFEST}. Add it.")
        evidence = Evidence(
            manifest=manifest,
            snapshot=snapshot,
            physics_report=files.object(manifest.physics.report, MAX_JSON_BYTES),
            decisions=_rows(decisions, manifest.semantic.decisions) if manifest.semantic.decisions else None,
            report_status=as_object(decisions).get("report_status"),
            judgement=files.object(manifest.overview.judgement),
            verified=verify,
        )
        complete = len(manifest.overview.views) == VIEW_COUNT
        views = [files.image(path) for path in manifest.overview.views] if complete else []
        files.check_the_rest()
    return Bundle(evidence, views)


def read_task(path: Path) -> Code4SceneTask:
    return parse_task(read_bytes(path, 4 * MEGABYTE), str(path))


def read_requirements(task: Code4SceneTask, folder: Path) -> Requirements | None:
    """None if the task's requirement bundle is not beside it."""
    if not task.requirements_path or not (path := folder / task.requirements_path).is_file():
        return None
    return parse_requirements(parse_json(read_bytes(path, _MAX_DOCUMENT_BYTES), str(path)), str(path))


class _Files:
    def __init__(self, archive: Archive, manifest: Manifest, verify: bool) -> None:
        self._archive, self._hashes, self._verify = archive, manifest.files, verify
        self._unread = set(manifest.files)

    def json(self, path: str | None, max_bytes: int = _MAX_DOCUMENT_BYTES) -> Any:
        if path is None:
            return None
        data = b"".join(self._chunks(path, max_bytes))
        return parse_json(_gunzip(data, path, max_bytes) if path.endswith(".gz") else data, path)

    def object(self, path: str | None, max_bytes: int = _MAX_DOCUMENT_BYTES) -> Json | None:
        document = self.json(path, max_bytes)
        if path is not None and not isinstance(document, dict):
            raise BadInput(f"{path} must hold a JSON object. Export the bundle again.")
        return document if isinstance(document, dict) else None

    def image(self, path: str) -> bytes:
        data = b"".join(self._chunks(path, MAX_VIEW_BYTES))
        check_view(data, path)
        return data

    def check_the_rest(self) -> None:
        for path in sorted(self._unread):
            for _ in self._chunks(path):
                pass

    def _chunks(self, path: str, *max_bytes: int) -> Iterator[bytes]:
        digest = hashlib.sha256()
        for chunk in self._archive.chunks(path, *max_bytes):
            digest.update(chunk)
            yield chunk
        if self._verify and digest.hexdigest() != self._hashes[path]:
            raise BadInput(
                f"Hash mismatch: {path} does not have the SHA-256 that {MANIFEST} gives it, so it has changed since "
                "the bundle was made. Copy the bundle again."
            )
        self._unread.discard(path)


def read_manifest(archive: Archive) -> Manifest:
    document = parse_json(b"".join(archive.chunks(MANIFEST, _MAX_DOCUMENT_BYTES)), MANIFEST)
    given = as_object(document)
    if max(len(as_object(given.get("files"))), len(as_list(given.get("renders")))) > MAX_FILES:
        raise TooLarge(f"{MANIFEST} lists more than the limit of {MAX_FILES:,} files.")
    try:
        return Manifest.model_validate(document)
    except ValidationError as error:
        raise BadInput(f"{MANIFEST} is not a text-to-scene bundle's manifest: {explain(error)}.") from None


def _gunzip(data: bytes, path: str, max_bytes: int) -> bytes:
    limit = min(max_bytes, most_unpacked(len(data)))
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            unpacked = file.read(limit + 1)
    except (OSError, EOFError, zlib.error):
        raise BadInput(f"{path} is not a whole gzip file. Copy the bundle again.") from None
    if len(unpacked) > limit:
        raise TooLarge(f"{path} unpacks to over {limit // MEGABYTE} MB, so it is refused as a decompression bomb.")
    return unpacked


def _rows(document: Any, path: str) -> list[Json]:
    rows = document.get("decisions") or [] if isinstance(document, dict) else document
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise BadInput(f"{path} must hold a list of decisions, each an object. Export the bundle again.")
    if len(rows) > MAX_REQUIREMENTS:
        raise TooLarge(f"{path} holds more than the limit of {MAX_REQUIREMENTS:,} decisions.")
    return rows


def _frames(plan: Any) -> Iterator[str]:
    pending = [plan]
    while pending:
        value = pending.pop()
        if isinstance(path := as_object(value).get("path"), str) and path.lower().endswith(_IMAGES):
            yield path
        pending += value.values() if isinstance(value, dict) else as_list(value)
