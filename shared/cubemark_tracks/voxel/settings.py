"""Which grid and palette a pasted or saved text is built with."""

from typing import NamedTuple

from cubemark_schema.voxel.builds import DEFAULT_GRID, DEFAULT_PALETTE, PaletteName, VoxelResult


class Settled(NamedTuple):
    grid: int
    palette: PaletteName
    warnings: list[str]

    def noted_in(self, result: VoxelResult) -> VoxelResult:
        return result.model_copy(update={"warnings": self.warnings + result.warnings})


def settle(
    own_grid: int | None, own_palette: PaletteName | None, grid: int | None = None, palette: PaletteName | None = None
) -> Settled:
    """What a text states wins over an import's `grid` and `palette`, which a form always sends."""
    warnings = [
        f"The text states {setting} {own}, so that was used instead of {asked}."
        for setting, own, asked in (("grid", own_grid, grid), ("palette", own_palette, palette))
        if own and asked and own != asked
    ]
    return Settled(own_grid or grid or DEFAULT_GRID, own_palette or palette or DEFAULT_PALETTE, warnings)
