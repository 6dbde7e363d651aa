"""From a file to a build, with no server and no database."""

from pathlib import Path
from typing import TYPE_CHECKING

from cubemark_export.local import FORMATS
from cubemark_runtime.settings import load_settings, read_environment
from cubemark_sandbox.local import run_program
from cubemark_schema.errors import BadInput
from cubemark_schema.sandbox import BuildRequest
from cubemark_schema.text.reading import MEGABYTE, read_bytes, read_text
from cubemark_schema.voxel.builds import PaletteName, VoxelResult
from cubemark_tracks.voxel.settings import settle
from cubemark_tracks.voxel.sources import BuildJson, identify

if TYPE_CHECKING:
    from cubemark_tracks.voxel.build import Build

MAX_FILE_BYTES = 1000 * MEGABYTE


def build_file(
    path: Path, grid: int | None = None, palette: PaletteName | None = None, seed: int | None = None
) -> tuple["Build", VoxelResult]:
    extension = path.suffix.lower().removeprefix(".")
    if extension in FORMATS.keys() - {"json", "cubes"}:
        raise BadInput(
            f"Cubemark writes .{extension} files but cannot read them. Give the program, or .json or .cubes."
        )
    if extension == "cubes":
        from cubemark_tracks.voxel.codec import decode
        from cubemark_tracks.voxel.expansion import conclude

        stored = decode(read_bytes(path, MAX_FILE_BYTES))
        return conclude(stored.cells, stored.origin, warnings=[], seed=None)
    return build_text(read_text(path, MAX_FILE_BYTES), grid, palette, seed, script=extension == "js")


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
