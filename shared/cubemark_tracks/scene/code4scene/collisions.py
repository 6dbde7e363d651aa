"""Penetration with no engine, taking boxes as bodies. It over-reports for hollow meshes."""

from collections.abc import Sequence

import numpy as np

from cubemark_tracks.scene.box_index import BoxIndex, Floats, Indices, Mask
from cubemark_tracks.scene.code4scene.actors import Actors
from cubemark_tracks.scene.code4scene.roles import Role


def tolerances(actors: Actors) -> Floats:
    shortest_spans: Floats = 2 * actors.halves.min(axis=1)
    return (0.05 * shortest_spans).clip(5, 50)


def collisions(actors: Actors, roles: Sequence[Role]) -> dict[int, tuple[int, float]]:
    """For each scored solid that fails: an actor that it penetrates, and the depth."""
    scored = np.flatnonzero([role == "scored_solid" for role in roles])
    solids = np.flatnonzero([role != "non_solid" for role in roles])
    allowed = tolerances(actors)
    firsts: dict[object, int] = {}
    groups = np.array([firsts.setdefault(a.get("logical_object_id") or n, n) for n, a in enumerate(actors.records)])

    def depths(a: Indices, b: Indices) -> Floats:
        overlap: Floats = actors.halves[a] + actors.halves[b] - abs(actors.centres[a] - actors.centres[b])
        return np.asarray(overlap.min(axis=1))

    def penetrates(queries: Indices, boxes: Indices) -> Mask:
        a, b = scored[queries], solids[boxes]
        fails: Mask = groups[a] != groups[b]
        fails[fails] = depths(a[fails], b[fails]) > allowed[a[fails]]
        return fails

    # Drawn in by its tolerance, a box meets only those that it may penetrate.
    margin = allowed[scored, None]
    index = BoxIndex(actors.low[solids], actors.high[solids])
    found = index.first(actors.low[scored] + margin, actors.high[scored] - margin, penetrates)
    failed, others = scored[found >= 0], solids[found[found >= 0]]
    return dict(zip(failed.tolist(), zip(others.tolist(), depths(failed, others).tolist(), strict=True), strict=True))
