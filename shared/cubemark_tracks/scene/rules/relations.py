"""Which actors meet a requirement: what they are, what colour, and where they stand among the others."""

import math
from collections.abc import Sequence

import numpy as np

from cubemark_schema.scene.cases import Requirement
from cubemark_tracks.scene.box_index import Floats, Indices, Mask
from cubemark_tracks.scene.looks import colour_name
from cubemark_tracks.scene.rules.contacts import GAP, REACH, hangs_from, rests_on, surface_under
from cubemark_tracks.scene.rules.footprints import Footprints
from cubemark_tracks.scene.rules.survey import Survey

_FACING = math.cos(math.radians(35))
_BETWEEN = math.cos(math.radians(130))
_WIDEST_OPENING = math.radians(150)
_ENCLOSED = 0.8
# Half a step off the axes, along which the joints of a fence tend to lie.
_RAYS = np.array([(math.cos(turn), math.sin(turn)) for turn in np.radians(range(5, 360, 10))])


class Relations:
    """`present` are the actors that are taken to be there. Sets of actors are arrays of their places in the scene."""

    def __init__(self, survey: Survey, present: Mask) -> None:
        self._survey, self._bodies, self._present = survey, survey.bodies, present
        self._prints = Footprints.of(survey.bodies)
        # By true size, so that scaling a thing up does not bring everything near it.
        self._nearness = np.array([0.75 * max(body.asset.size[:2]) for body in survey.bodies]).clip(1.5, 8)

    def things(self, terms: Sequence[str]) -> Indices:
        assets = {asset for asset in {body.asset for body in self._bodies} if any(map(asset.is_a, terms))}
        return np.flatnonzero(self._present & np.array([body.asset in assets for body in self._bodies], bool))

    def meeting(self, wanted: Requirement) -> Indices:
        found = self.things(wanted.thing or ())
        if wanted.tagged:
            found = np.intersect1d(found, self.things(wanted.tagged))
        if wanted.colour:
            found = found[[colour_name(self._bodies[each].colour) in wanted.colour for each in found]]
        if wanted.on:
            found = self._on(found, self.things(wanted.on))
        tests = {"inside": self._inside, "near": self._near, "far_from": self._far_from, "facing": self._facing}
        for key, test in tests.items():
            if terms := getattr(wanted, key):
                others = self.things(terms)
                found = found[[test(each, others[others != each], wanted.distance) for each in found]]
        if wanted.between:
            ends = [self.things(terms) for terms in wanted.between]
            found = found[[self._between(each, *(end[end != each] for end in ends)) for each in found]]
        if wanted.around:
            rings = (self._ring(found[found != hub], hub, wanted.distance) for hub in self.things(wanted.around))
            found = max(rings, key=len, default=found[:0])
        return self._longest_row(found) if wanted.in_a_row else found

    def _on(self, subjects: Indices, supports: Indices) -> Indices:
        """All of a stack of the subjects are on what the lowest is on."""
        carriers = np.isin(np.arange(len(self._bodies)), supports)
        found = []
        for index in sorted(subjects.tolist(), key=lambda index: self._survey.low[index, 2]):
            under = self._survey.neighbours(index, carriers, REACH).tolist()
            if not self._survey.floating[index] and any(self._is_on(index, other) for other in under):
                carriers[index] = True
                found.append(index)
        return np.array(sorted(found), np.intp)

    def _is_on(self, index: int, other: int) -> bool:
        body, support = self._bodies[index], self._bodies[other]
        if self._survey.ground[other]:
            return surface_under(body, support) is not None
        return (
            body.low[2] > support.low[2] + 0.02
            and other not in self._survey.overlaps[index]
            and (rests_on(body, support) or hangs_from(body, support))
        )

    def _inside(self, index: int, others: Indices, _distance: float | None) -> bool:
        body, centre = self._bodies[index], self._prints.centres[index]
        apart = self._prints[others].distances(self._prints[[index]].marks()[0])
        for other, marks in zip(others[apart[:, 0] == 0].tolist(), apart[apart[:, 0] == 0], strict=True):
            outer = self._bodies[other]
            if self._survey.ground[other]:
                return True
            level = outer.low[2] - GAP <= body.low[2] <= outer.low[2] + 0.75 * (outer.high[2] - outer.low[2])
            if (
                outer.asset.has("container")
                and level
                and marks.max() <= 0.1
                and other not in self._survey.overlaps[index]
            ):
                return True
        sections = (
            [self._bodies[other].asset.has("joins") for other in others] & (apart[:, 0] > 0) if len(others) else []
        )
        return bool(self._prints[others[sections]].hit(centre, _RAYS).any(axis=0).mean() >= _ENCLOSED)

    def _near(self, index: int, others: Indices, distance: float | None) -> bool:
        return bool((self._gaps(index, others) <= (distance or self._reach(index, others))).any())

    def _far_from(self, index: int, others: Indices, distance: float | None) -> bool:
        return len(others) > 0 and bool(
            (self._gaps(index, others) > (distance or 2 * self._reach(index, others))).all()
        )

    def _facing(self, index: int, others: Indices, distance: float | None) -> bool:
        """Its front points at the other's centre or nearest side or, if it is tucked under the other, into it."""
        front, centre = self._bodies[index].front[:2], self._prints.centres[index]
        prints = self._prints[others[self._gaps(index, others) <= (distance or 4 * self._reach(index, others))]]
        nearest = prints.offsets(centre[None])[:, 0]
        towards = _directions(np.concatenate([prints.centres - centre, nearest])) @ front >= _FACING
        ahead, behind = prints.distances(centre + np.outer([1, -1], front) * self._prints.halves[index, 1]).T
        return bool(towards.any() or ((ahead == 0) & (behind > 0)).any())

    def _between(self, index: int, firsts: Indices, seconds: Indices) -> bool:
        """Seen from it, one of the nearest few of each lie in nearly opposite directions."""
        centre = self._prints.centres[index]
        ways = []
        for others in (firsts, seconds):
            prints = self._prints[others[self._gaps(index, others).argsort(kind="stable")[:6]]]
            nearest = prints.offsets(centre[None])[:, 0]
            outside = nearest.any(axis=1)
            ways.append(_directions(np.concatenate([nearest[outside], prints.centres[outside] - centre])))
        return bool((ways[0] @ ways[1].T <= _BETWEEN).any())

    def _ring(self, subjects: Indices, hub: int, distance: float | None) -> Indices:
        """Those near the hub and not on top of it, provided that they leave no side of it open."""
        ring = subjects[self._gaps(hub, subjects) <= (distance or 2 * self._reach(hub, subjects))]
        local = (self._prints.centres[ring] - self._prints.centres[hub]) @ self._prints.axes[hub].T
        local /= self._prints.halves[hub].clip(0.25)
        beside = np.linalg.norm(local, axis=1) >= 0.6
        if not self._survey.ground[hub]:
            beside &= (abs(local).max(axis=1, initial=0) > 1) | (
                self._survey.low[ring, 2] < self._survey.centres[hub, 2]
            )
        bearings = np.sort(np.arctan2(local[beside, 1], local[beside, 0]))
        if len(bearings) < 3 or np.diff(bearings, append=bearings[0] + math.tau).max() > _WIDEST_OPENING:
            return ring[:0]
        return np.asarray(ring[beside])

    def _longest_row(self, subjects: Indices) -> Indices:
        """Three or more along a straight line, at roughly even steps."""
        points, best = self._prints.centres[subjects], subjects[:0]
        for start, origin in enumerate(points):
            offsets = points - origin
            lengths = np.linalg.norm(offsets, axis=1)
            apart = np.flatnonzero(lengths >= max(self._prints.halves[subjects[start]].min(), 0.01))
            for towards in apart[lengths[apart].argsort(kind="stable")[:8]]:
                (x, y), step = offsets[towards] / lengths[towards], lengths[towards]
                along, aside = offsets @ (x, y), abs(offsets @ (-y, x))
                line = np.flatnonzero((along >= 0) & (aside <= min(0.12 * step, 1)))
                if len(line) <= max(len(best), 2):
                    continue
                line = line[along[line].argsort(kind="stable")]
                even = abs(np.log(np.diff(along[line], append=np.inf).clip(1e-9) / step)) <= math.log(1.6)
                if (length := even.argmin() + 1) > max(len(best), 2):
                    best = subjects[line[:length]]
        return best

    def _gaps(self, index: int, others: Indices) -> Floats:
        low, high = self._survey.low[:, 2], self._survey.high[:, 2]
        vertical = np.maximum(low[others] - high[index], low[index] - high[others]).clip(0)
        return np.asarray(np.hypot(self._prints[others].gaps(self._prints[[index]]), vertical))

    def _reach(self, index: int, others: Indices) -> Floats:
        return np.asarray(np.maximum(self._nearness[others], self._nearness[index]))


def _directions(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))
