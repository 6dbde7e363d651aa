"""The part that each actor plays in the penetration check, as its names and its size decide."""

import math
import re
from functools import lru_cache
from typing import Literal

import numpy as np

from cubemark_tracks.scene.box_index import BoxIndex, Indices
from cubemark_tracks.scene.code4scene.actors import Actors, listed_texts, texts
from cubemark_tracks.scene.formulas import Json, as_object

Role = Literal["non_solid", "support_surface", "environment_proxy", "scored_solid"]


def _any_of(choices: str, not_beside: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![{not_beside}])(?:{'|'.join(choices.split())})(?![{not_beside}])")


_ROCK = "landscape terrain mountain cliff bedrock rockface rockformation rock_formation"
_PAVING = "baseplate cobblestone floor ground landscape pavement plaza road sidewalk street terrain"
_TERRAIN = _any_of(f"{_ROCK} cave island", "a-z0-9")
_BACKDROP = _any_of(f"{_ROCK} background hill", "a-z0-9")
_PAVING_RUN = _any_of(_PAVING, "a-z")
_PAVING_WORD = _any_of(_PAVING, "a-z0-9")
_NUMBERED_PAVING_WORD = _any_of(" ".join(rf"{word}\d*" for word in _PAVING.split()), "a-z0-9")
_EFFECT = _any_of("emitter fire flame fxsystem niagara particle particles vfx", "a-z0-9")
_BODILESS = _any_of("atmosphere camera fog light navmesh postprocess reflection sky volume", "a-z0-9")
_WATER = _any_of("water waterbody watersurface waterplane ocean sea lake river canal pond pool", "a-z")
_BASIC_SHAPE = re.compile(r"/engine/basicshapes/(cone|cube|cylinder|plane|sphere)(\.|$)", re.IGNORECASE)
_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[^A-Za-z0-9]+")


def roles_of(actors: Actors) -> list[Role]:
    halves = actors.halves.tolist()
    solid = np.array([not _is_non_solid(a, e[2] <= 100) for a, e in zip(actors.records, halves, strict=True)], bool)
    proxies = _proxies(actors, np.flatnonzero(solid))
    roles: list[Role] = []
    for index, (actor, half) in enumerate(zip(actors.records, halves, strict=True)):
        if not solid[index]:
            roles.append("non_solid")
            continue
        names = " ".join(_own_names(actor)).lower()
        paved = min(half[:2]) >= 100 and half[2] <= 100 and _is_paving(actor)
        ground_like = paved or _TERRAIN.search(names)
        if "landscape" in names or (ground_like and half[2] <= 100):
            roles.append("support_surface")
        elif index in proxies:
            roles.append("environment_proxy")
        else:
            roles.append("support_surface" if ground_like else "scored_solid")
    return roles


def is_bodiless(actor: Json) -> bool:
    """A light, a camera or the like, by its class."""
    return any(_BODILESS.search(_words(name)) for name in [actor["class"], *_component_classes(actor)])


def _is_non_solid(actor: Json, flat: bool) -> bool:
    if as_object(actor.get("collision")).get("collision_enabled") is False or is_bodiless(actor):
        return True
    names = _plain_names(actor) + texts(actor.get("asset_path"))
    parts = listed_texts(actor, "component_asset_paths") + listed_texts(actor, "material_paths")
    parts += _component_classes(actor)
    return any(map(_is_effect, names + parts)) or any(map(_is_water, names + parts if flat else names))


def _is_paving(actor: Json) -> bool:
    materials = [path.rpartition("/")[2] for path in listed_texts(actor, "material_paths")]
    return (
        any(_PAVING_RUN.search(_words(name)) for name in _own_names(actor))
        or any(_PAVING_WORD.search(_words(role)) for role in texts(actor.get("actor_role")))
        or any(_NUMBERED_PAVING_WORD.search(_words(name)) for name in materials)
    )


def _proxies(actors: Actors, solids: Indices) -> set[int]:
    """Huge backdrops with the scene inside them."""
    if not len(solids):
        return set()
    spans = 2 * actors.halves[solids].max(axis=1)
    huge = solids[(spans > 3000) & ((spans >= 30000) | (spans >= 10 * np.median(spans)))]
    backdrops = np.array([index for index in huge if _is_backdrop(actors.records[index])], dtype=np.intp)
    if not len(backdrops):
        return set()
    centres, low, high = actors.centres[solids], actors.low[backdrops], actors.high[backdrops]
    held = np.zeros(len(backdrops), dtype=np.intp)
    for outer, inner in BoxIndex(centres, centres).pairs(low, high):
        inside = ((low[outer] <= centres[inner]) & (centres[inner] <= high[outer])).all(axis=1)
        held += np.bincount(outer[inside & (backdrops[outer] != solids[inner])], minlength=len(held))
    return set(backdrops[held >= max(3, math.ceil(0.05 * (len(solids) - 1)))].tolist())


def _is_backdrop(actor: Json) -> bool:
    return bool(_BACKDROP.search(" ".join(_own_names(actor)).lower())) or any(map(_BASIC_SHAPE.match, _assets(actor)))


def _plain_names(actor: Json) -> list[str]:
    names = texts(actor["label"], actor["class"], actor.get("asset_category"), actor.get("semantic_category"))
    return names + listed_texts(actor, "actor_tags")


def _own_names(actor: Json) -> list[str]:
    return _plain_names(actor) + [path.rpartition("/")[2] for path in _assets(actor)]


def _assets(actor: Json) -> list[str]:
    return texts(actor.get("asset_path")) + listed_texts(actor, "component_asset_paths")


def _component_classes(actor: Json) -> list[str]:
    return listed_texts(as_object(actor.get("export_diagnostics")), "component_classes")


# A scene repeats a few hundred classes, assets and materials.
@lru_cache(maxsize=2048)
def _words(name: str) -> str:
    return _WORD_BREAK.sub(" ", name).lower()


@lru_cache(maxsize=2048)
def _is_effect(name: str) -> bool:
    return bool(_EFFECT.search(_words(name))) or "groupactor" in _words(name).replace(" ", "")


@lru_cache(maxsize=2048)
def _is_water(name: str) -> bool:
    return bool(_WATER.search(name.lower()))
