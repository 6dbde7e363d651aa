"""Downloading builds."""

import gzip
import re
from datetime import timedelta

from flask import Response, request
from pydantic import BaseModel, Field

from cubemark_export.formats import CONVERSIONS
from cubemark_runtime.builds import ALIAS_PREFIX, build_key, open_alias
from cubemark_runtime.service import current_runtime, public_api
from cubemark_schema.errors import Forbidden, NotFound
from cubemark_tracks.voxel.codec import decode

CACHE_LIFETIME = timedelta(days=365)

_STORED_FORMAT = "cubes"
_STORED_TYPE = "application/octet-stream"
_FORMATS = [_STORED_FORMAT, *CONVERSIONS]
_MEDIA_TYPES = [_STORED_TYPE, *(conversion.media_type for conversion in CONVERSIONS.values())]
_BUILD_ID = re.compile(r"[0-9a-f]{64}")

api = public_api("builds", __name__)


class BuildPath(BaseModel):
    id: str = Field(description="A build's id, or the alias in a matchup's `url`.")
    format: str = Field(description="An alias serves only `cubes`.", json_schema_extra={"enum": [*_FORMATS]})


@api.get(
    "/builds/<id>.<format>",
    responses={200: {"description": "The build.", "content": {media_type: {} for media_type in _MEDIA_TYPES}}},
)
def download_build(path: BuildPath) -> Response:
    """Download a build. What an address serves never changes, so it may be cached for good."""
    if path.format not in _FORMATS:
        raise NotFound(f"There is no such format. End the address in one of: .{', .'.join(_FORMATS)}.")
    build_id, stored = _find(path)
    if path.format == _STORED_FORMAT:
        response = Response(stored, mimetype=_STORED_TYPE)
    else:
        response = _gzipped_response(_convert(build_id, stored, path.format), CONVERSIONS[path.format].media_type)
    # Made from the address, never from the id, which an alias must not give away.
    response.set_etag(f"{path.id}.{path.format}", weak=True)
    response.headers["Cache-Control"] = f"public, max-age={CACHE_LIFETIME.total_seconds():.0f}, immutable"
    response.make_conditional(request)
    return response


def _find(path: BuildPath) -> tuple[str, bytes]:
    """The id that an address names, and the file stored under it."""
    runtime = current_runtime()
    is_alias = path.id.startswith(ALIAS_PREFIX)
    if is_alias and path.format != _STORED_FORMAT:
        raise Forbidden(f"A matchup's builds are served only as .{_STORED_FORMAT}. Vote to get the other formats.")
    build_id = open_alias(runtime.sealer, path.id) if is_alias else path.id
    if build_id and _BUILD_ID.fullmatch(build_id) and (stored := runtime.blobs.get(build_key(build_id))):
        return build_id, stored
    raise NotFound("There is no build at this address. Check that all of it was copied.")


def _convert(build_id: str, stored: bytes, extension: str) -> bytes:
    """The build in another format, gzipped. It is converted once, and kept."""
    blobs, key = current_runtime().blobs, f"exports/{build_id}.{extension}.gz"
    compressed = blobs.get(key)
    if compressed is None:
        compressed = gzip.compress(CONVERSIONS[extension].write(decode(stored)), compresslevel=6, mtime=0)
        blobs.put(key, compressed)
    return compressed


def _gzipped_response(compressed: bytes, media_type: str) -> Response:
    if request.accept_encodings["gzip"]:
        response = Response(compressed, mimetype=media_type, headers={"Content-Encoding": "gzip"})
    else:
        response = Response(gzip.decompress(compressed), mimetype=media_type)
    response.vary.add("Accept-Encoding")
    return response
