"""A build: the cells that a program left filled."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cubemark_schema.voxel.builds import Bounds
from cubemark_tracks.voxel.palette import BLOCKS

Cells = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Build:
    origin: tuple[int, int, int]
    """Where `cells[0, 0, 0]` lies in the grid."""
    cells: Cells
    """Indexed `[x, y, z]` and cropped to the blocks. 0 is air, and `i + 1` is `BLOCKS[i]`."""

    @classmethod
    def cropped(cls, cells: Cells, origin: tuple[int, int, int] = (0, 0, 0)) -> Self:
        """The build that some cells hold, without the air around it. There must be a block among them."""
        plan = cells.max(axis=1)
        filled = [np.flatnonzero(shadow) for shadow in (plan.max(axis=1), cells.max(axis=0).max(axis=1), plan.max(0))]
        x, y, z = (slice(int(places[0]), int(places[-1]) + 1) for places in filled)
        corner = (origin[0] + x.start, origin[1] + y.start, origin[2] + z.start)
        return cls(corner, np.ascontiguousarray(cells[x, y, z]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Build) and self.origin == other.origin and np.array_equal(self.cells, other.cells)

    @cached_property
    def block_count(self) -> int:
        return int(np.count_nonzero(self.cells))

    @property
    def bounds(self) -> Bounds:
        x, y, z = (start + span - 1 for start, span in zip(self.origin, self.cells.shape, strict=True))
        return Bounds(min=self.origin, max=(x, y, z))

    @cached_property
    def counts(self) -> dict[str, int]:
        """How many blocks there are of each type that is used, the commonest first."""
        totals = np.zeros(len(BLOCKS) + 1, np.int64)
        # bincount widens its input to 64 bits, so it is given one slice at a time.
        for layer in self.cells:
            totals += np.bincount(layer[layer != 0], minlength=len(totals))
        used = [(name, int(total)) for name, total in zip(BLOCKS, totals[1:], strict=True) if total]
        return dict(sorted(used, key=lambda item: (-item[1], item[0])))
