"""Asking for a build as a file."""

from pydantic import Field

from cubemark_schema.base import Message, Shape
from cubemark_schema.voxel.builds import BuildId

EXPORT_JOB = "export build"


class ExportOptions(Shape):
    """Each applies to some formats only, and the others refuse it."""

    version: int | None = Field(default=None, ge=2, le=3)
    """For .schem: the Sponge version, 3 unless given. Older WorldEdit and its forks need 2."""
    mm: float | None = Field(default=None, ge=1, le=10_000)
    """For .stl: the longest side in millimetres. Unless given, a block is 1 mm."""
    size: int | None = Field(default=None, ge=64, le=4096)
    """For .png and .gif: the width in pixels. A server offers only a few widths, and its refusal lists them."""


class ExportRequest(Message):
    build_id: BuildId
    format: str
    options: ExportOptions


class ExportedFile(Shape):
    """A file that was written."""

    path: str
    format: str
    byte_count: int
    warnings: list[str]
