"""Pictures of a voxel build, lit and textured as in the browser's viewer."""

from collections.abc import Sequence

from PIL import Image

from cubemark_export.render.process import draw
from cubemark_export.render.scene import Camera
from cubemark_tracks.voxel.build import Build

MAX_FACES = 8_000_000
MAX_FACES_IN_ALL_VIEWS = 96_000_000


def render(build: Build, cameras: Sequence[Camera], width: int, height: int, samples: int = 3) -> list[Image.Image]:
    """An RGBA picture from each camera, clear but for the build and the shade that it casts on the ground.

    Cameras are placed in blocks from the build's lowest corner, with y up. A pixel is `samples` by `samples` points.
    Raises `TooLarge` if more than `MAX_FACES` faces of blocks are exposed, or fewer when there are many cameras.
    """
    subject = {
        "kind": "blocks",
        "size": build.cells.shape,
        "maxFaces": min(MAX_FACES, MAX_FACES_IN_ALL_VIEWS // max(len(cameras), 1)),
        "samples": samples,
    }
    return draw(subject, [build.cells], cameras, width, height)
