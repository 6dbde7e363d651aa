"""Each track's part in a run: `NAME/track.py` has a `GenerationPart` named `PART`."""

from cubemark_generation.tracks.base import GenerationPart
from cubemark_schema.tracks import track_named


def generation_part(track: str) -> GenerationPart:
    part: GenerationPart = track_named(track).part("generation")
    return part
