"""Where builds are stored, for how long, and the aliases under which the arena shows them blind.

Equal content has one id, but whoever refers to a build holds a copy of their own: a run's is `builds/<id>`, and an
import's is `imports/<id>/<expiry>`. No key is ever rewritten, so a sweep cannot take what another has just stored.
A team's copy of an unpublished build or scene is `unpublished/<its usual key>/<team>`.
"""

import hashlib
import re
import time
from dataclasses import dataclass
from typing import Literal

from cubemark_runtime.auth.keys import Keys
from cubemark_runtime.auth.sealing import Sealer
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.blobs import BlobStore

ALIAS_PREFIX = "blind-"
_PURPOSE = "build alias"
_BUILD_ID = re.compile(r"[0-9a-f]{64}")


@dataclass(frozen=True)
class StoredBuild:
    data: bytes
    """In the .cubes format."""
    expires_at: int | None
    """In seconds since the epoch, if only imports refer to it. Nothing made from it may be cached past this."""
    unpublished: bool = False
    """Nothing made from it may be cached at all."""


@dataclass(frozen=True)
class TeamBlobs:
    """Reads what is public and what is the team's, and writes only for the team. With no team, it reads any team's."""

    blobs: BlobStore
    team: str | None

    def get(self, key: str) -> bytes | None:
        if data := self.blobs.get(key):
            return data
        copies = [self._own(key)] if self.team else self.blobs.keys(f"unpublished/{key}/")
        return self.blobs.get(copies[0]) if copies else None

    def put(self, key: str, data: bytes) -> None:
        self.blobs.put(self._own(key), data)

    def exists(self, key: str) -> bool:
        return self.get(key) is not None

    def _own(self, key: str) -> str:
        assert self.team
        return f"unpublished/{key}/{hashlib.sha256(self.team.encode()).hexdigest()[:32]}"


def blobs_seen_by(runtime: Runtime, authorization: str | None) -> TeamBlobs | None:
    """For a request that presents a key. An `admin` key sees every team's."""
    key = Keys(runtime.database).presented(authorization) if authorization else None
    return TeamBlobs(runtime.blobs, None if key.scope == "admin" else key.name) if key else None


def build_key(build_id: str) -> str:
    return f"builds/{build_id}"


def import_key(build_id: str, expires_at: int) -> str:
    return f"{_imports_prefix(build_id)}{expires_at}"


def exports_prefix(build_id: str) -> str:
    """Where all that is made from a build is kept, so that it goes when the build does."""
    return f"exports/{build_id}/"


def find_build(runtime: Runtime, build_id: str) -> StoredBuild | None:
    """None if the id is malformed or unknown, or its imports have expired. Needs only blobs."""
    if not _BUILD_ID.fullmatch(build_id):
        return None
    if data := runtime.blobs.get(build_key(build_id)):
        return StoredBuild(data, None)
    expires_at = import_expiry(runtime, build_id)
    if expires_at and (data := runtime.blobs.get(import_key(build_id, expires_at))):
        return StoredBuild(data, expires_at)
    return None


def find_unpublished(blobs: TeamBlobs | None, build_id: str) -> StoredBuild | None:
    data = blobs.get(build_key(build_id)) if blobs and _BUILD_ID.fullmatch(build_id) else None
    return StoredBuild(data, None, unpublished=True) if data else None


def find_any_build(runtime: Runtime, build_id: str) -> StoredBuild | None:
    """Published or not, so never for a visitor."""
    return find_build(runtime, build_id) or find_unpublished(TeamBlobs(runtime.blobs, None), build_id)


def import_expiry(runtime: Runtime, build_id: str) -> int | None:
    """When the last import of a build expires, unless it already has."""
    prefix = _imports_prefix(build_id)
    latest = max((int(key.removeprefix(prefix)) for key in runtime.blobs.keys(prefix)), default=0)
    return latest if latest > time.time() else None


def forget_import(runtime: Runtime, build_id: str, expires_at: int) -> None:
    """Delete one import's copy of a build, and the build's exports if nothing else refers to it."""
    runtime.blobs.delete(import_key(build_id, expires_at))
    if find_any_build(runtime, build_id) is None:
        for key in runtime.blobs.keys(exports_prefix(build_id)):
            runtime.blobs.delete(key)


def make_alias(sealer: Sealer, build_id: str) -> str:
    """A stand-in for the id in `/api/v1/builds/<id>.cubes`. It is the same each time, so it can be cached."""
    return ALIAS_PREFIX + sealer.seal(_PURPOSE, bytes.fromhex(build_id))


def blind_url(sealer: Sealer, kind: Literal["build", "scene"], content_id: str) -> str:
    """Where the arena's page fetches a build or a scene without learning its id."""
    alias = make_alias(sealer, content_id)
    return f"/api/v1/builds/{alias}.cubes" if kind == "build" else f"/api/v1/scenes/{alias}.glb"


def open_alias(sealer: Sealer, alias: str) -> str | None:
    """The id behind an alias, or None if it is not one."""
    content = sealer.open(_PURPOSE, alias.removeprefix(ALIAS_PREFIX))
    return content.hex() if content else None


def _imports_prefix(build_id: str) -> str:
    return f"imports/{build_id}/"
