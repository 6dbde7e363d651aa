"""Every fault of a scene that can be found without knowing what was asked for."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from cubemark_schema.scene.scenes import Scene
from cubemark_schema.scene.scores import Collision, Floating, Measurement, Safety
from cubemark_tracks.scene.box_index import BoxIndex, Floats, Indices, Mask
from cubemark_tracks.scene.catalog import Catalog
from cubemark_tracks.scene.formulas import r4
from cubemark_tracks.scene.placement import Placed, place
from cubemark_tracks.scene.rules.contacts import (
    GAP,
    REACH,
    base_of,
    collide,
    hangs_from,
    is_ground,
    rests_on,
    surface_under,
)
from cubemark_tracks.scene.rules.solids import contains, height_under

LEAST_SCALE, MOST_SCALE = 0.4, 3.0
HEAP = 3
"""An actor that runs into this many others, none much smaller than itself, is part of a heap."""
MOST_NEIGHBOURS = 48
"""Each actor is compared with those whose boxes overlap its own the most, which bounds the work in a heap."""

_COLLISIONS = {
    "overlaps": "{actor} runs into {other}",
    "duplicates": "{actor} is in the same place as {other}",
    "sunk": "{actor} is sunk in the ground",
    "in_water": "{actor} stands in the water of {other}",
}


def measure(scene: Scene, catalog: Catalog) -> Measurement:
    return Survey(scene, catalog).measurement()


def describe(measurement: Measurement, most: int = 20) -> str:
    """A measurement in words, with up to `most` faults of each kind."""
    faults = {
        "Floating": [
            f"{each.actor} is {each.gap:g} m above {each.above or 'the ground'}" for each in measurement.floating
        ],
        "Collisions": [_COLLISIONS[each.kind].format(**each.model_dump()) for each in measurement.collisions],
        "Out of bounds": measurement.out_of_bounds,
        f"Scaled outside {LEAST_SCALE:g} to {MOST_SCALE:g}": measurement.out_of_scale,
    }
    lines = [f"Actors: {measurement.actor_count}"]
    for heading, found in faults.items():
        lines += [f"{heading}: {len(found)}", *(f"- {fault}" for fault in found[:most])]
        lines += [f"- and {len(found) - most} more"] * (len(found) > most)
    return "\n".join(lines)


class Survey:
    """Actors are known here by their place in the scene's list."""

    def __init__(self, scene: Scene, catalog: Catalog) -> None:
        self.scene = scene
        self.bodies = place(scene, catalog)
        self.low, self.high, self.centres, self._spans = (
            np.array([getattr(body, name) for body in self.bodies]).reshape(-1, 3)
            for name in ("low", "high", "centre", "spans")
        )
        self._sides = self.low.T.copy(), self.high.T.copy()
        self.ground = self._mask(map(is_ground, self.bodies))
        self.out_of_scale = self._mask(not _in_scale(body) for body in self.bodies)

        half = scene.size_m / 2
        self._off_plate = (abs(self.centres[:, :2]) > half + 1e-6).any(axis=1) | (self.low[:, 2] > max(half, 50))
        overhang = np.maximum(self.high, -self.low)[:, :2] - half
        allowed = np.clip(0.25 * (self.high - self.low)[:, :2], 0.5, 3)
        self.out_of_bounds = self._off_plate | ((overhang > allowed).any(axis=1) & ~self.ground)

    @cached_property
    def originals(self) -> dict[int, int]:
        """For each duplicate, the earlier actor of the same asset whose place it shares."""
        found: dict[int, int] = {}
        distinct: dict[str, list[int]] = {}
        suspects = self._near_an_earlier_twin()
        for index, body in enumerate(self.bodies):
            earlier = distinct.setdefault(body.asset.id, [])
            if not suspects[index]:
                earlier.append(index)
                continue
            offsets = abs((self.centres[earlier] - body.centre) @ body.inverse.T * body.actor.scale)
            limits = _same_place_within(np.minimum(self._spans[earlier], body.spans))
            same = (offsets <= limits + 1e-6)[:, : 2 if self.ground[index] else 3].all(axis=1)
            if same.any():
                found[index] = earlier[same.argmax()]
            else:
                earlier.append(index)
        return found

    @cached_property
    def overlaps(self) -> list[set[int]]:
        """For each actor, those that it runs into. The search for one stops once it is known to be in a heap."""
        found: list[set[int]] = [set() for _ in self.bodies]
        solid = ~self.ground & ~self._among(self.originals)
        tried = set()
        for index in np.flatnonzero(solid).tolist():
            for other in self.neighbours(index, solid).tolist():
                if self._in_heap(index, found[index]):
                    break
                if (other, index) not in tried and collide(self.bodies[index], self.bodies[other]):
                    found[index].add(other)
                    found[other].add(index)
                tried.add((index, other))
        return found

    @cached_property
    def floating(self) -> Mask:
        """Those from which no chain of supports leads down to the ground."""
        held = self.low[:, 2] <= GAP
        tried = set()
        waiting = [index for index in self.low[:, 2].argsort().tolist() if not held[index]]
        while True:
            for index in waiting:
                for other in self.neighbours(index, held, REACH).tolist():
                    if (index, other) not in tried and self._holds(other, index):
                        held[index] = True
                        break
                    tried.add((index, other))
            if not held[waiting].any():
                return np.asarray(~held)
            waiting = [index for index in waiting if not held[index]]

    @cached_property
    def sunk(self) -> Mask:
        shares = [
            1.0 if body.asset.has("ground_cover") else 0.6 if body.asset.traits & {"floats", "wades"} else 1 / 3
            for body in self.bodies
        ]
        return np.asarray(-self.low[:, 2] > np.multiply(shares, self.high[:, 2] - self.low[:, 2]) + 1e-9)

    @cached_property
    def in_water(self) -> dict[int, int]:
        """For each actor that belongs on land, the water that is the topmost ground cover where it stands."""
        found = {}
        water = self.ground & self._mask(body.asset.has("water") for body in self.bodies)
        for index, body in enumerate(self.bodies if water.any() else ()):
            if body.asset.traits & {"floats", "wades", "soft", "ground_cover"}:
                continue
            covers = self.neighbours(index, self.ground, GAP)
            if water[covers].any():
                heights = {cover: surface_under(body, self.bodies[cover]) for cover in covers.tolist()}
                under = [(round(top, 3), not water[cover], cover) for cover, top in heights.items() if top is not None]
                if under and water[topmost := max(under)[2]] and not self._is_carried(index):
                    found[index] = topmost
        return found

    @cached_property
    def lost(self) -> Mask:
        """Those that cannot be made out: duplicated, sunk, in a heap, or within another's solid."""
        swallowed = self._mask(
            self._in_heap(index, others)
            or any(
                self._is_larger(other, index, 1) and contains(self.bodies[other], self.centres[index])
                for other in others
            )
            for index, others in enumerate(self.overlaps)
        )
        return swallowed | self.sunk | self._among(self.originals)

    @cached_property
    def counted(self) -> Mask:
        """Those that can meet a requirement."""
        return ~(self.lost | self.out_of_scale | self._off_plate)

    def neighbours(self, index: int, among: Mask, margin: float = 0) -> Indices:
        """The actors whose boxes come within `margin` of this one's, those that overlap it most first."""
        low, high = self.low[index] - margin, self.high[index] + margin
        near = among & ((self._sides[0] <= high[:, None]) & (self._sides[1] >= low[:, None])).all(axis=0)
        near[index] = False
        if len(others := np.flatnonzero(near)) < 2:
            return others
        shared = (np.minimum(self.high[others], high) - np.maximum(self.low[others], low)).prod(axis=1)
        return others[np.argsort(-shared.round(6), kind="stable")[:MOST_NEIGHBOURS]]

    def share(self, chosen: Mask, among: Mask) -> float:
        """An asset placed n times weighs the root of n, so that a lawn of sound tufts cannot hide a floating barn."""
        assets = [self.bodies[index].asset.id for index in np.flatnonzero(among)]
        counts = Counter(assets)
        weights = np.array([counts[asset] ** -0.5 for asset in assets])
        return float(weights[chosen[among]].sum() / weights.sum()) if assets else 0.0

    def safety(self) -> Safety:
        """An actor that cannot meet a requirement can lower a share, but never raise one."""
        colliding = self._among(index for index, _, _ in self._collisions()) | self._mask(map(bool, self.overlaps))
        faults = [self.floating, colliding, self.out_of_bounds]
        faulty = self.floating | colliding | self.out_of_bounds
        supported, clear, in_bounds, sound = (
            r4(self.share(~each, self.counted | faulty)) for each in (*faults, faulty)
        )
        return Safety(supported=supported, clear=clear, in_bounds=in_bounds, sound=sound)

    def measurement(self) -> Measurement:
        ids = [actor.id for actor in self.scene.actors]
        return Measurement(
            actor_count=len(ids),
            floating=[self._drop(index) for index in np.flatnonzero(self.floating).tolist()],
            collisions=[
                Collision.model_validate(
                    {"actor": ids[index], "other": None if other is None else ids[other], "kind": kind}
                )
                for index, other, kind in self._collisions()
            ],
            out_of_bounds=[ids[index] for index in np.flatnonzero(self.out_of_bounds)],
            out_of_scale=[ids[index] for index in np.flatnonzero(self.out_of_scale)],
        )

    def _near_an_earlier_twin(self) -> Mask:
        """The actors that may be duplicates. Ground cover always may, since its height does not count."""
        _, assets = np.unique([body.asset.id for body in self.bodies], return_inverse=True)
        reach = np.linalg.norm(_same_place_within(self._spans), axis=1, keepdims=True) + 1e-3
        twins = BoxIndex(self.centres, self.centres).first(
            self.centres - reach,
            self.centres + reach,
            lambda own, other: (other < own) & (assets[other] == assets[own]),
        )
        return self.ground | (twins >= 0)

    def _collisions(self) -> Iterator[tuple[int, int | None, str]]:
        for index, others in enumerate(self.overlaps):
            yield from ((index, other, "overlaps") for other in sorted(others) if other < index)
        yield from ((index, other, "duplicates") for index, other in self.originals.items() if not self.ground[index])
        yield from ((index, None, "sunk") for index in np.flatnonzero(self.sunk).tolist())
        yield from ((index, water, "in_water") for index, water in self.in_water.items())

    def _drop(self, index: int) -> Floating:
        base = base_of(self.bodies[index])
        beneath = np.asarray(((self.low <= base) & (self.high >= (*base[:2], 0))).all(axis=1))
        beneath[index] = False
        height, above = 0.0, None
        for other in sorted(np.flatnonzero(beneath).tolist(), key=lambda other: -self.high[other, 2])[:8]:
            if (top := height_under(self.bodies[other], base, base[2]) or 0) > height:
                height, above = top, self.bodies[other].actor.id
        return Floating(actor=self.bodies[index].actor.id, gap=round(float(base[2]) - height, 2), above=above)

    def _holds(self, other: int, index: int) -> bool:
        """An asset that is scaled to a needle is an invisible prop, and holds nothing up."""
        body, support = self.bodies[index], self.bodies[other]
        if self.out_of_scale[other] and sorted(support.spans)[1] < 0.25 * min(body.spans[:2]):
            return False
        return rests_on(body, support) or hangs_from(body, support)

    def _is_carried(self, index: int) -> bool:
        others = self.neighbours(index, ~self.ground & (self.low[:, 2] < self.low[index, 2]), GAP)
        return any(rests_on(self.bodies[index], self.bodies[other]) for other in others.tolist())

    def _in_heap(self, index: int, others: set[int]) -> bool:
        return sum(self._is_larger(other, index, 0.5) for other in others) >= HEAP

    def _is_larger(self, index: int, than: int, share: float) -> bool:
        return bool(self._spans[index].sum() >= share * self._spans[than].sum())

    def _mask(self, values: Iterable[bool]) -> Mask:
        return np.fromiter(values, bool, len(self.bodies))

    def _among(self, indices: Iterable[int]) -> Mask:
        return np.isin(np.arange(len(self.bodies)), list(indices))


def _same_place_within(spans: Floats) -> Floats:
    """A quarter of each span; but across something thin, such as a fence, almost any overlap."""
    return np.asarray(np.clip(0.05 * spans.max(axis=1, keepdims=True), 0.25 * spans, 0.9 * spans))


def _in_scale(body: Placed) -> bool:
    """Ground cover may be stretched over the ground, but not shrunk to a speck."""
    x, y, z = body.actor.scale
    if body.asset.has("ground_cover"):
        return min(x, y) >= LEAST_SCALE / 2 and max(x, y) >= LEAST_SCALE and z <= MOST_SCALE
    return min(x, y, z) >= LEAST_SCALE and max(x, y, z) <= MOST_SCALE
