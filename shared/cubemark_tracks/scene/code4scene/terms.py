"""Names reduced to terms, so that `SM_TrashBin_02` and "trash bins" are equal."""

import re
import unicodedata
from functools import lru_cache

_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[^A-Za-z0-9]+")
_COMPOUND = re.compile(r"(lamp)(post)|(snow)(bank|drift|island|pile)|(street)(lamp|light)|(trash)(bin)")
_MARKERS = {"sm", "bp", "sk", "skm", "staticmesh", "skeletalmesh", "blueprint", "mesh"}
_ACTOR_PREFIXES = {"bp", "deco", "env", "mesh", "prop", "ruin", "sk", "sm"}
# fmt: off
_GENERIC = {
    "actor", "asset", "base", "blueprint", "brush", "camera", "cine", "component", "default", "foliage", "geometry",
    "hierarchical", "instance", "instanced", "item", "level", "mesh", "model", "object", "primitive", "prop", "root",
    "scene", "setting", "skeletal", "static", "world",
}
# fmt: on


def entity_term(name: str) -> str:
    """Empty for a name that says nothing, such as "props"."""
    leaf = name.rpartition("/")[2].rpartition(".")[2]
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", leaf) if not unicodedata.combining(letter))
    words = []
    for piece in _BREAK.split(plain):
        word = re.sub(r"(?<=[a-z])\d+$", "", piece.lower())
        if word and not word.isdigit() and word not in _MARKERS:
            compound = _COMPOUND.fullmatch(word)
            words += [_singular(part) for part in (compound.groups() if compound else [word]) if part]
    if words[-1:] == ["c"] and re.search(r"_C(_\d+)?$", leaf):
        words.pop()
    if words[:1] == ["a"] and re.match(r"A[A-Z]", leaf):
        del words[0]
    while words and words[-1] in ("actor", "component", "class"):
        words.pop()
    return "" if _GENERIC.issuperset(words) else " ".join(words)


@lru_cache(maxsize=2048)
def actor_term(name: str) -> str:
    words = entity_term(name).split()
    while len(words) > 1 and words[0] in _ACTOR_PREFIXES:
        del words[0]
    while len(words) > 1 and len(words[-1]) == 1:
        words.pop()
    return " ".join(words)


def _singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if len(word) > 4 and word.endswith(("ches", "shes", "xes", "zes")):
        return word[:-2]
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word
