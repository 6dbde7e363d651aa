"""Where cameras stand: for the four overviews that everyone sees, and for the pictures that a judge is shown."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cubemark_schema.scene.cases import SceneCase
from cubemark_schema.scene.scenes import Scene, Viewpoint
from cubemark_tracks.scene.box_index import Floats
from cubemark_tracks.scene.cases import other_things
from cubemark_tracks.scene.catalog import Asset, Catalog
from cubemark_tracks.scene.catalog.assets import plain_term
from cubemark_tracks.scene.placement import Placed, place
from cubemark_tracks.scene.rules import claims
from cubemark_tracks.scene.rules.solids import share_before

FOV = 40.0
ASPECT = 16 / 9
MOST_CLOSE_UPS = 4
"""For one question."""
MOST_AIMED_CLAIMS = 20
"""Any further claims share the close-ups of the whole scene, which bounds the rendering."""

_LOW, _USUAL, _STEEP, _OVER_WALLS = map(math.radians, (12, 32, 42, 58))
_MARGIN = 0.92
_CORE = 0.8
"""The share of the named things that the two nearer views hold."""
_SMALL = 1 / 25
"""A thing that is under this share of the scene's width is hard to make out in a whole view."""
_NEARBY = 7
"""A close-up takes in what is within this many times its subject's size, or a tenth of the plate if that is less."""
_MOST_TRIED = 100
_MOST_CHECKED = 30
_MOST_BLOCKERS = 6


class Pose(NamedTuple):
    eye: Floats
    target: Floats

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(eye=self.eye.tolist(), target=self.target.tolist(), fov=FOV)


class JudgeViews(NamedTuple):
    views: list[Viewpoint]
    """Two of the whole scene from opposite sides, and between them two of its core."""
    close_ups: list[Viewpoint]
    """Of small things that the case names."""
    aimed: dict[str, list[Viewpoint]]
    """By claim id: close-ups of the things that the claim names, if any is there. A claim of identity has none."""


def overview_pose(placed: Sequence[Placed], size_m: float, number: int, aspect: float) -> Pose:
    """From one corner, as near as shows all that is on the plate, be that a room or a town."""
    framed = _on_show(placed, size_m)
    corners = _corners(framed, size_m)
    elevation = _OVER_WALLS if _is_room(framed, corners) else _USUAL
    return _fit(corners, math.radians(90 * number - 135), elevation, aspect)


def judge_views(scene: Scene, catalog: Catalog, case: SceneCase) -> JudgeViews:
    """The cameras depend on the case's requirements, so no agent may be shown their pictures."""
    placed, size = place(scene, catalog), scene.size_m
    framed = _on_show(placed, size)
    corners, sight = _corners(framed, size), _Sight(framed, size)
    terms = {term for each in case.requirements for terms in (each.thing or (), *other_things(each)) for term in terms}
    wanted = {asset for asset in {each.asset for each in framed} if any(map(asset.is_a, terms))}
    wanted = wanted or _assets_named(case.description, framed)
    named = [each for each in framed if each.asset in wanted] or framed

    elevation = _OVER_WALLS if _is_room(framed, corners) else _STEEP
    # Nearly square on, a scene fills far more of a picture than it does from a corner.
    bearings = np.radians([-75, 15])
    bearing = min(bearings, key=lambda each: round(math.dist(*_fit(corners, each, elevation)), 3))
    core, views = _core(named), []
    for turn in range(4):
        towards = bearing + turn * math.pi / 2
        if turn % 2:
            poses = [_fit(_corners(core, size), towards, each) for each in (elevation, _OVER_WALLS)]
            views.append(sight.clearest(poses, core))
        else:
            views.append(_fit(corners, towards, elevation))

    aimed = {}
    local = [each for each in claims(case) if case.requirements[int(each.id)].scored_in != "identity_environment"]
    for claim in local[:MOST_AIMED_CLAIMS]:
        assets = _assets_named(f"{claim.text} {claim.meaning or ''}", framed)
        if subjects := [each for each in framed if each.asset in assets and not each.asset.has("ground_cover")]:
            aimed[claim.id] = sight.close_ups(subjects, subjects, sides=2)
    width = np.ptp(corners[:, :2], axis=0).max()
    small = [each for each in named if _size(each) < _SMALL * width]
    return JudgeViews([pose.viewpoint for pose in views], sight.close_ups(small, named, sides=1), aimed)


class _Sight:
    """Finds the sides from which a group of actors is least hidden by the others."""

    def __init__(self, bodies: Sequence[Placed], size_m: float) -> None:
        self._bodies, self._size = bodies, size_m
        self._boxes = np.array([(each.low, each.high) for each in bodies]).reshape(-1, 2, 3)

    def close_ups(self, subjects: Sequence[Placed], company: Sequence[Placed], sides: int) -> list[Viewpoint]:
        """A few that between them show as many kinds of subject as can be, each with the company that is near it."""
        poses: list[Pose] = []
        groups = [_group_of(each, company, self._size / 10) for each in _some(subjects, _MOST_TRIED)]
        while groups and len(poses) + sides <= MOST_CLOSE_UPS:
            unseen = {group[0].asset for group in groups}
            group = max(groups, key=lambda each: (len(_kinds_in(each) & unseen), -round(_size(each[0]), 3), len(each)))
            poses += self._best(group, sides)
            visible = [each for each in _some(group, _MOST_CHECKED) if not self._is_hidden(each, poses[-1].eye)]
            seen = _kinds_in([group[0], *visible])
            groups = [each for each in groups if each[0].asset not in seen]
        return [pose.viewpoint for pose in poses]

    def clearest(self, poses: Sequence[Pose], bodies: Sequence[Placed]) -> Pose:
        return min(
            poses, key=lambda pose: sum(self._is_hidden(each, pose.eye) for each in _some(bodies, _MOST_CHECKED))
        )

    def _best(self, group: Sequence[Placed], how_many: int) -> list[Pose]:
        """Each is at least a quarter turn from the others. Of sides that are equally clear, the front comes first."""
        corners = _corners(group, self._size)
        middle, half = corners.mean(axis=0), np.ptp(corners, axis=0) / 2
        # Some of its surroundings too, or a judge could not tell where it stands.
        around = middle + np.sign(corners - middle) * np.maximum(1.2 * half, (0.7 * _size(group[0]) + 0.5,) * 2 + (0,))
        front = math.atan2(group[0].front[1], group[0].front[0])
        subjects = [group[0], *_some(group, 5)]
        options = [
            (turn, _fit(around, front + math.radians(30 + turn), elevation))
            for elevation in (_USUAL, _OVER_WALLS, _LOW)
            for turn in (0, -60, 60, -120, 120, 180)
        ]
        options.sort(key=lambda option: sum(self._is_hidden(each, option[1].eye) for each in subjects))
        chosen: list[tuple[int, Pose]] = []
        for turn, pose in options:
            if len(chosen) < how_many and all(90 <= abs(turn - other) <= 270 for other, _ in chosen):
                chosen.append((turn, pose))
        return [pose for _, pose in chosen]

    def _is_hidden(self, subject: Placed, eye: Floats) -> bool:
        way = eye - subject.centre
        crossings = (self._boxes - subject.centre) / np.where(abs(way) < 1e-9, 1e-9, way)
        enters, leaves = crossings.min(axis=1).max(axis=1).clip(0), crossings.max(axis=1).min(axis=1).clip(max=1)
        blockers = (self._bodies[index] for index in np.flatnonzero(enters <= leaves)[:_MOST_BLOCKERS])
        return any(each is not subject and share_before(each, subject.centre, eye) is not None for each in blockers)


def _on_show(placed: Sequence[Placed], size_m: float) -> list[Placed]:
    """Ground cover is framed only when there is nothing else, since a sea or a road may run on out of sight."""
    half = size_m / 2
    on_plate = (each for each in placed if abs(each.centre[0]) <= half and abs(each.centre[1]) <= half)
    there = [each for each in on_plate if each.high[2] > 0 and each.low[2] < half]
    return [each for each in there if not each.asset.has("ground_cover")] or there


def _corners(bodies: Sequence[Placed], size_m: float) -> Floats:
    """Those of each body's box, or of the plate if there is no body."""
    half = size_m / 2
    plate = np.array([half, half, 0])
    boxes = np.array([(each.low, each.high) for each in bodies] or [(-plate, plate)])
    boxes = boxes.clip((-1.2 * half, -1.2 * half, 0), (1.2 * half, 1.2 * half, max(size_m, 30)))
    return np.concatenate([boxes[:, sides, range(3)] for sides in np.ndindex(2, 2, 2)])


def _is_room(bodies: Sequence[Placed], corners: Floats) -> bool:
    """From low down, a room would show little but the outside of its walls."""
    walls = [each.spans[2] for each in bodies if each.asset.has("joins") and each.asset.is_a("wall")]
    return bool(8 * max(walls, default=0) > np.ptp(corners[:, :2], axis=0).max())


def _fit(corners: Floats, bearing: float, elevation: float, aspect: float = ASPECT) -> Pose:
    """The nearest camera in that direction that sees every corner."""
    back = np.array([math.cos(bearing), math.sin(bearing), math.tan(elevation)]) * math.cos(elevation)
    right = np.array([-math.sin(bearing), math.cos(bearing), 0])
    slope, depths = _MARGIN * math.tan(math.radians(FOV / 2)), corners @ back
    eye, distance = np.zeros(3), depths.max() + 1
    for axis, reach in ((right, slope * aspect), (np.cross(back, right), slope)):
        # Two opposite sides of the view are moved in until each touches a corner. The eye is where they meet.
        most, least = (corners @ axis + reach * depths).max(), (corners @ axis - reach * depths).min()
        eye += axis * (most + least) / 2
        distance = max(distance, (most - least) / (2 * reach))
    eye += back * distance
    return Pose(eye, eye - back * (distance - depths.mean()))


def _core(bodies: Sequence[Placed]) -> list[Placed]:
    """Those nearest the middle. Each kind weighs the same, so that a ring of trees cannot outvote what it surrounds."""
    bodies = [each for each in bodies if not each.asset.is_a("barrier")] or list(bodies)
    if not bodies:
        return []
    _, kinds, counts = np.unique([each.asset.id for each in bodies], return_inverse=True, return_counts=True)
    weights, centres = 1 / counts[kinds], np.array([each.centre[:2] for each in bodies])
    reaches = np.linalg.norm(centres - np.average(centres, axis=0, weights=weights), axis=1)
    order = (reaches + [_size(each) / 2 for each in bodies]).round(3).argsort(kind="stable")
    return [bodies[index] for index in order[: np.searchsorted(weights[order].cumsum(), _CORE * weights.sum()) + 1]]


def _group_of(subject: Placed, company: Sequence[Placed], most_reach: float) -> list[Placed]:
    """The subject, then those near it that are not so large that framing them would lose it."""
    reach = max(min(_NEARBY * _size(subject), most_reach), 2 * _size(subject))
    near = (each for each in company if math.dist(each.actor.position, subject.actor.position) <= reach)
    return [subject, *(each for each in near if each is not subject and _size(each) <= reach)]


def _kinds_in(group: Sequence[Placed]) -> set[Asset]:
    """Those that are large enough to be made out in a close-up of its first member."""
    return {each.asset for each in group if _size(each) >= 0.7 * _size(group[0])}


def _some(bodies: Sequence[Placed], most: int) -> Sequence[Placed]:
    return bodies[:: math.ceil(len(bodies) / most) or 1]


def _assets_named(text: str, bodies: Sequence[Placed]) -> set[Asset]:
    """By any word for them but their category, since "a building site" is not about every building."""
    words = f"_{plain_term(text)}_"
    return {
        asset
        for asset in {each.asset for each in bodies}
        if any(
            re.search(f"_{re.escape(plain_term(term))}(e?s)?_", words) for term in (asset.id, asset.name, *asset.tags)
        )
    }


def _size(body: Placed) -> float:
    return float(max(body.spans.tolist()))
