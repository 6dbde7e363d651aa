"""The sizes that a build must have to enter a run. Imports and `cubemark build` are not held to them."""

from dataclasses import dataclass

from cubemark_schema.sandbox import ProgramFailed
from cubemark_schema.voxel import VoxelConditions, VoxelResult


@dataclass(frozen=True)
class Minimums:
    blocks: int
    span: int
    """The larger of the x and z spans."""
    height: int


def minimums(grid: int) -> Minimums:
    """MineBench's values at 64, 256 and 512. The block minimum of any other grid lies on a line between them."""
    if grid <= 64:
        blocks = 200 * grid // 64
    elif grid <= 256:
        blocks = 200 + 300 * (grid - 64) // 192
    else:
        blocks = 500 + 300 * (grid - 256) // 256
    return Minimums(blocks, span=grid * 15 // 100, height=grid // 10)


def check(result: VoxelResult, conditions: VoxelConditions) -> None:
    """Raise `ProgramFailed` for the first rule that a build breaks."""
    needed, count = minimums(conditions.grid), result.block_count
    x, y, z = (high - low + 1 for low, high in zip(result.bounds.min, result.bounds.max, strict=True))
    if count < needed.blocks:
        raise ProgramFailed(
            "too_few_blocks", f"The build has too few blocks: {count:,}, where at least {needed.blocks:,} are needed."
        )
    if conditions.block_limit is not None and count > conditions.block_limit:
        raise ProgramFailed(
            "too_many_blocks",
            f"The build has too many blocks: {count:,}, where at most {conditions.block_limit:,} are allowed.",
        )
    if max(x, z) < needed.span:
        raise ProgramFailed(
            "too_narrow",
            f"The build is too narrow: it spans {x} along x and {z} along z, "
            f"where one of them must be at least {needed.span}.",
        )
    if y < needed.height:
        raise ProgramFailed(
            "too_low", f"The build is too low: it spans {y} along y, where at least {needed.height} is needed."
        )
