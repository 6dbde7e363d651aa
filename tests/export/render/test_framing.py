import math
import re

import numpy as np
import pytest

from cubemark_export.render import framing
from cubemark_tracks.voxel.build import Build
from tests.support.needs import ROOT

CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T


def reach(cells, camera, aspect):
    """How far the blocks' corners reach from the middle of the picture, where 1 is its edge."""
    points = (np.argwhere(cells)[:, None] + CORNERS).reshape(-1, 3) - np.array(camera.eye)
    x, y, z = np.subtract(camera.target, camera.eye)
    level = np.cross((x, y, z), (0, 1, 0))
    right, up, forward = (axis / np.linalg.norm(axis) for axis in (level, np.cross(level, (x, y, z)), np.r_[x, y, z]))
    edge = points @ forward * math.tan(math.radians(camera.fov / 2))
    assert edge.min() > 0
    return (np.maximum(np.abs(points @ right) / aspect, np.abs(points @ up)) / edge).max()


@pytest.mark.parametrize("seed", range(20))
def test_any_build_fills_its_portrait_and_stays_in_its_turntable(seed):
    random = np.random.default_rng(seed)
    cells = np.zeros(random.choice([1, 3, 20, 90], 3), np.uint8)
    cells.flat[random.integers(cells.size, size=12)] = 1
    cells = Build.cropped(cells).cells

    assert 0.9 < reach(cells, framing.portrait(cells, 1.5), 1.5) < 0.95
    assert 0.85 < max(reach(cells, camera, 1.5) for camera in framing.turntable(cells, 1.5, 24)) < 0.95


def test_the_opening_angle_is_the_viewers():
    source = (ROOT / "services/cubemark_web/frontend/viewer/orbit.ts").read_text()
    degrees = {name: int(value) for name, value in re.findall(r"(\w+) = MathUtils.degToRad\((\d+)\)", source)}

    camera = framing.portrait(np.ones((9, 9, 9), np.uint8), 1)

    x, y, z = np.subtract(camera.eye, camera.target)
    angles = [*np.degrees([math.atan2(x, z), math.atan2(y, math.hypot(x, z))]), camera.fov]
    assert angles == pytest.approx([degrees["HOME_YAW"], degrees["HOME_PITCH"], degrees["FIELD_OF_VIEW"]], abs=0.01)
