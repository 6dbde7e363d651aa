"""The words of a generated description."""

import re
from collections.abc import Mapping

from cubemark_schema.scene.scenes import GroundName, LightName
from cubemark_tracks.draws import Draws

_CHOICE = re.compile(r"\[([^][]*)\]")
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_METRES = {10: "ten", 15: "fifteen", 20: "twenty", 25: "twenty-five", 30: "thirty"}
_NAMES = {
    "books": "pile of books",
    "dead_tree": "[dead|bare] tree",
    "excavator": "[excavator|digger]",
    "fence": "[fence|rail fence]",
    "flowers": "clump of flowers",
    "office": "office block",
    "pier": "[pier|jetty]",
    "plaza": "[paved square|plaza]",
    "reeds": "clump of reeds",
    "scaffold": "scaffold tower",
    "truck": "[truck|lorry]",
}
"""For assets whose ids do not read well. Every name is one by which an agent can find the asset in the catalog."""
_PLURALS = {"child": "children", "man": "men", "woman": "women", "sheep": "sheep", "deer": "deer", "cactus": "cacti"}
_VAGUE = ("block", "hut", "rack", "tower")
_RELATIONS = {
    "on": "on {}",
    "inside": "[inside|within] {}",
    "outside": "outside {}",
    "near": "[beside|next to|right by|close to|close beside] {}",
    "against": "against {}",
    "far_from": "[at least {metres} metres from|{metres} metres or more from|no nearer than {metres} metres to] {}",
    "between": "between {} and {}",
    "facing": "[facing|facing|turned towards|turned to face] {}",
    "around": "[around|all round|in a ring around] {}",
    "in_a_row": "[in a row|in a straight line|in one straight row|in an evenly spaced line]",
}
_LIGHTS: dict[LightName, str] = {
    "dawn": "[at dawn|at first light|at daybreak|as dawn breaks]",
    "day": "[on a sunny day|in bright daylight|in the midday sun|on a clear day]",
    "overcast": "[under a grey sky|on an overcast day|on a dull, cloudy day]",
    "dusk": "[at dusk|as the sun goes down|at sunset|as dusk falls]",
    "night": "[at night|after dark|late at night]",
}
_GROUNDS: dict[GroundName, str] = {
    "grass": "[the ground is grassy|grass covers the ground|there is grass underfoot]",
    "dirt": "[the ground is bare earth|it is all bare earth underfoot|the ground has been worn to dirt]",
    "sand": "[the ground is sand|there is sand underfoot|the land is all sand]",
    "snow": "[snow has covered the ground|the ground is white with snow|snow lies everywhere]",
    "stone": "[the ground is grey stone|it is stone underfoot]",
    "concrete": "[the ground is concrete|the whole site is laid with concrete|it is concrete underfoot]",
    "wood": "[the ground is wood|it is bare wood underfoot]",
}


class DescriptionWriter:
    """Writes one description. A thing keeps the name that it was first given."""

    def __init__(self, draws: Draws) -> None:
        self._draws = draws
        self._names: dict[str, str] = {}
        self._sentences: list[str] = []

    def opening(self, place: str, light: LightName) -> str:
        forms = "[{0} {1}|{0} {1}|this is {0} {1}|picture {0} {1}|the scene is {0}, {1}|{1}, we look in on {0}]"
        return self._choose(forms).format(place, self._choose(_LIGHTS[light]))

    def ground(self, ground: GroundName) -> str:
        return self._choose(_GROUNDS[ground])

    def feature(self, say: str, subject: str, relations: Mapping[str, list[str]], metres: int) -> str:
        """`relations` has the words for the things that each relation names."""
        phrases = {}
        for key, things in relations.items():
            again = key == "facing" and list(relations.values()).count(things) > 1
            words = ["it"] if again else things
            phrases[key] = self._choose(_RELATIONS[key]).format(*words, metres=_METRES.get(metres, metres))
        named = {f"{key}_thing": named[0] for key, named in relations.items() if named}
        return self._choose(say).format(it=subject, **phrases, **named)

    def some_painted(self, thing: str, number: int, colour: str) -> str:
        forms = "[{0} of the {1} {2} {3}|exactly {0} of the {1} {2} {3}|of the {1}, just {0} {2} {3}]"
        return self._choose(forms).format(
            _NUMBERS[number], _plural(self._short(thing)), "is" if number == 1 else "are", colour
        )

    def absence(self, thing: str) -> str:
        forms = "[there are no {1} here|not one {0} is to be seen|the place has no {0}|leave out {1} altogether]"
        return self._choose(forms).format(self._name(thing), _plural(self._name(thing)))

    def counted(self, thing: str, count: int, colour: str | None) -> str:
        """As it is first brought in: `a red barn`, or `three tents`."""
        words = f"{colour or ''} {self._name(thing) if count == 1 else _plural(self._name(thing))}".strip()
        return f"{_NUMBERS[count] if count > 1 else 'an' if words[0] in 'aeiou' else 'a'} {words}"

    def known(self, thing: str, count: int, which: str = "") -> str:
        """As it is referred to later: `the barn`, `the tents`, or with `which`, `one of the tents`."""
        name = self._short(thing)
        return f"the {name}" if count == 1 else f"{which} the {_plural(name)}".strip()

    def add(self, clause: str, *, follows: bool = False) -> None:
        """A short clause that `follows` from the last one may share its sentence."""
        pair = "".join(self._sentences[-1:]) + clause
        if follows and len(pair) < 120 and not re.search("[,;]| and ", pair) and self._draws.chance(0.7):
            self._sentences[-1] += self._choose("[, and|, and|;] ") + clause
        else:
            self._sentences.append(clause)

    @property
    def description(self) -> str:
        return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in self._sentences)

    def _short(self, thing: str) -> str:
        """`coop` for `chicken coop`, unless some other thing's name ends in the same word."""
        name = self._name(thing)
        noun = name.rpartition(" ")[2]
        shared = sum(other.endswith(noun) for other in self._names.values()) > 1
        return name if shared or " of " in name or noun in _VAGUE else noun

    def _name(self, thing: str) -> str:
        if thing not in self._names:
            self._names[thing] = self._choose(_NAMES.get(thing, thing.replace("_", " ")))
        return self._names[thing]

    def _choose(self, text: str) -> str:
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda found: self._draws.choice(found[1].split("|")), text)
        return text


def _plural(name: str) -> str:
    noun, of, rest = name.partition(" of ")
    regular = re.sub(r"(?<=[^aeiou])ys$", "ies", noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s"))
    return _PLURALS.get(noun, regular) + of + rest
