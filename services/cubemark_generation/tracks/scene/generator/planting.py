"""Building a case's solution. Places are drawn at random, and kept if the scoring rules themselves accept them."""

import math
from collections.abc import Sequence

import numpy as np

from cubemark_generation.tracks.scene.generator.settings import Form
from cubemark_schema.scene.cases import Requirement
from cubemark_schema.scene.scenes import Actor, Scene
from cubemark_tracks.draws import Draws
from cubemark_tracks.scene.box_index import Floats
from cubemark_tracks.scene.building import empty_scene
from cubemark_tracks.scene.cases import other_things
from cubemark_tracks.scene.catalog import Asset, Catalog
from cubemark_tracks.scene.placement import Placed, place
from cubemark_tracks.scene.rules.contacts import collide
from cubemark_tracks.scene.rules.relations import Relations
from cubemark_tracks.scene.rules.solids import height_under
from cubemark_tracks.scene.rules.survey import Survey

_TRIES = 60
_CLEARANCE = 0.02
_PEN_SIDE = 10
_WALKED_ON = ("paving", "rug")


class Plot:
    """A scene in the making. Each kind of asset is planted once."""

    def __init__(self, catalog: Catalog, size_m: float, draws: Draws) -> None:
        self._catalog, self._draws = catalog, draws
        self._empty = empty_scene(catalog, size_m)
        self._edge = 0.48 * size_m
        self._planted: dict[str, list[Placed]] = {}
        self._pens: set[str] = set()

    @property
    def scene(self) -> Scene:
        actors = [body.actor for bodies in self._planted.values() for body in bodies]
        named = [actor.model_copy(update={"id": f"{actor.asset}_{n}"}) for n, actor in enumerate(actors, 1)]
        return self._empty.model_copy(update={"actors": named})

    def plant(self, wanted: Requirement, tints: Sequence[str | None], form: Form | None) -> bool:
        """Add an actor for each tint, so that all meet `wanted`. If no place is found, add none and return false."""
        asset = self._catalog[(wanted.thing or [])[0]]
        together = form or wanted.in_a_row or wanted.around
        found: list[Placed] = []
        for _ in range(_TRIES * (1 if together else len(tints))):
            if together:
                bodies = self._shaped(asset, wanted, form) if form else self._group(asset, wanted, len(tints))
            else:
                bodies = self._single(asset, wanted, len(found))
            if bodies and self._has_room(bodies, found, wanted, form) and self._meets(bodies, wanted, form):
                found += bodies
                if together or len(found) == len(tints):
                    painted = [
                        each.actor.model_copy(update={"tint": tint}) for each, tint in zip(found, tints, strict=False)
                    ]
                    self._planted[asset.id] = found if form else self._place(painted)
                    self._pens |= {asset.id} if form == "pen" else set()
                    return True
        return False

    def _single(self, asset: Asset, wanted: Requirement, number: int) -> list[Placed]:
        point = self._point(asset, wanted, number)
        if asset.is_a("pier") or asset.is_a("bridge"):
            # These start from the bank, wherever along it they are.
            low, high = _bounds(self._others(wanted.on or wanted.inside))
            return self._at(
                asset, [np.array([point[0], high[1] - min(asset.size[1], high[1] - low[1]) / 2])], [0], wanted
            )
        return self._at(asset, [point], [self._heading(asset, wanted, point)], wanted)

    def _group(self, asset: Asset, wanted: Requirement, count: int) -> list[Placed]:
        width, depth, _ = asset.size
        if wanted.around:
            low, high = _bounds(self._others(wanted.around))
            radii = (high - low) / 2 + max(width, depth) * self._draws.between(0.7, 1.8) + self._draws.between(0, 0.6)
            start = self._draws.between(0, math.tau)
            bearings = [start + math.tau * n / count for n in range(count)]
            points = [(low + high) / 2 + radii * (math.cos(each), math.sin(each)) for each in bearings]
            return self._at(asset, points, [_turn_towards((low + high) / 2 - point) for point in points], wanted)
        middle = self._point(asset, wanted, 0)
        turn = 90 * round(self._heading(asset, wanted, middle) / 90) % 360
        in_file = asset.category == "vehicle" and bool(wanted.on or wanted.inside)
        along = np.array([1, 0] if (turn % 180 == 0) != in_file else [0, 1])
        step = (depth if in_file else width) * self._draws.between(1.05, 1.4) + (
            2.5 if asset.size[2] > 3 * width else 0.1
        )
        points = [middle + along * step * (n - (count - 1) / 2) for n in range(count)]
        return self._at(asset, points, [turn] * count, wanted)

    def _shaped(self, asset: Asset, wanted: Requirement, form: Form) -> list[Placed]:
        length, depth, _ = asset.size
        side = self._empty.size_m
        if form in ("strip", "shore"):
            wide = 0.36 * side if form == "shore" else depth
            y = (wide - side) / 2 if form == "shore" else side * self._draws.between(-0.15, 0)
            return self._place(
                [Actor(id="a", asset=asset.id, position=(0, y, 0), scale=(side / length, wide / depth, 1))]
            )
        sections = round(_PEN_SIDE / length) if form == "pen" else int(2 * self._edge / length)
        half = sections * length / 2
        middle = self._point(asset, wanted, 0, half) if form == "pen" else np.zeros(2)
        if form == "corner":
            self._edge = half + depth + _CLEARANCE
        steps = [length * (n + 0.5) - half for n in range(sections)]
        offsets = [(half + depth / 2) * sign for sign in ((1, -1) if form == "pen" else (1,))]
        points = [middle + np.array([step, offset]) for step in steps for offset in offsets]
        points += [middle + np.array([-offset, step]) for step in steps for offset in offsets]
        return self._at(asset, points, [0] * (len(points) // 2) + [90] * (len(points) // 2), wanted)

    def _point(self, asset: Asset, wanted: Requirement, number: int, radius: float = 0) -> Floats:
        """Somewhere that suits one of its relations. Whether it suits the others is checked afterwards."""
        draws = self._draws
        holders, beside = self._others(wanted.on or wanted.inside), self._others(wanted.near)
        if holders and not (beside and draws.chance(0.7)):
            is_pen = holders[0].asset.id in self._pens
            return self._within(*_bounds(holders if is_pen else [holders[number % len(holders)]]))
        if wanted.between:
            first, second = (self._others(end) for end in wanted.between)
            start = self._within(*_bounds([draws.choice(first)]))
            end = _nearest(second, start)
            start = _nearest(first, end)
            return np.asarray(start + draws.between(0.2, 0.8) * (end - start) + self._within(-np.ones(2), np.ones(2)))
        if beside := beside or self._others(wanted.facing):
            low, high = _bounds([draws.choice(beside)])
            reach = max(1.5, min(0.75 * max(*(high - low), *asset.size[:2]), 6))
            gap = draws.between(0.1, 0.9) * ((wanted.distance or reach) if wanted.near else 3 * reach)
            point, axis = self._within(low, high), draws.below(2)
            away = gap + (radius or asset.size[1] / 2)
            point[axis] = low[axis] - away if draws.chance(0.5) else high[axis] + away
            return point
        spread = np.full(2, self._edge * (1 if wanted.far_from else 0.55))
        return self._within(-spread, spread)

    def _heading(self, asset: Asset, wanted: Requirement, point: Floats) -> float:
        if others := self._others(wanted.facing):
            return _turn_towards(_nearest(others, point) - point)
        if asset.category == "vehicle" and (wanted.on or wanted.inside):
            return 90
        if asset.category in ("animal", "person", "boat") and not wanted.in_a_row:
            return self._draws.below(360)
        if (others := self._others(wanted.near)) and others[0].asset.has("joins"):
            return _turn_towards(point - _nearest(others, point))
        return 90 * self._draws.below(4)

    def _at(self, asset: Asset, points: Sequence[Floats], turns: Sequence[float], wanted: Requirement) -> list[Placed]:
        """On the ground, or on what it must be on. Empty if a point is over no level part of that."""
        actors = []
        for point, turn in zip(points, turns, strict=True):
            heights = [_level_under(each, point, 0.3 * min(asset.size[:2])) for each in self._others(wanted.on)]
            if (z := max((each for each in heights if each is not None), default=None if wanted.on else 0)) is None:
                return []
            actors.append(Actor(id="a", asset=asset.id, position=(point[0], point[1], z), rotation=(0, 0, turn)))
        return self._place(actors)

    def _has_room(self, bodies: list[Placed], found: list[Placed], wanted: Requirement, form: Form | None) -> bool:
        if form in ("strip", "shore", "corner"):
            return True
        if max(abs(corner).max() for corner in _bounds(bodies)) > self._edge:
            return False
        holders = [] if wanted.inside and wanted.inside[0] in self._pens else self._others(wanted.on or wanted.inside)
        solid_holders = [each for each in holders if not each.asset.has("ground_cover")]
        boxes = [(each.low, each.high) for each in found]
        for name, planted in self._planted.items():
            if name in self._pens and wanted.inside != [name] and not wanted.on:
                boxes.append(_box(planted))
            elif planted[0] not in holders and (bodies[0].asset.has("ground_cover") or not _is_walked_on(planted[0])):
                boxes += [(each.low, each.high) for each in planted]
        for low, high in [_box(bodies)] if form else [(each.low, each.high) for each in bodies]:
            margin = np.array([_CLEARANCE, _CLEARANCE, -1e-3])
            if any(((low - margin < top) & (high + margin > bottom)).all() for bottom, top in boxes):
                return False
            boxes.append((low, high))
        return not any(collide(body, holder) for body in bodies for holder in solid_holders)

    def _meets(self, bodies: list[Placed], wanted: Requirement, form: Form | None) -> bool:
        others = dict.fromkeys(each for terms in other_things(wanted) for each in self._others(terms))
        survey = Survey(
            self._empty.model_copy(update={"actors": [each.actor for each in (*others, *bodies)]}), self._catalog
        )
        met = Relations(survey, np.ones(len(survey.bodies), bool)).meeting(wanted)
        return len(met) >= (1 if form else len(bodies))

    def _others(self, terms: list[str] | None) -> list[Placed]:
        return self._planted[terms[0]] if terms else []

    def _place(self, actors: list[Actor]) -> list[Placed]:
        return place(self._empty.model_copy(update={"actors": actors}), self._catalog)

    def _within(self, low: Floats, high: Floats) -> Floats:
        return np.array([self._draws.between(*ends) for ends in zip(low, high, strict=True)])


def _box(bodies: Sequence[Placed]) -> tuple[Floats, Floats]:
    return np.min([each.low for each in bodies], axis=0), np.max([each.high for each in bodies], axis=0)


def _bounds(bodies: Sequence[Placed]) -> tuple[Floats, Floats]:
    """Their box, seen from above."""
    low, high = _box(bodies)
    return low[:2], high[:2]


def _nearest(bodies: Sequence[Placed], point: Floats) -> Floats:
    return min((point.clip(each.low[:2], each.high[:2]) for each in bodies), key=lambda near: math.dist(near, point))


def _turn_towards(way: Floats) -> float:
    return round(math.degrees(math.atan2(way[0], -way[1]))) % 360


def _level_under(holder: Placed, point: Floats, radius: float) -> float | None:
    """The height of the holder's surface, if that is level for `radius` around the point."""
    heights = []
    for x, y in point + radius * np.array([(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]):
        heights.append(height_under(holder, np.array([x, y, holder.high[2] + 0.01]), holder.high[2] + 0.02))
        if heights[-1] is None or abs(heights[-1] - (heights[0] or 0)) > 0.03:
            return None
    return heights[0]


def _is_walked_on(body: Placed) -> bool:
    return any(map(body.asset.is_a, _WALKED_ON))
