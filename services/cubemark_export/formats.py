"""The formats that a build can be exported to. The command, the Python API and the HTTP API all read this table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from cubemark_schema.errors import BadInput
from cubemark_schema.voxel.exports import ExportOptions

if TYPE_CHECKING:
    from cubemark_tracks.voxel.build import Build


@dataclass(frozen=True)
class Format:
    """Functions are given by name, so that only the one that is used is imported."""

    media_type: str
    writer: str
    """Takes a build and the options, and gives bytes. It raises `BadInput` for a build that the format cannot hold."""
    options: Mapping[str, float | None] = field(default_factory=dict)
    """The fields of `ExportOptions` that apply, with their defaults."""
    warner: str | None = None
    """Takes a build, and gives what its user should know of the file."""
    packed: bool = False
    """Whether it is compressed already."""
    served_sizes: tuple[int, ...] = ()
    """A server keeps every picture that it draws, so it offers only these."""
    slow: bool = False
    """Whether even a small build takes too long for a request to wait."""
    revision: int = 1
    """Raise it when the writer's bytes change, and servers make their kept files anew."""


FORMATS = {
    "schem": Format(
        "application/octet-stream",
        "cubemark_export.files.schem:write",
        {"version": 3},
        warner="cubemark_export.files.schem:warnings",
        packed=True,
    ),
    "glb": Format("model/gltf-binary", "cubemark_export.files.glb:write"),
    "stl": Format("model/stl", "cubemark_export.files.stl:write", {"mm": None}),
    "vox": Format("application/octet-stream", "cubemark_export.files.vox:write"),
    "json": Format("application/json", "cubemark_export.files.json:write"),
    "png": Format(
        "image/png", "cubemark_export.pictures:png", {"size": 1200}, packed=True, served_sizes=(240, 480, 1200, 2400)
    ),
    "gif": Format(
        "image/gif", "cubemark_export.pictures:gif", {"size": 480}, packed=True, served_sizes=(240, 480), slow=True
    ),
    "cubes": Format("application/octet-stream", "cubemark_tracks.voxel.codec:encode", packed=True),
}
"""By file extension."""

EXTENSIONS = ", ".join(f".{extension}" for extension in FORMATS)

NO_OPTIONS = ExportOptions()


@dataclass(frozen=True)
class Export:
    data: bytes
    warnings: list[str]


def settle_options(extension: str, options: ExportOptions) -> dict[str, float]:
    """A format's options with its defaults filled in. One that it has no use for is refused."""
    defaults, given = FORMATS[extension].options, options.model_dump(exclude_none=True)
    for name in given:
        if name not in defaults:
            takers = " and ".join(f".{other}" for other, known in FORMATS.items() if name in known.options)
            raise BadInput(f"The option {name} is for {takers}, not for .{extension}. Leave it out.")
    return {name: value for name, value in {**defaults, **given}.items() if value is not None}


def convert(build: "Build", extension: str, options: ExportOptions = NO_OPTIONS) -> Export:
    chosen = FORMATS[extension]
    data = resolve_name(chosen.writer)(build, **settle_options(extension, options))
    return Export(data, resolve_name(chosen.warner)(build) if chosen.warner else [])
