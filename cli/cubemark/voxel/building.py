"""From a file, or a stored build's id, to a build. It needs no server and no database."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from cubemark_export.local import FORMATS
from cubemark_runtime.settings import load_settings, read_environment
from cubemark_sandbox.local import run_program
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.sandbox import BuildRequest
from cubemark_schema.text.reading import MEGABYTE, read_bytes, read_text
from cubemark_schema.voxel.builds import PaletteName, VoxelResult
from cubemark_tracks.voxel.settings import settle
from cubemark_tracks.voxel.sources import BuildJson, identify

if TYPE_CHECKING:
    from cubemark_tracks.voxel.build import Build

MAX_FILE_BYTES = 1000 * MEGABYTE
_BUILD_ID = re.compile(r"[0-9a-fA-F]{64}")


def build_file(
    path: Path, grid: int | None = None, palette: PaletteName | None = None, seed: int | None = None
) -> tuple["Build", VoxelResult]:
    extension = path.suffix.lower().removeprefix(".")
    if extension in FORMATS.keys() - {"json", "cubes"}:
        raise BadInput(
            f"Cubemark writes .{extension} files but cannot read them. Give the program, or .json or .cubes."
        )
    is_id = _BUILD_ID.fullmatch(str(path)) and not path.exists()
    if extension == "cubes" or is_id:
        from cubemark_tracks.voxel.codec import decode
        from cubemark_tracks.voxel.expansion import conclude

        stored = decode(_stored_build(str(path)) if is_id else read_bytes(path, MAX_FILE_BYTES))
        return conclude(stored.cells, stored.origin, warnings=[], seed=None)
    return build_text(read_text(path, MAX_FILE_BYTES), grid, palette, seed, script=extension == "js")


def _stored_build(build_id: str) -> bytes:
    from cubemark.platform import Platform
    from cubemark_runtime.storage.builds import find_any_build

    with Platform() as platform:
        if found := find_any_build(platform.runtime, build_id.lower()):
            return found.data
    raise NotFound(f"This home has no build {build_id}. `cubemark runs export` gives each sample's `build_id`.")


def build_text(
    text: str, grid: int | None, palette: PaletteName | None, seed: int | None, *, script: bool = False
) -> tuple["Build", VoxelResult]:
    """Build a program, a tool call, a saved reply or build JSON."""
    source = identify(text, script=script)
    if isinstance(source, BuildJson):
        from cubemark_tracks.voxel.build_json import read_build_json

        return read_build_json(source.text, grid, palette)
    settled = settle(grid or source.grid, palette or source.palette)
    request = BuildRequest(
        code=source.code, grid=settled.grid, palette=settled.palette, seed=source.seed if seed is None else seed
    )
    return run_program(request, load_settings(read_environment()).sandbox_seconds)
