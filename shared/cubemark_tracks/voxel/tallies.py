"""What expansion counts: cells against the budget, and writes that were dropped."""

from cubemark_schema.base import Shape
from cubemark_schema.voxel.builds import PaletteName


class Dropped(Shape):
    """The writes that left no block."""

    negative: int
    outside: int
    unknown: list[tuple[str, int]]
    """The unknown names that cost most cells, each with that number."""
    unknown_names: int

    def warnings(self, grid: int, palette: PaletteName) -> list[str]:
        found = []
        if self.negative:
            found.append(f"Dropped {_blocks(self.negative)} with a negative coordinate.")
        if self.outside:
            found.append(f"Dropped {_blocks(self.outside)} outside the grid, whose last coordinate is {grid - 1}.")
        for name, size in self.unknown:
            found.append(f"Dropped {_blocks(size)} of the unknown type {name!r}, which the {palette} palette lacks.")
        if more := self.unknown_names - len(self.unknown):
            found.append(f"Dropped the blocks of {more:,} more unknown {'type' if more == 1 else 'types'}.")
        return found


def budget(grid: int) -> int:
    """How many cells all calls together may cover."""
    return 2 * grid**3


def budget_rule(grid: int) -> str:
    return (
        f"Boxes, lines and blocks may cover at most {budget(grid):,} cells in all, counting those that are "
        "overwritten, off the grid or of an unknown type."
    )


def _blocks(count: int) -> str:
    return f"{count:,} {'block' if count == 1 else 'blocks'}"
