"""The requirements that a snapshot decides by itself: presence, open-ended counts, box relations and plain colours."""

import math
import re
from collections import defaultdict

from cubemark_tracks.scene.code4scene.actors import Actors, listed_texts, texts
from cubemark_tracks.scene.code4scene.terms import actor_term, entity_term
from cubemark_tracks.scene.colours import nearest_prototype, prototype_named, to_srgb
from cubemark_tracks.scene.formulas import Json, as_list, as_object, is_number
from cubemark_tracks.scene.quantities import quantity_of
from cubemark_tracks.scene.requirements import Requirements

_UNITS = re.compile(r"((actor|item|object|piece|structure)s?)?")
_SURFACE_COLOUR = re.compile(r"albedo|colou?r|diffuse(color)?|.*(basecolor|surfacecolor|tint)")
_OTHER_COLOUR = re.compile(r"emissive|specular|subsurface|opacity")


def structural_verdicts(requirements: Requirements, snapshot: Json) -> dict[str, Json]:
    """By node id. A requirement that is left out is for the judge."""
    scene = _Scene(snapshot)
    verdicts = {}
    for entry in requirements.entries:
        node = requirements.nodes[entry["node_id"]]
        if decided := scene.decide(node, requirements.arguments(entry["node_id"])):
            holds, stage = decided
            status = "MATCH" if holds != (node.get("polarity") == "negated") else "MISMATCH"
            verdicts[entry["node_id"]] = {"evaluation_status": status, "resolved_by": stage}
    return verdicts


def relation_holds(relation: str, actors: Actors, a: int, b: int) -> bool | None:
    """None for a relation that boxes cannot decide."""
    low, high, other_low, other_high = actors.low[a], actors.high[a], actors.low[b], actors.high[b]
    overlaps = [float(min(high[axis], other_high[axis]) - max(low[axis], other_low[axis])) for axis in range(3)]
    footprint = float((high[0] - low[0]) * (high[1] - low[1]))
    covered = max(0, overlaps[0]) * max(0, overlaps[1]) / footprint if footprint > 0 else 0
    gap, overlapping = math.hypot(*(min(0, each) for each in overlaps)), sum(each > 0 for each in overlaps)
    holds = {
        "on_top_of": abs(low[2] - other_high[2]) <= 10 and covered >= 0.1,
        "above": low[2] >= other_high[2],
        "below": high[2] <= other_low[2],
        "right_of": low[0] >= other_high[0],
        "left_of": high[0] <= other_low[0],
        "inside": (low >= other_low - 2).all() and (high <= other_high + 2).all(),
        "intersects": overlapping == 3,
        "against": gap <= 10 and overlapping >= 2,
        "occupies": covered >= 0.1,
        "blocks": covered >= 0.01,
    }.get({"on_top": "on_top_of", "butting_against": "against", "blocking": "blocks"}.get(relation, relation))
    return None if holds is None else bool(holds)


class _Scene:
    def __init__(self, snapshot: Json) -> None:
        self._actors = Actors(snapshot["actors"])
        self._materials = as_object(snapshot.get("material_parameter_catalog"))
        self._by_term: dict[str, list[int]] = defaultdict(list)
        for index, actor in enumerate(self._actors.records):
            if not as_object(actor.get("export_diagnostics")).get("hidden_in_editor"):
                names = texts(*map(actor.get, ("label", "name", "class", "asset_path", "asset_category")))
                for term in set(map(actor_term, names)) - {""}:
                    self._by_term[term].append(index)

    def decide(self, node: Json, arguments: list[tuple[str, Json]]) -> tuple[bool, str] | None:
        given = as_object(node.get("semantic_parameters"))
        uses = {key for key in ("qualifiers", "scope", "relation", "quantity", "logic") if given.get(key)}
        roles = dict(arguments)
        subject = roles.get("subject") or roles.get("collection") or {}
        holds = None
        if len(arguments) == 2 and uses == {"relation"}:
            a, b = self._only(subject), self._only(roles.get("reference", {}))
            if a is not None and b is not None:
                holds = relation_holds(str(given["relation"]), self._actors, a, b)
        elif len(arguments) != 1:
            return None
        elif not uses and given.get("requirement_type") == "presence":
            return (True, "stage1") if self._matches(subject) else None
        elif uses == {"quantity"}:
            holds = self._has_enough(as_object(given["quantity"]), subject)
        elif uses == {"qualifiers"} and node.get("predicate_type") in ("attribute", "material"):
            holds = self._has_colour(list(map(as_object, as_list(given["qualifiers"]))), subject)
        return None if holds is None else (holds, "stage1_structured")

    def _matches(self, entity: Json) -> list[int]:
        term = entity_term(str(entity.get("name") or ""))
        return self._by_term.get(term, []) if entity.get("entity_type") == "object" else []

    def _only(self, entity: Json) -> int | None:
        matches = self._matches(entity)
        return matches[0] if len(matches) == 1 and entity.get("referent_kind") == "individual" else None

    def _has_enough(self, given: Json, entity: Json) -> bool | None:
        """Names prove only a lower bound, so they settle only a minimum that is met."""
        quantity = quantity_of(given) if _UNITS.fullmatch(str(given.get("unit") or "").lower()) else None
        return True if quantity and quantity.most == math.inf and quantity.holds(len(self._matches(entity))) else None

    def _has_colour(self, qualifiers: list[Json], entity: Json) -> bool | None:
        index = self._only(entity)
        if index is None or [qualifier.get("kind") for qualifier in qualifiers] != ["color"]:
            return None
        wanted = prototype_named(str(qualifiers[0].get("name")))
        paths = listed_texts(self._actors.records[index], "material_paths")
        seen = {_colour_of(as_object(self._materials.get(path))) for path in paths}
        return seen == {wanted} if wanted and len(seen) == 1 and None not in seen else None


def _colour_of(material: Json) -> str | None:
    if material.get("probe_status") != "success" or material.get("used_texture_paths") != []:
        return None
    colours = []
    for name, value in as_object(material.get("resolved_vector_parameters")).items():
        plain = re.sub(r"[^a-z0-9]", "", name.lower())
        if _SURFACE_COLOUR.fullmatch(plain) and not _OTHER_COLOUR.search(plain):
            colours.append(as_list(value)[:3])
    if len(colours) != 1 or len(colours[0]) != 3 or not all(map(is_number, colours[0])):
        return None
    return nearest_prototype([to_srgb(channel) for channel in colours[0]])
