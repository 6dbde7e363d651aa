"""Which actors float: those that are neither on the ground nor just above another's box."""

import numpy as np

from cubemark_tracks.scene.box_index import BoxIndex, Indices, Mask
from cubemark_tracks.scene.code4scene.actors import Actors
from cubemark_tracks.scene.formulas import Json, r4

METRIC = "t2s-aabb-floating-contact-5cm.v2"
CONTACT_CM = 5

# fmt: off
_EXEMPT_CLASSES = {
    "directionallight", "skylight", "skyatmosphere", "exponentialheightfog", "worldsettings", "playerstart",
    "cameraactor", "reflectioncapture", "brush", "navmeshboundingvolume", "postprocessvolume",
}
_EXEMPT_LABELS = (
    "floor", "sky", "light", "atmo", "fog", "post", "sphere", "world", "brush", "default", "player", "gamemode", "nav",
    "levelbounds", "landscape", "volume", "note", "camera", "directional", "exponential", "exprunner", "arena_env",
    "ground_plane",
)
# fmt: on


class FloatingActors:
    """Masks over the actors."""

    def __init__(self, actors: Actors) -> None:
        by_class = [actor["class"].rpartition(".")[2].lower() in _EXEMPT_CLASSES for actor in actors.records]
        by_label = np.array([label.lower().startswith(_EXEMPT_LABELS) for label in actors.labels], dtype=bool)
        bodies = ~np.array(by_class, dtype=bool) & (actors.halves >= 1).any(axis=1)
        self.eligible: Mask = bodies & ~by_label
        self.exempt_by_label: Mask = bodies & by_label
        supports = _supports(actors, np.flatnonzero(self.eligible))
        raised = actors.low[:, 2] > CONTACT_CM
        self.unsupported: Mask = raised & (supports < 0)
        self.floating: Mask = self.eligible & self.unsupported
        self.on_floating: Mask = self.eligible & raised & (supports >= 0) & self.floating[supports]
        self._labels = actors.labels

    def measurement(self) -> Json:
        eligible, floating = int(self.eligible.sum()), np.flatnonzero(self.floating)
        return {
            "metric": METRIC,
            "actor_count": eligible,
            "floating_count": len(floating),
            "floating_labels": sorted(self._labels[index] for index in floating),
            "rate": r4(len(floating) / eligible) if eligible else None,
        }


def _supports(actors: Actors, candidates: Indices) -> Indices:
    """For each actor, a candidate on whose top it rests, or -1."""
    centres, pivots, halves = actors.centres[:, :2], actors.pivots[:, :2], np.maximum(actors.halves[:, :2], 1)
    bottoms, tops = actors.low[:, 2], actors.high[:, 2]

    def rests_on(upper: Indices, found: Indices) -> Mask:
        lower = candidates[found]
        gap = bottoms[upper] - tops[lower]
        over = (abs(centres[lower] - pivots[upper]) < 0.5 * halves[upper] + halves[lower]).all(axis=1)
        rests: Mask = (upper != lower) & (gap >= 0) & (gap <= CONTACT_CM) & over
        return rests

    surfaces = BoxIndex(
        np.column_stack([centres - halves, tops])[candidates], np.column_stack([centres + halves, tops])[candidates]
    )
    low = np.column_stack([pivots - 0.5 * halves, bottoms - CONTACT_CM])
    found = surfaces.first(low, np.column_stack([pivots + 0.5 * halves, bottoms]), rests_on)
    found[found >= 0] = candidates[found[found >= 0]]
    return found
