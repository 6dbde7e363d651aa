"""Each track that takes submissions is a module here, with a `TRACK`."""

from importlib import import_module

from cubemark_scoring.submissions.tracks.base import Track


def track_named(name: str) -> Track:
    track: Track = import_module(f"{__name__}.{name}").TRACK
    return track
