"""Each track's part in a run. A new track is a package here, and an entry in `TRACKS`."""

from cubemark_generation.tracks.base import Track
from cubemark_generation.tracks.grid import track as grid
from cubemark_generation.tracks.scene import track as scene
from cubemark_generation.tracks.voxel import track as voxel

TRACKS: dict[str, Track] = {"voxel": voxel.TRACK, "grid": grid.TRACK, "scene": scene.TRACK}
