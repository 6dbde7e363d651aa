"""Scene cases from a seed. Each sentence is made together with the requirements that follow from it."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count, cycle
from typing import Any, TypeVar

from cubemark_generation.tracks.scene.tasks import DATA
from cubemark_schema.base import Shape
from cubemark_schema.scene.cases import SceneCase
from cubemark_schema.text.yaml_text import parse_yaml
from cubemark_tracks.scene.catalog import builtin_catalog

T = TypeVar("T")

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COLOURS = ("red", "blue", "yellow", "green", "white", "black", "orange", "purple", "pink")
_LIGHTS = {
    "dawn": ("at dawn", "at first light"),
    "day": ("on a sunny day", "in bright daylight"),
    "overcast": ("under a grey sky", "on an overcast day"),
    "dusk": ("at dusk", "as the sun goes down"),
    "night": ("at night", "after dark"),
}
_GROUNDS = {"dirt": "bare earth", "wood": "wooden boards"}
_SINGULARS = {"office": "office block", "concrete_barrier": "line of concrete barriers"}
_PLURALS = {"books": "piles of books", "child": "children", "sheep": "sheep", "deer": "deer"}
_NO_FRONT = {"fountain", "well", "gazebo", "chimney", "water_tower", "lighthouse", "campfire", "dead_tree"}
_HAS_FRONT = {"cottage", "townhouse", "market_stall", "bench", "tractor", "scarecrow", "beach_hut", "deckchair", "tent"}
_HAS_FRONT |= {"truck", "van", "excavator", "armchair", "office_chair"}


class _Setting(Shape):
    places: list[str]
    frame: str = ""
    packs: list[str]
    sizes: list[int]
    grounds: list[str]
    landmarks: list[str]
    groups: list[str]
    movers: list[str]
    barriers: list[str] = []  # noqa: RUF012
    loads: list[tuple[str, str]]
    water: str = ""
    afloat: list[str] = []  # noqa: RUF012
    absent: list[str]


def generate_cases(seed: int, how_many: int) -> list[SceneCase]:
    """The settings take turns. A case depends on the seed and its number alone, so fewer are the start of more."""
    return [
        _Writer(setting, f"{seed}/{number}").case(f"{name}-{number + 1:03}")
        for number, (name, setting) in zip(range(how_many), cycle(_settings().items()))
    ]


def private_suite_text(cases: Sequence[SceneCase]) -> str:
    """A suite file. Its values are JSON, whose layout depends on no library's version."""
    lines = ["description: Generated scene cases.", "private: true", "cases:"]
    for case in cases:
        keys = case.model_dump(mode="json", exclude_defaults=True)
        requirements = keys.pop("requirements")
        lines += [f"  {'-' if key == 'id' else ' '} {key}: {json.dumps(value)}" for key, value in keys.items()]
        lines += ["    requirements:", *(f"      - {json.dumps(each)}" for each in requirements)]
    return "\n".join(lines) + "\n"


@cache
def _settings() -> dict[str, _Setting]:
    document = parse_yaml((DATA / "settings.yaml").read_text(encoding="utf-8"), "settings.yaml")
    return {name: _Setting.model_validate(setting) for name, setting in document.items()}


class _Writer:
    """Writes one case. No asset is the subject of two sentences, so none can contradict another."""

    def __init__(self, setting: _Setting, key: str) -> None:
        self._setting, self._key, self._draws = setting, key, count()
        self._catalog = builtin_catalog(setting.packs)
        self._requirements: list[dict[str, Any]] = []
        self._groups, self._movers = self._shuffled(setting.groups), self._shuffled(setting.movers)
        self._landmarks = self._shuffled(setting.landmarks)[:3]

    def case(self, case_id: str) -> SceneCase:
        setting = self._setting
        kinds: list[Callable[[], str]] = [self._row, self._ring, self._near, self._between, self._load, self._apart]
        kinds += [self._pen] * bool(setting.barriers)
        chosen = self._shuffled(kinds)[: self._pick((3, 4, 5))] + [self._afloat] * bool(setting.water)
        closing = [self._absence] * self._pick((0, 1))
        sentences = [
            write() for write in (self._opening, self._sights, *self._shuffled([*chosen, self._mix]), *closing)
        ]
        return SceneCase.model_validate(
            {
                "id": case_id,
                "description": " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences),
                "packs": setting.packs,
                "size_m": self._pick(setting.sizes),
                "requirements": self._requirements,
            }
        )

    def _opening(self) -> str:
        place, light, ground = map(self._pick, (self._setting.places, list(_LIGHTS), self._setting.grounds))
        self._require(judge=f"The place reads as {place}.", family="identity")
        self._require(light=light)
        self._require(ground=ground)
        lead = self._pick(("", "Build ", "This is ", "Show "))
        underfoot = self._pick(("with {} underfoot", "on {}")).format(_GROUNDS.get(ground, ground))
        return f"{lead}{place} {self._pick(_LIGHTS[light])}, {underfoot}{self._setting.frame}"

    def _sights(self) -> str:
        for landmark in self._landmarks:
            self._require(thing=landmark)
        first, second, third = self._landmarks
        sights = [_one(first), _one(second), _one(third)]
        if self._catalog[first].category in ("building", "furniture"):
            colour = self._pick(_COLOURS)
            self._require(thing=first, colour=colour)
            sights[0] = _one(f"{colour} {_name(first)}")
        turned = ""
        if second not in _NO_FRONT and self._pick((True, False)):
            self._require(thing=second, facing=third, distance=self._setting.sizes[-1])
            turned = f", and the {_name(second)} faces the {_name(third)}"
        lead = self._pick(("It has", "Its main features are", "The eye goes first to"))
        return f"{lead} {sights[0]}, {sights[1]} and {sights[2]}{turned}"

    def _mix(self) -> str:
        paintable = [each for each in self._groups if self._catalog[each].category not in ("tree", "plant", "rock")]
        thing = (paintable or self._groups)[0]
        self._groups.remove(thing)
        colours, numbers = self._shuffled(_COLOURS)[:2], [self._pick((1, 2, 3)), self._pick((2, 3))]
        for colour, number in zip(colours, numbers, strict=True):
            self._require(thing=thing, colour=colour, count=number)
        split = " and ".join(f"{_NUMBERS[number]} {colour}" for colour, number in zip(colours, numbers, strict=True))
        return self._say("There are {}, {}", "Add {}: {}")(self._counted(thing, sum(numbers)), split)

    def _row(self) -> str:
        thing, number = self._groups.pop(), self._pick((3, 4, 5, 6))
        self._require(thing=thing, in_a_row=True, count=number)
        say = self._say("{} stand in a row", "{} make an evenly spaced line", "A straight row is formed by {}")
        return say(self._counted(thing, number))

    def _ring(self) -> str:
        thing, number, hub = self._groups.pop(), self._pick((4, 5, 6, 8)), self._landmarks[2]
        reach = self._setting.sizes[0] // 4
        self._require(thing=thing, around=hub, distance=reach, count=number)
        facing = ""
        if thing in _HAS_FRONT:
            self._require(thing=thing, facing=hub, distance=reach, count=number)
            facing = ", all facing it"
        say = self._say("{0} stand around the {1}{2}", "The {1} is closely ringed by {0}{2}")
        return say(self._counted(thing, number), _name(hub), facing)

    def _near(self) -> str:
        thing, number, other = self._movers.pop(), self._pick((2, 3, 4)), self._pick(self._landmarks)
        self._require(thing=thing, near=other, count=number)
        say = self._say("{0} are close to the {1}", "Right by the {1} are {0}")
        return say(self._counted(thing, number), _name(other))

    def _between(self) -> str:
        thing, (first, second, _) = self._groups.pop(), self._landmarks
        self._require(thing=thing)
        self._require(thing=thing, between=[first, second])
        say = self._say("{0} stands between the {1} and the {2}", "Between the {1} and the {2} is {0}")
        return say(_one(thing), _name(first), _name(second))

    def _load(self) -> str:
        (thing, carrier), number = self._pick(self._setting.loads), self._pick((2, 3))
        self._require(thing=thing, on=carrier, count=number)
        say = self._say("{0} each sit on {1}", "There are {0}, each on top of {1}")
        return say(self._counted(thing, number), _one(carrier))

    def _apart(self) -> str:
        thing, number, other = self._groups.pop(), self._pick((2, 3, 4)), self._pick(self._landmarks)
        metres = self._setting.sizes[0] // self._pick((4, 5))
        self._require(thing=thing, far_from=other, distance=metres, count=number)
        say = self._say("{0} are more than {1} metres clear of the {2}", "Put {0} over {1} metres away from the {2}")
        return say(self._counted(thing, number), metres, _name(other))

    def _pen(self) -> str:
        thing, number, barrier = self._movers.pop(), self._pick((3, 4, 5, 7)), self._pick(self._setting.barriers)
        self._require(thing=thing, inside=barrier, count=number)
        say = self._say("{0} are enclosed by {1}", "{1} runs all the way round {0}")
        return say(self._counted(thing, number), _one(barrier))

    def _afloat(self) -> str:
        thing, number = self._pick(self._setting.afloat), self._pick((2, 3, 4, 5))
        self._require(thing=thing, on=self._setting.water, count=number)
        say = self._say("{0} float on the {1}", "Out on the {1} are {0}")
        return say(self._counted(thing, number), self._setting.water)

    def _absence(self) -> str:
        thing = self._pick(self._setting.absent)
        self._require(thing=thing, count="none")
        return self._say("There are no {}", "Leave out {} altogether")(_plural(thing))

    def _counted(self, thing: str, number: int) -> str:
        self._require(thing=thing, count=number)
        return f"{_NUMBERS[number]} {_plural(thing)}"

    def _require(self, **keys: object) -> None:
        self._requirements.append(keys)

    def _say(self, *wordings: str) -> Callable[..., str]:
        return self._pick(wordings).format

    def _pick(self, options: Sequence[T]) -> T:
        return options[self._draw() % len(options)]

    def _shuffled(self, options: Sequence[T]) -> list[T]:
        return sorted(options, key=lambda _: self._draw())

    def _draw(self) -> int:
        """From a hash, which no version of Python or NumPy can change."""
        return int.from_bytes(hashlib.sha256(f"{self._key}/{next(self._draws)}".encode()).digest()[:8])


def _name(thing: str) -> str:
    return _SINGULARS.get(thing, thing.replace("_", " "))


def _one(thing: str) -> str:
    return f"{'an' if thing[0] in 'aeiou' else 'a'} {_name(thing)}"


def _plural(thing: str) -> str:
    return _PLURALS.get(thing) or _name(thing) + ("es" if thing.endswith(("s", "x", "ch", "sh")) else "s")
