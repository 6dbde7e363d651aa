"""Actors seen from above, as rectangles that turn with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cubemark_tracks.scene.box_index import Floats, Indices, Mask
from cubemark_tracks.scene.placement import Placed

_MARKS = np.array([(0, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)])


@dataclass(frozen=True)
class Footprints:
    centres: Floats
    """Shape (N, 2)."""
    axes: Floats
    """Shape (N, 2, 2): for each, the directions of its width and its depth."""
    halves: Floats

    @classmethod
    def of(cls, bodies: Sequence[Placed]) -> Self:
        turns = np.radians([body.actor.rotation[2] for body in bodies])
        axes = np.stack([np.cos(turns), np.sin(turns), -np.sin(turns), np.cos(turns)], axis=1).reshape(-1, 2, 2)
        edges = np.array([body.matrix[:2, :3] * body.asset.size for body in bodies]).reshape(-1, 2, 3)
        centres = np.array([body.centre[:2] for body in bodies]).reshape(-1, 2)
        return cls(centres, axes, abs(axes @ edges).sum(axis=2) / 2)

    def __getitem__(self, chosen: Indices | list[int]) -> Self:
        return type(self)(self.centres[chosen], self.axes[chosen], self.halves[chosen])

    def marks(self) -> Floats:
        """The centre and corners of each, shape (N, 5, 2)."""
        return np.asarray(self.centres[:, None] + (_MARKS * self.halves[:, None]) @ self.axes)

    def offsets(self, points: Floats) -> Floats:
        """From points of shape (P, 2) or (N, P, 2) to the nearest point of each rectangle, shape (N, P, 2)."""
        local = self._local(points)
        return np.asarray((local.clip(-self.halves[:, None], self.halves[:, None]) - local) @ self.axes)

    def distances(self, points: Floats) -> Floats:
        return np.asarray(np.linalg.norm(self.offsets(points), axis=2))

    def gaps(self, one: Self) -> Floats:
        """From a single rectangle to each of these."""
        both_ways = [self.distances(one.marks()[0]), one.distances(self.marks())]
        return np.asarray(np.min(both_ways, axis=(0, 2)))

    def hit(self, origin: Floats, directions: Floats) -> Mask:
        """Whether each ray meets each rectangle, shape (N, directions)."""
        start, steps = self._local(origin[None]), directions @ self.axes.transpose(0, 2, 1)
        steps = np.where(abs(steps) < 1e-9, 1e-9, steps)
        middle, reach = -start / steps, self.halves[:, None] / abs(steps)
        return np.asarray((middle - reach).max(axis=2).clip(0) <= (middle + reach).min(axis=2))

    def _local(self, points: Floats) -> Floats:
        return np.asarray((points - self.centres[:, None]) @ self.axes.transpose(0, 2, 1))
