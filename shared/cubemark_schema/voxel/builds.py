"""The voxel track's conditions and results."""

from typing import Annotated, Literal

from pydantic import Field

from cubemark_schema.base import Message, Shape

PaletteName = Literal["simple", "advanced"]
GridSize = Annotated[int, Field(ge=16, le=512)]
BuildId = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]

DEFAULT_GRID = 256
DEFAULT_PALETTE: PaletteName = "simple"


class VoxelConditions(Shape):
    grid: GridSize
    palette: PaletteName
    block_limit: int | None = Field(default=None, ge=1)
    attempts: int = Field(default=4, ge=1, le=16)
    """Replies allowed for one task, counting the first."""
    instructions: str | None = Field(default=None, min_length=1, max_length=100_000)
    """The system prompt. A stored suite always has it, so a change of wording makes other conditions."""


class Bounds(Shape):
    """Two corners, both inside."""

    min: tuple[int, int, int]
    max: tuple[int, int, int]


class VoxelResult(Message):
    """An accepted build, described."""

    build_id: BuildId
    block_count: int
    bounds: Bounds
    counts: dict[str, int]
    warnings: list[str]
    seed: int | None
    """Running the program with this seed gives the same build."""
