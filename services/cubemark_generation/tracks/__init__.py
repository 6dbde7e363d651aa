"""Each track's part in a run. A new track is a module here, and an entry in `TRACKS`."""

from cubemark_generation.tracks import grid, scene, voxel
from cubemark_generation.tracks.base import Track

TRACKS: dict[str, Track] = {"voxel": voxel.TRACK, "grid": grid.TRACK, "scene": scene.TRACK}
