"""Downloading builds."""

import gzip
import threading
import time
from datetime import timedelta
from http import HTTPStatus
from typing import Any

import numpy as np
from flask import Response, jsonify, request
from pydantic import BaseModel, Field

from cubemark_export.formats import EXTENSIONS, FORMATS, Export, Format, settle_options
from cubemark_export.store import KeptExport, variant
from cubemark_runtime.auth.rate_limits import Limit
from cubemark_runtime.http.service import OPTIONAL_KEY, caller_hash, current_runtime, public_api
from cubemark_runtime.storage.builds import (
    ALIAS_PREFIX,
    StoredBuild,
    blobs_seen_by,
    find_build,
    find_unpublished,
    open_alias,
)
from cubemark_schema.errors import BadInput, Forbidden, NotFound
from cubemark_schema.voxel.exports import ExportOptions, ExportRequest
from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.codec import decode

CACHE_LIFETIME = timedelta(days=365)
RETRY_SECONDS = 1
WARNINGS_HEADER = "Cubemark-Warnings"

SMALL_CELLS = 8_000_000
SMALL_CHANGES = 100_000
"""A build within both, the second being how often a cell differs from the one before it, is exported at once."""

PRINT_SIZES = Limit("new print sizes", 30, 3600)
"""`mm` can be any number, and each makes a file that is kept."""

_STORED_FORMAT = "cubes"
_RESPONSES: dict[Any, Any] = {
    200: {
        "description": f"The file. `{WARNINGS_HEADER}`, if present, says what to know before using it.",
        "content": {known.media_type: {} for known in FORMATS.values()},
    },
    202: {
        "description": "It is being made. Ask again after `Retry-After` seconds.",
        "content": {"application/json": {}},
    },
}
# A gallery asks for dozens of pictures at once, which must not take every thread that serves requests.
_exporting_at_once = threading.Semaphore(2)

api = public_api("builds", __name__)


class BuildPath(BaseModel):
    id: str = Field(description="A build's id, or the alias in a matchup's `url`.")
    format: str = Field(description="An alias serves only `cubes`.", json_schema_extra={"enum": [*FORMATS]})


@api.get("/builds/<id>.<format>", responses=_RESPONSES | {429: None}, security=OPTIONAL_KEY)
def download_build(path: BuildPath, query: ExportOptions) -> Response:
    """Download a build

    What an address serves never changes, so it may be cached for as long as the build lasts. An unpublished build needs
    its team's key.
    """
    _check_format(path, query)
    build_id, stored = _find(path.id)
    wanted = ExportRequest(build_id=build_id, format=path.format, options=query)
    export = Export(stored.data, []) if path.format == _STORED_FORMAT else _export(wanted, stored)
    if export is None:
        response = jsonify(detail="This file is being made. Ask again in a moment.")
        response.status_code = HTTPStatus.ACCEPTED
        response.headers.update({"Retry-After": str(RETRY_SECONDS), "Cache-Control": "no-store"})
        return response

    response = _file_response(export, FORMATS[path.format])
    # Made from the address, never from the id, which an alias must not give away.
    response.set_etag(f"{path.id}.{variant(wanted)}", weak=True)
    lifetime = CACHE_LIFETIME.total_seconds() if stored.expires_at is None else max(0, stored.expires_at - time.time())
    response.headers["Cache-Control"] = (
        "no-store" if stored.unpublished else f"public, max-age={int(lifetime)}, immutable"
    )
    response.make_conditional(request)
    return response


def _check_format(path: BuildPath, options: ExportOptions) -> None:
    if path.format not in FORMATS:
        raise NotFound(f"There is no such format. End the address in one of: {EXTENSIONS}.")
    if path.id.startswith(ALIAS_PREFIX) and path.format != _STORED_FORMAT:
        raise Forbidden(f"A matchup's builds are served only as .{_STORED_FORMAT}. Vote to get the other formats.")
    size, sizes = settle_options(path.format, options).get("size"), FORMATS[path.format].served_sizes
    if size is not None and size not in sizes:
        raise BadInput(
            f"The size of a .{path.format} must be one of {', '.join(map(str, sizes))}. "
            "For any other, download the .cubes file and run `cubemark export`."
        )


def _find(address: str) -> tuple[str, StoredBuild]:
    """The id that an id or an alias names, and what is stored under it."""
    runtime = current_runtime()
    build_id = open_alias(runtime.sealer, address) if address.startswith(ALIAS_PREFIX) else address
    if build_id and (stored := find_build(runtime, build_id)):
        return build_id, stored
    if stored := find_unpublished(blobs_seen_by(runtime, request.headers.get("Authorization")), address):
        return address, stored
    raise NotFound("There is no build at this address. Check that all of it was copied; an import may have expired.")


def _export(wanted: ExportRequest, stored: StoredBuild) -> Export | None:
    """The kept export, which is made now if that is quick. None while it is left to a worker."""
    runtime = current_runtime()
    kept = KeptExport(runtime, wanted)
    if not kept.is_ordered() and not kept.exists():
        if wanted.options.mm is not None:
            runtime.limiter.spend(PRINT_SIZES, caller_hash())
        if FORMATS[wanted.format].slow or not _make_at_once(kept, stored):
            kept.order()
    return kept.read()


def _make_at_once(kept: KeptExport, stored: StoredBuild) -> bool:
    if not _exporting_at_once.acquire(blocking=False):
        return False
    try:
        build = decode(stored.data)
        if is_small := _is_small(build):
            kept.make(build)
        return is_small
    finally:
        _exporting_at_once.release()


def _is_small(build: Build) -> bool:
    cells = build.cells.ravel()
    return cells.size <= SMALL_CELLS and int(np.count_nonzero(cells[1:] != cells[:-1])) <= SMALL_CHANGES


def _file_response(export: Export, chosen: Format) -> Response:
    response = Response(export.data, mimetype=chosen.media_type)
    if export.warnings:
        response.headers[WARNINGS_HEADER] = " ".join(export.warnings)
    if not chosen.packed:
        response.vary.add("Accept-Encoding")
        if request.accept_encodings["gzip"]:
            response.content_encoding = "gzip"
        else:
            response.set_data(gzip.decompress(export.data))
    return response
