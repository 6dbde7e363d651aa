"""What it means for one actor to rest on another, to hang from it, or to run into it."""

import math

import numpy as np

from cubemark_tracks.scene.box_index import Floats
from cubemark_tracks.scene.placement import Placed
from cubemark_tracks.scene.rules.solids import height_under, meets

GAP = 0.05
"""An actor this far above its support still rests on it."""
REACH = 0.15
"""How far a mounted actor may be from its wall or ceiling."""

_LOWERED = [-0.005, -GAP / 2, -GAP]
_RAISED = [0.002, 0.02, 0.05, 0.1, 0.25]
_AROUND = np.array([(math.cos(turn), math.sin(turn), 0) for turn in np.radians(range(0, 360, 45))])
_UP = np.array([0.0, 0, 1])
_WAYS_OUT = np.vstack([0 * _UP, _UP, -_UP, _AROUND, 0.8 * _AROUND + 0.6 * _UP, 0.4 * _AROUND + 0.2 * _UP, 0.3 * _UP])


def is_ground(body: Placed) -> bool:
    """Ground cover that lies flat at ground level. Lifted, tilted or swollen, it is a solid like any other."""
    return body.asset.has("ground_cover") and bool(body.high[2] <= body.asset.size[2] + 0.3)


def base_of(body: Placed) -> Floats:
    return np.array([*body.centre[:2], body.low[2]])


def surface_under(body: Placed, cover: Placed) -> float | None:
    """The height of ground cover at an actor's place, if the actor stands on it or in it."""
    start = np.array([*body.centre[:2], cover.high[2] + 0.01])
    height = height_under(cover, start, cover.high[2] - cover.low[2] + 0.02)
    return height if height is not None and body.low[2] <= height + GAP else None


def rests_on(body: Placed, support: Placed) -> bool:
    """The support is under the centre of its base, or else stops it from falling and not from rising."""
    if support.high[2] < body.low[2] - GAP or support.low[2] > body.centre[2]:
        return False
    if height_under(support, base_of(body), GAP) is not None:
        return True
    met = meets(body, support, np.outer(_LOWERED + _RAISED, _UP))
    return bool(met[: len(_LOWERED)].any() and not met[len(_LOWERED) :].all())


def hangs_from(body: Placed, support: Placed) -> bool:
    ways = [
        way for trait, way in (("wall_mounted", -body.front), ("ceiling_mounted", _UP)) if trait in body.asset.traits
    ]
    return any(meets(body, support, np.outer([0, REACH / 3, 2 * REACH / 3, REACH], way)).any() for way in ways)


def tolerance(a: Placed, b: Placed) -> float:
    """How deeply two actors may overlap. It goes by the smaller, so that no wall can swallow a cup."""
    girth = min(sorted(a.spans)[1], sorted(b.spans)[1])
    allowed = [min(max(0.1 * girth, 0.05), 0.5 * girth, 0.5)]
    if a.asset.has("joins") and b.asset.has("joins"):
        allowed.append(0.25 * min(max(a.spans[:2]), max(b.spans[:2])))
    foliage = [min(body.spans[:2]) for body in (a, b) if body.asset.has("soft")]
    if foliage:
        allowed.append(0.75 * min(foliage) if len(foliage) == 2 else 0.35 * foliage[0])
    return float(max(allowed))


def collide(a: Placed, b: Placed) -> bool:
    """Their meshes meet, and no move within the tolerance parts them."""
    allowed = tolerance(a, b)
    if np.minimum(a.high - b.low, b.high - a.low).min() <= allowed:
        return False
    if a.spans.max() > b.spans.max():
        a, b = b, a
    # The ways out turn with the larger actor, so that they include straight out from each of its walls.
    turn = math.radians(b.actor.rotation[2])
    ways = _WAYS_OUT @ np.array([[math.cos(turn), math.sin(turn), 0], [-math.sin(turn), math.cos(turn), 0], _UP])
    away = (a.centre - b.centre) * (1, 1, 0)
    away /= max(float(np.linalg.norm(away)), 1e-9)
    return bool(meets(a, b, allowed * away[None])[0] and meets(a, b, allowed * ways).all())
