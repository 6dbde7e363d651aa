"""What a reply and its build must meet to be ranked. Imports and `cubemark build` are not held to it."""

from dataclasses import dataclass

from cubemark_schema.sandbox import BuildRequest, ProgramFailed
from cubemark_schema.voxel.builds import VoxelConditions, VoxelResult
from cubemark_tracks.voxel.replies import NoProgram, find_program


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


def build_request(reply: str, conditions: VoxelConditions, seed: int) -> BuildRequest:
    """Raises `ProgramFailed` unless the reply holds a program for these conditions. Its own seed comes first."""
    try:
        program = find_program(reply)
    except NoProgram as error:
        raise ProgramFailed("no_program", str(error)) from None
    if (program.grid or conditions.grid, program.palette or conditions.palette) != (
        conditions.grid,
        conditions.palette,
    ):
        raise ProgramFailed(
            "wrong_settings",
            f"The reply is for another grid or palette. Use grid {conditions.grid} and palette {conditions.palette}.",
        )
    seed = seed if program.seed is None else program.seed
    return BuildRequest(code=program.code, grid=conditions.grid, palette=conditions.palette, seed=seed)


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
