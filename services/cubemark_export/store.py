"""Exports that are made once and kept beside their build. So is the reason why one cannot be made."""

import gzip
import json
import threading
import time
from dataclasses import dataclass

from cubemark_export.formats import FORMATS, Export, convert, settle_options
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import exports_prefix, find_any_build
from cubemark_schema.errors import BadInput
from cubemark_schema.voxel.exports import EXPORT_JOB, ExportRequest
from cubemark_tracks.voxel.build import Build

ORDER_SECONDS = 15 * 60
"""An export that is still not there after this long is ordered again."""

_ordering = threading.Lock()


def variant(request: ExportRequest) -> str:
    """Tells one export of a build from all others, and does not name the build."""
    options = (f"{name}{value}" for name, value in sorted(settle_options(request.format, request.options).items()))
    return ".".join([f"r{FORMATS[request.format].revision}", *options, request.format])


@dataclass(frozen=True)
class KeptExport:
    """One blob: a line of JSON, and then the file, gzipped unless its format is packed."""

    runtime: Runtime
    request: ExportRequest

    def read(self) -> Export | None:
        """None if it has not been made. Raises `BadInput` if it was refused."""
        blob = self.runtime.blobs.get(self._key)
        if blob is None:
            return None
        line, _, data = blob.partition(b"\n")
        notes = json.loads(line)
        if "refusal" in notes:
            refusal = BadInput(notes["refusal"])
            refusal.code = notes["code"]
            raise refusal
        return Export(data, notes["warnings"])

    def exists(self) -> bool:
        return self.runtime.blobs.exists(self._key)

    def make(self, build: Build) -> None:
        notes: dict[str, object]
        try:
            export = convert(build, self.request.format, self.request.options)
        except BadInput as refusal:
            notes, data = {"refusal": str(refusal), "code": refusal.code}, b""
        else:
            notes = {"warnings": export.warnings}
            data = export.data if FORMATS[self.request.format].packed else gzip.compress(export.data, 3, mtime=0)
        self.runtime.blobs.put(self._key, b"\n".join([json.dumps(notes).encode(), data]))
        # An import that expired meanwhile has been swept, and nothing would come back for this.
        if find_any_build(self.runtime, self.request.build_id) is None:
            self.runtime.blobs.delete(self._key)

    def is_ordered(self) -> bool:
        ordered_at = self.runtime.blobs.get(self._order_key)
        return ordered_at is not None and time.time() - float(ordered_at) < ORDER_SECONDS

    def order(self) -> None:
        """Have a worker make it. If two processes order it at once, the later job finds nothing to do."""
        with _ordering:
            if not self.is_ordered():
                with self.runtime.database.begin() as transaction:
                    self.runtime.queue.enqueue(transaction, EXPORT_JOB, self.request)
                self.runtime.blobs.put(self._order_key, str(time.time()).encode())

    def close_order(self) -> None:
        self.runtime.blobs.delete(self._order_key)

    @property
    def _key(self) -> str:
        return exports_prefix(self.request.build_id) + variant(self.request)

    @property
    def _order_key(self) -> str:
        return f"{self._key}.ordered"
