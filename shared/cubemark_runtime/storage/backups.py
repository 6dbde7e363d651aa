"""A whole installation as one zip file, whatever its back ends.

The file is laid out as a home: `cubemark.db`, `secret` and `blobs/`, with `manifest.json` holding each one's SHA-256.
"""

import hashlib
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.blobs import check_key
from cubemark_runtime.storage.copying import copy_rows, occupied_tables
from cubemark_runtime.storage.database import Sqlite
from cubemark_runtime.storage.drafts import naming_a_full_disk, scratch_folder
from cubemark_runtime.storage.files import remove_drafts, write_durably
from cubemark_schema.errors import BadInput, Conflict, CubemarkError

_MANIFEST, _TABLES, _SECRET, _BLOBS = "manifest.json", "cubemark.db", "secret", "blobs/"
_BLOBS_AT_ONCE = 8


class BackupManifest(BaseModel):
    format: Literal[1]
    version: str
    made_at: datetime
    sha256: dict[str, str]


@dataclass(frozen=True)
class Contents:
    rows: dict[str, int]
    blobs: int

    def __str__(self) -> str:
        return f"rows: {sum(self.rows.values()):,}, blobs: {self.blobs:,}"


def back_up(runtime: Runtime, path: Path) -> Contents:
    """Safe while the installation is in use. `path` appears only once it has been read back."""
    if path.exists():
        raise Conflict(f"{path} already exists. Name a new file.")
    if not path.parent.is_dir():
        raise BadInput(f"There is no folder {path.parent}. Make it, or name another.")
    with scratch_folder(path.parent) as folder:
        draft, tables = folder / "draft", folder / _TABLES
        with closing(Sqlite(tables)) as copy:
            copy.migrate()
            rows = copy_rows(runtime.database, copy)
        # Tables first: a blob is stored before the row that refers to it, so every row finds its blob.
        draft.touch(0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(tables, _TABLES)
            with tables.open("rb") as file:
                hashes = {_TABLES: hashlib.file_digest(file, "sha256").hexdigest()}
            for name, data in _small_members(runtime):
                archive.writestr(name, data)
                hashes[name] = hashlib.sha256(data).hexdigest()
            manifest = BackupManifest(format=1, version=version("cubemark"), made_at=datetime.now(UTC), sha256=hashes)
            archive.writestr(_MANIFEST, manifest.model_dump_json(indent=2))
        with _verified(draft) as (_, blobs), draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.rename(path)
    return Contents(rows, len(blobs))


def restore(runtime: Runtime, path: Path, *, keep_secret: bool = False) -> Contents:
    """Into an empty installation. The rows come last, in one transaction, so an interrupted restore can be rerun."""
    with _verified(path) as (archive, blobs), scratch_folder(Path(tempfile.gettempdir())) as folder:
        secret = archive.read(_SECRET)
        with naming_a_full_disk(runtime.home):
            _refuse_to_overwrite(runtime, blobs)
        configured = runtime.settings.secret
        if configured and configured.get_secret_value().encode() != secret and not keep_secret:
            raise Conflict(
                f"CUBEMARK_SECRET is not the backup's. Set it to what `unzip -p {path} secret` prints, or pass "
                "--keep-secret, after which returning voters count as new ones."
            )
        with archive.open(_TABLES) as packed, (folder / _TABLES).open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
        with closing(Sqlite(folder / _TABLES)) as source:
            source.name = str(path)
            source.migrate()

            def put(key: str) -> None:
                runtime.blobs.put(key, archive.read(_BLOBS + key))
                if _stored_hash(runtime, key) != blobs[key]:
                    raise CubemarkError(f"The blob {key} did not read back as it was written. Check the blob store.")

            with naming_a_full_disk(runtime.home), ThreadPoolExecutor(_BLOBS_AT_ONCE) as pool:
                remove_drafts(runtime.home / _BLOBS)
                list(pool.map(put, blobs))
                if not configured and not keep_secret:
                    write_durably(runtime.home / _SECRET, secret)
                return Contents(copy_rows(source, runtime.database), len(blobs))


def _small_members(runtime: Runtime) -> Iterator[tuple[str, bytes]]:
    yield _SECRET, runtime.secret.encode()
    keys = runtime.blobs.keys()
    with ThreadPoolExecutor(_BLOBS_AT_ONCE) as pool:
        for start in range(0, len(keys), _BLOBS_AT_ONCE):
            some = keys[start : start + _BLOBS_AT_ONCE]
            for key, data in zip(some, pool.map(runtime.blobs.get, some), strict=True):
                # An import may have expired since it was listed.
                if data is not None:
                    yield _BLOBS + key, data


def _refuse_to_overwrite(runtime: Runtime, blobs: dict[str, str]) -> None:
    cure = "Restore into a new CUBEMARK_HOME, or an empty database and bucket. Nothing was changed."
    with runtime.database.connect() as connection:
        if occupied := occupied_tables(connection):
            raise Conflict(f"This installation already has rows in {', '.join(occupied)}. {cure}")
    present = runtime.blobs.keys()
    if foreign := next((key for key in present if blobs.get(key) != _stored_hash(runtime, key)), None):
        raise Conflict(f"This installation already has blobs, such as {foreign}. {cure}")


def _stored_hash(runtime: Runtime, key: str) -> str:
    return hashlib.sha256(runtime.blobs.get(key) or b"").hexdigest()


@contextmanager
def _verified(path: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, str]]]:
    """The archive, and its blobs' hashes by key."""
    if not path.is_file():
        raise BadInput(f"There is no file {path}. `cubemark backup FILE` makes one.")
    try:
        with zipfile.ZipFile(path) as archive:
            hashes = BackupManifest.model_validate_json(archive.read(_MANIFEST)).sha256
            for name in {_TABLES, _SECRET, *hashes}:
                with archive.open(name) as member:
                    if hashlib.file_digest(member, "sha256").hexdigest() != hashes[name]:  # type: ignore[call-overload]
                        raise ValueError(f"{name} has changed")
        blobs = {check_key(name[len(_BLOBS) :]): hashes[name] for name in hashes if name.startswith(_BLOBS)}
    except ValidationError:
        raise BadInput(f"{path} is not a backup that this Cubemark can read. If it is newer, upgrade.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError) as error:
        raise BadInput(f"{path} is damaged, or is not a backup ({error}). Use another copy.") from None
    with zipfile.ZipFile(path) as archive:
        yield archive, blobs
