"""Choosing a case's features, and writing the requirements that follow from each."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from typing import Any, NamedTuple

from cubemark_generation.tracks.scene.generator.planting import Plot
from cubemark_generation.tracks.scene.generator.settings import Feature, Setting, settings
from cubemark_generation.tracks.scene.generator.wording import DescriptionWriter
from cubemark_schema.scene.cases import ColourName, Requirement, SceneCase
from cubemark_schema.scene.scenes import Scene
from cubemark_tracks.draws import Draws
from cubemark_tracks.scene.catalog import builtin_catalog
from cubemark_tracks.scene.looks import TINTS, colour_name, to_hex
from cubemark_tracks.scene.rules import layout

LEAST_FEATURES, MOST_FEATURES = 8, 11
LEAST_CHAIN = 3
"""A case needs a chain of this many relations, in which each feature is placed relative to the one before."""
LEAST_FIRM = 3
"""A case needs this many relations that are seldom met by accident: on, inside and around."""

_MOST_ATTEMPTS = 100
_ONE_THING = ("on", "inside", "outside", "near", "against", "far_from", "facing", "around")


class ProvedCase(NamedTuple):
    case: SceneCase
    solution: Scene
    """A scene whose `layout` is 1."""


class _AddedThing(NamedTuple):
    number: int
    chain: int
    """The length of the longest chain of relations that leads to it."""


def generate_cases(seed: int, how_many: int) -> Iterator[ProvedCase]:
    """The settings take turns. A case depends only on the seed and its number, so asking for more only adds cases."""
    return (_proved(seed, number, name) for number, name in zip(range(1, how_many + 1), cycle(settings())))


def scene_suite_lines(cases: Iterable[SceneCase]) -> Iterator[str]:
    """A private suite's file. Its values are JSON, whose layout depends on no library's version."""
    yield "description: Generated scene cases.\nprivate: true\ncases:\n"
    for case in cases:
        keys = case.model_dump(mode="json", exclude_defaults=True)
        requirements = keys.pop("requirements")
        yield from (f"  {'-' if key == 'id' else ' '} {key}: {json.dumps(value)}\n" for key, value in keys.items())
        yield "    requirements:\n"
        yield from (f"      - {json.dumps(each)}\n" for each in requirements)


def _proved(seed: int, number: int, setting: str) -> ProvedCase:
    for attempt in range(_MOST_ATTEMPTS):
        if found := _CaseDraft(settings()[setting], (seed, number, attempt)).grow(f"{setting}-{number:03}"):
            return found
    raise AssertionError(f"The setting {setting} gave no case that could be proved. Give it more features or room.")


class _CaseDraft:
    def __init__(self, setting: Setting, name: tuple[int, ...]) -> None:
        self._setting, self._draws = setting, Draws("scene", *name)
        self._catalog, self._size = builtin_catalog(setting.packs), self._draws.choice(setting.sizes)
        self._plot = Plot(self._catalog, self._size, Draws("scene plot", *name))
        self._writer = DescriptionWriter(Draws("scene words", *name))
        self._present: dict[str, _AddedThing] = {}
        self._requirements: list[Requirement] = []

    def grow(self, case_id: str) -> ProvedCase | None:
        """None if the case comes out too easy, or if its solution falls short."""
        setting, draws = self._setting, self._draws
        place, light, ground = draws.choice(setting.places), draws.choice(setting.lights), draws.choice(setting.grounds)
        self._writer.add(self._writer.opening(place, light))
        self._require(judge=f"The place reads as {place}.", family="identity")
        self._require(light=light)
        if not self._add_features() or not self._is_demanding():
            return None
        if "wall" not in self._present and (ground != "grass" or draws.chance(0.3)):
            self._writer.add(self._writer.ground(ground))
            self._require(ground=ground)
        if draws.chance(0.35) and self._is_new(banned := draws.choice(setting.absent)):
            self._writer.add(self._writer.absence(banned))
            self._require(thing=banned, count="none")
        case = SceneCase(
            id=case_id,
            description=self._writer.description,
            packs=list(setting.packs),
            size_m=self._size,
            requirements=self._requirements,
        )
        solution = self._plot.scene.model_copy(update={"light": light, "ground": ground})
        proof = layout(solution, self._catalog, case)
        return ProvedCase(case, solution) if proof and proof.score == 1 else None

    def _add_features(self) -> bool:
        """False if there is no room for a feature that the place must have."""
        wanted, left = LEAST_FEATURES + self._draws.below(MOST_FEATURES - LEAST_FEATURES + 1), [*self._setting.features]
        while ready := [each for each in left if self._can_add(each)]:
            needed = [each for each in ready if each.always]
            if not needed and len(self._present) >= wanted:
                break
            # A description reads best when it stays with its last subject, which also lengthens the chains.
            following = [each for each in ready if any([*self._present][-1] in names for names in _others(each))]
            pool = following if following and self._draws.chance(0.7) else ready
            feature = needed[0] if needed else self._draws.choice(pool)
            left.remove(feature)
            if not self._add(feature) and feature.always:
                return False
        return True

    def _can_add(self, feature: Feature) -> bool:
        there = all(any(name in self._present for name in names) for names in _others(feature))
        return there and any(map(self._is_new, feature.thing))

    def _is_new(self, thing: str) -> bool:
        """A fish crate is also a crate, so a case that had both could not count either."""
        return not any(self._catalog[thing].is_a(each) or self._catalog[each].is_a(thing) for each in self._present)

    def _add(self, feature: Feature) -> bool:
        draws = self._draws
        thing = draws.choice([each for each in feature.thing if self._is_new(each)])
        count = feature.count[0] + draws.below(feature.count[1] - feature.count[0] + 1)
        named = {key: [self._one_of(getattr(feature, key))] for key in _ONE_THING if getattr(feature, key)}
        named |= {"between": [*map(self._one_of, feature.between)]} if feature.between else {}
        named |= {"in_a_row": []} if feature.in_a_row else {}
        metres = 5 * (self._size // draws.choice((15, 20))) if feature.far_from else 0
        colour, painted = self._paint(feature, thing, count)
        relation = self._relation(thing, count, named, metres)
        tints = [to_hex(TINTS[colour]) if colour and n < painted else None for n in range(count)]
        if not self._plot.plant(
            relation.model_copy(update={"distance": metres or relation.distance}), tints, feature.form
        ):
            return False

        self._require(thing=thing, count=count if count > 1 else None)
        if colour:
            self._require(thing=thing, colour=colour, count=painted if count > 1 else None)
        if named:
            self._requirements.append(relation)
        if "outside" in named:
            self._require(thing=thing, inside=named["outside"], count="none")
        self._describe(feature, thing, count, named, metres, colour if painted == count else None)
        if colour and painted < count:
            self._writer.add(self._writer.some_painted(thing, painted, colour), follows=True)
        chains = [self._present[each].chain + 1 for others in named.values() for each in others]
        self._present[thing] = _AddedThing(count, max(chains, default=0))
        return True

    def _describe(
        self, feature: Feature, thing: str, count: int, named: dict[str, list[str]], metres: int, colour: str | None
    ) -> None:
        writer = self._writer
        subject = writer.counted(thing, count, colour)
        which = {"far_from": "any of"} | dict.fromkeys(("on", "near", "facing") if count == 1 else (), "one of")
        words = {
            key: [writer.known(each, self._present[each].number, which.get(key, "")) for each in others]
            for key, others in named.items()
        }
        follows = any([*self._present][-1] in others for others in named.values() if others)
        writer.add(writer.feature(feature.say, subject, words, metres), follows=follows)

    def _paint(self, feature: Feature, thing: str, count: int) -> tuple[ColourName | None, int]:
        """A colour that the asset does not have already, and how many are to be painted in it."""
        colours = [each for each in feature.paint if each != colour_name(self._catalog[thing].mesh.colour)]
        if not colours or self._draws.chance(0.35):
            return None, 0
        some = count > 2 and self._draws.chance(0.6)
        return self._draws.choice(colours), 1 + self._draws.below(count // 2) if some else count

    def _relation(self, thing: str, count: int, named: dict[str, list[str]], metres: int) -> Requirement:
        """Where the description gives no distance, or a loose one, the requirement allows for any fair reading."""
        keys: dict[str, Any] = {key: others for key, others in named.items() if key not in ("outside", "against")}
        keys |= {"in_a_row": "in_a_row" in named, "count": count if count > 1 else None}
        if "against" in named:
            keys |= {"near": named["against"], "distance": max(0.5, self._size / 50)}
        elif metres:
            keys["distance"] = 0.8 * metres
        elif "around" in named:
            keys["distance"] = self._size / 5
        elif "facing" in named and "near" not in named:
            keys["distance"] = self._size
        return Requirement.model_validate({"thing": thing, **keys})

    def _is_demanding(self) -> bool:
        firm = [each for each in self._requirements if (each.on or each.inside or each.around) and each.count != "none"]
        return (
            len(self._present) >= LEAST_FEATURES
            and len(firm) >= LEAST_FIRM
            and max(each.chain for each in self._present.values()) >= LEAST_CHAIN
            and any(each.colour for each in self._requirements)
        )

    def _one_of(self, names: Sequence[str]) -> str:
        return self._draws.choice([name for name in names if name in self._present])

    def _require(self, **keys: object) -> None:
        self._requirements.append(Requirement.model_validate(keys))


def _others(feature: Feature) -> list[tuple[str, ...]]:
    return [names for key in _ONE_THING if (names := getattr(feature, key))] + [*(feature.between or ())]
