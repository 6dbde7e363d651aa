"""Saving a build in the format that a file's name asks for."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from cubemark_schema.errors import BadInput

if TYPE_CHECKING:
    from cubemark_tracks.voxel.build import Build

WRITERS = {
    ".json": "cubemark_tracks.voxel.build_json:write_build_json",
    ".cubes": "cubemark_tracks.voxel.codec:encode",
}
"""Functions from a build to bytes, by name, so that only the one that is used is imported."""


def check_output(path: Path, source: Path) -> None:
    """Refuse an output that cannot be written, before any work is done."""
    if path.suffix.lower() not in WRITERS:
        raise BadInput(f"Cannot tell which format {path} should have. End its name with one of: {', '.join(WRITERS)}.")
    if not path.parent.is_dir():
        raise BadInput(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")
    if path.is_dir():
        raise BadInput(f"Cannot write {path}: it is a folder. Choose another name.")
    if path.exists() and source.exists() and path.samefile(source):
        raise BadInput(f"Writing {path} would replace the file that is being read. Choose another name.")


def save(build: "Build", path: Path) -> None:
    write = resolve_name(WRITERS[path.suffix.lower()])
    path.write_bytes(write(build))
