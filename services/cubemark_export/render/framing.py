"""Where a camera must stand to see all of a build. It has the opening angle and lens of the browser's viewer."""

import math

import numpy as np
from numpy.typing import NDArray

from cubemark_export.render.scene import Camera, Vector
from cubemark_tracks.voxel.build import Cells

FOV = 30
PITCH = math.radians(26)
YAW = math.radians(36)

_FILL = 0.92
_AIMING_ROUNDS = 4
_RING_POINTS = 48

Points = NDArray[np.float64]


def portrait(cells: Cells, aspect: float) -> Camera:
    """The nearest camera at the opening angle that holds the whole build."""
    axes = _axes(YAW)
    points = _outline(cells)
    target = (points.min(axis=0) + points.max(axis=0)) / 2
    for _ in range(_AIMING_ROUNDS):
        seen = (points - target) @ axes.T
        target += _off_centre(seen, _distance(seen, aspect)) @ axes[:2]
    return _camera(target, YAW, _distance((points - target) @ axes.T, aspect))


def turntable(cells: Cells, aspect: float, frames: int) -> list[Camera]:
    """One even turn about the build's upright axis, from the opening angle, with the whole build always in view."""
    axes = _axes(YAW)
    target = np.array(cells.shape) / 2
    points = _swept(_outline(cells), target)
    for _ in range(_AIMING_ROUNDS):
        seen = (points - target) @ axes.T
        target[1] += _off_centre(seen, _distance(seen, aspect))[1]
    distance = _distance((points - target) @ axes.T, aspect)
    return [_camera(target, YAW + math.tau * frame / frames, distance) for frame in range(frames)]


def _outline(cells: Cells) -> Points:
    """Corners of blocks whose convex hull is the build's: both ends of each line of the grid that runs along z."""
    width, height, depth = cells.shape
    near, far = np.full((width + 1, height + 1), np.inf), np.full((width + 1, height + 1), -np.inf)
    for x, layer in enumerate(cells):
        filled = layer != 0
        rows = np.flatnonzero(filled.any(axis=1))
        first, last = filled[rows].argmax(axis=1), depth - filled[rows, ::-1].argmax(axis=1)
        for y in (rows, rows + 1):
            near[x : x + 2, y] = np.minimum(near[x : x + 2, y], first)
            far[x : x + 2, y] = np.maximum(far[x : x + 2, y], last)
    lines = np.nonzero(np.isfinite(near))
    return np.concatenate([np.column_stack([*lines, ends[lines]]) for ends in (near, far)])


def _swept(points: Points, centre: Points) -> Points:
    """The rings that the points fill as they turn about the upright axis through `centre`."""
    heights = points[:, 1].astype(int)
    radii = np.zeros(heights.max() + 1)
    np.maximum.at(radii, heights, np.hypot(points[:, 0] - centre[0], points[:, 2] - centre[2]))
    y, angle = np.meshgrid(np.flatnonzero(radii), np.arange(_RING_POINTS) * math.tau / _RING_POINTS)
    rings = [centre[0] + radii[y] * np.sin(angle), y, centre[2] + radii[y] * np.cos(angle)]
    return np.stack(rings, axis=-1).reshape(-1, 3)


def _axes(yaw: float) -> Points:
    """Rightwards, upwards and towards the camera."""
    right = np.array([math.cos(yaw), 0, -math.sin(yaw)])
    back = np.array([math.sin(yaw) * math.cos(PITCH), math.sin(PITCH), math.cos(yaw) * math.cos(PITCH)])
    return np.array([right, np.cross(back, right), back])


def _distance(seen: Points, aspect: float) -> float:
    slope = _FILL * math.tan(math.radians(FOV) / 2)
    return float((seen[:, 2] + np.maximum(np.abs(seen[:, 0]) / aspect, np.abs(seen[:, 1])) / slope).max())


def _off_centre(seen: Points, distance: float) -> Points:
    """How far right of the target, and above it, the middle of the picture's content lies."""
    slopes = seen[:, :2] / (distance - seen[:, 2:])
    return np.asarray((slopes.min(axis=0) + slopes.max(axis=0)) * distance / 2)


def _camera(target: Points, yaw: float, distance: float) -> Camera:
    return Camera(_rounded(target + _axes(yaw)[2] * distance), _rounded(target), FOV, up=(0, 1, 0))


def _rounded(point: Points) -> Vector:
    # The last bits of a sine or a matrix product differ between machines, and must not reach the pixels.
    x, y, z = point.round(4).tolist()
    return x, y, z
