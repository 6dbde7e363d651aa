"""Where the four overview cameras stand, by Code4Scene's plan. Lengths are in cm, and Z is up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cubemark_tracks.scene.box_index import Floats, Mask

WIDTH, HEIGHT, FIELD_OF_VIEW_DEG = 1280, 720, 55

_UNFRAMED = ("Light", "Fog", "PostProcess", "Sky", "Player", "Camera", "Volume", "Landscape", "WorldSettings", "Brush")
_STEP, _REGION = 2500, 10000


@dataclass(frozen=True)
class Camera:
    location_cm: tuple[float, float, float]
    pitch_deg: float
    yaw_deg: float


@dataclass(frozen=True)
class CameraPlan:
    """Every camera looks at the anchor. `near`, then `clearance`, stand in when the primary views show too little."""

    anchor_cm: tuple[float, float, float]
    primary: list[Camera]
    near: list[Camera]
    clearance: list[Camera]


def plan_cameras(centres: Floats, halves: Floats, classes: Sequence[str] = ()) -> CameraPlan | None:
    """From boxes of shape (count, 3), and their engine classes if they have any. None if nothing can be framed."""
    framed = halves.max(axis=1) < 20000
    if classes:
        framed &= np.array([not any(word in name for word in _UNFRAMED) for name in classes])
    tall = framed & (halves[:, 2] >= 300) & (halves[:, :2].max(axis=1) < 8000)
    kept = np.flatnonzero(tall if tall.any() else framed)
    if not len(kept):
        return None
    kept = kept[_busiest_region(centres[kept, :2])]
    centres, halves = centres[kept], halves[kept]

    tops, ground = centres[:, 2] + halves[:, 2], _quantile(centres[:, 2] - halves[:, 2], 0.10)
    x, y = np.median(centres[:, :2], axis=0).tolist()
    z = ground + 0.35 * (max(ground, _quantile(tops, 0.95)) - ground)
    offsets, footprints = centres[:, :2] - (x, y), halves[:, :2]
    extent = _quantile((abs(offsets) + footprints).max(axis=1), 0.90)
    reach = min(max(extent, 2500), 6000)
    wide = min(8000, 1.4 * reach)
    clear = min(max(1.5 * wide, 1.75 * extent, 6000), 24000)

    def push(radius: float, bearing: float) -> float:
        way = np.array([math.cos(math.radians(bearing)), math.sin(math.radians(bearing))])
        return min(24000, max(radius, max(0, float((offsets @ way + footprints @ abs(way)).max())) + 0.75 * reach))

    def lift(radius: float, slope: float) -> float:
        return min(50000, max(slope * radius, float(tops.max()) - z + max(2500, 0.25 * radius)))

    def camera(bearing: float, radius: float, height: float) -> Camera:
        angle = math.radians(bearing)
        location = (x + radius * math.cos(angle), y + radius * math.sin(angle), z + height)
        return Camera(location, -math.degrees(math.atan2(height, radius)), bearing - 180)

    plan = CameraPlan((x, y, z), [], [], [])
    for view, base in enumerate([min(6000, 1.05 * reach), wide] * 2):
        bearing = 45.0 + 90 * view
        pushed, far = push(base, bearing), push(clear, bearing - 22.5)
        plan.primary.append(camera(bearing, pushed, lift(pushed, 0.55)))
        plan.near.append(camera(bearing, base, 0.55 * base))
        plan.clearance.append(camera(bearing - 22.5, far, max(0.75 * far, lift(clear, 0.75))))
    return plan


def _busiest_region(points: Floats) -> Mask:
    """Only grid lines near a point are tried, so that one stray actor does not make the grid vast."""

    def lines(values: Floats) -> Floats:
        first = np.unique(np.ceil((values - values.min() - _REGION) / _STEP).clip(0))
        return np.asarray(values.min() + _STEP * first)

    best = np.zeros(len(points), dtype=bool)
    rows = lines(points[:, 1])
    for x in lines(points[:, 0]):
        column = abs(points[:, 0] - x) <= _REGION
        ys = np.sort(points[column, 1])
        counts = np.searchsorted(ys, rows + _REGION, "right") - np.searchsorted(ys, rows - _REGION)
        if counts.max() > best.sum():
            best = column & (abs(points[:, 1] - rows[counts.argmax()]) <= _REGION)
    return best


def _quantile(values: Floats, share: float) -> float:
    return float(np.sort(values)[math.ceil(share * len(values)) - 1])
