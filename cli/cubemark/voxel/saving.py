"""Saving a build in the format that a file's name asks for."""

from pathlib import Path
from typing import TYPE_CHECKING

from cubemark.outputs import check_in_folder, write
from cubemark_export.local import EXTENSIONS, FORMATS, NO_OPTIONS, convert, settle_options
from cubemark_schema.errors import BadInput
from cubemark_schema.voxel.exports import ExportedFile, ExportOptions

if TYPE_CHECKING:
    from cubemark_tracks.voxel.build import Build


def check_output(path: Path, source: Path, options: ExportOptions = NO_OPTIONS) -> None:
    """Refuse an output that cannot be written, before any work is done."""
    if _extension(path) not in FORMATS:
        raise BadInput(f"Cannot tell which format {path} should have. End its name with one of: {EXTENSIONS}.")
    settle_options(_extension(path), options)
    check_in_folder(path, source)


def save(build: "Build", path: Path, options: ExportOptions = NO_OPTIONS) -> ExportedFile:
    """A build that the format refuses leaves the file as it was."""
    export = convert(build, _extension(path), options)
    write(path, export.data)
    return ExportedFile(path=str(path), format=_extension(path), byte_count=len(export.data), warnings=export.warnings)


def _extension(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")
