"""Making the exports that are too large for a request to wait for."""

from cubemark_export.store import KeptExport
from cubemark_runtime.jobs.queue import Handler
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import find_any_build
from cubemark_schema.voxel.exports import EXPORT_JOB, ExportRequest
from cubemark_tracks.voxel.codec import decode


def handlers(runtime: Runtime) -> dict[str, Handler]:
    return {EXPORT_JOB: lambda payload: _make(runtime, ExportRequest.model_validate(payload))}


def _make(runtime: Runtime, request: ExportRequest) -> None:
    kept = KeptExport(runtime, request)
    if not kept.exists() and (stored := find_any_build(runtime, request.build_id)):
        kept.make(decode(stored.data))
    kept.close_order()
