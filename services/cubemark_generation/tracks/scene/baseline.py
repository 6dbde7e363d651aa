"""The `mock/rows` baseline: everything that a case asks for, in the right colours, lined up and never arranged."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cubemark_generation.tracks.scene.tasks import DATA
from cubemark_schema.scene.cases import ColourName, Requirement, SceneCase
from cubemark_schema.scene.runs import SceneReference
from cubemark_schema.scene.scenes import MAX_ACTORS
from cubemark_tracks.scene.cases import other_things, wanted_count
from cubemark_tracks.scene.catalog import PACK_NAMES, builtin_catalog
from cubemark_tracks.scene.catalog.assets import plain_term
from cubemark_tracks.scene.looks import TINTS


class Item(NamedTuple):
    asset: str
    tint: ColourName | None


def rows_program(reference: SceneReference) -> str:
    case = reference.case
    # A task lists only the ids of a user's own assets, so those are found by id alone.
    terms = {asset: frozenset([plain_term(asset)]) for ids in reference.assets.values() for asset in ids}
    if built_in := [name for name in reference.assets if name in PACK_NAMES]:
        terms |= {asset.id: asset.terms for asset in builtin_catalog(built_in) if asset.id in terms}
    items = things_asked_for(case, terms) or [Item(next(iter(terms)), None)]
    lines = [f"setLight({json.dumps(each.light[0])});" for each in case.requirements if each.light]
    lines += [f"setGround({json.dumps(each.ground[0])});" for each in case.requirements if each.ground]
    return "\n".join([*lines, f"const ITEMS = {json.dumps(items)};", (DATA / "rows.js").read_text(encoding="utf-8")])


def things_asked_for(case: SceneCase, terms: Mapping[str, frozenset[str]]) -> list[Item]:
    """The fewest actors that meet a case's counts and colours. `terms` has the words for each asset, by its id."""

    def assets_of(words: Sequence[str]) -> list[str]:
        plain = list(map(plain_term, words))
        return sorted((asset for asset in terms if terms[asset] & set(plain)), key=lambda asset: asset not in plain)

    wanted = [each for each in case.requirements if each.thing and wanted_count(each, 0).least]
    wanted += [Requirement(thing=words) for each in wanted for words in other_things(each)]
    items: list[Item] = []
    # Narrow requirements come first, since their actors also count towards the broad ones.
    for each in sorted(wanted, key=lambda each: (not each.colour, len(assets_of(each.thing or ())))):
        assets = [asset for asset in assets_of(each.thing or ()) if not each.tagged or asset in assets_of(each.tagged)]
        have = [item for item in items if item.asset in assets and (not each.colour or item.tint in each.colour)]
        taken = {item.tint for item in items if item.asset in assets[:1]} - {None}
        spare = next((colour for colour in TINTS if colour not in taken), None) if taken else None
        missing = int(min(wanted_count(each, 0).least - len(have), MAX_ACTORS - len(items)))
        items += [Item(asset, each.colour[0] if each.colour else spare) for asset in assets[:1]] * missing
    order = list(dict.fromkeys(asset for each in wanted for asset in assets_of(each.thing or ())))
    return sorted(items, key=lambda item: order.index(item.asset))
