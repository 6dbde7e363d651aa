"""The integrity gate, which a scene must pass to score above 0."""

from typing import Any

from cubemark_schema.scene.bundles import Manifest
from cubemark_tracks.scene.formulas import Json, as_object, is_number

_LEAVES = ("candidate_snapshot_integrity", "content_and_dependency_parity", "asset_library_manifest_parity")
_VECTORS = {"transform": ("location_cm", "rotation_deg", "scale"), "bounds": ("origin_cm", "extent_cm")}
_MOST_REASONS = 20


def check_integrity(manifest: Manifest, snapshot: Any, minimum_actor_count: int) -> Json:
    recorded = manifest.candidate_integrity
    if manifest.run.submission == "missing" or recorded is None:
        return {"status": "missing_submission", "valid": False, "reasons": ["no scene was submitted"]}
    reasons = [] if recorded.status == "valid" else ["the scene was recorded as invalid"]
    checks = {}
    if manifest.scenes.candidate:
        leaves, actors = recorded.leaves or {}, as_object(snapshot).get("actors")
        reasons += [f"{leaf} was not recorded as valid" for leaf in _LEAVES if leaves.get(leaf) not in (None, "valid")]
        if isinstance(actors, list):
            checks = {"actor_count": len(actors), "minimum_actor_count": minimum_actor_count}
            reasons += _faults(actors, snapshot.get("actor_count"), minimum_actor_count)
        else:
            reasons.append("the snapshot has no list of actors")
    return {
        "status": "invalid" if reasons else "valid",
        "valid": not reasons,
        "recorded": recorded.model_dump(mode="json"),
        "offline_checks": checks,
        "reasons": reasons[:_MOST_REASONS],
    }


def _faults(actors: list[Any], stated_count: Any, minimum: int) -> list[str]:
    faults = []
    if len(actors) < minimum:
        faults.append(f"the scene has {len(actors)} actors, and needs at least {minimum}")
    if stated_count is not None and (type(stated_count) is not int or stated_count != len(actors)):
        faults.append(f"actor_count is not {len(actors)}, the number of actors")
    return faults + [f"actors[{n}] has no valid {field}" for n, actor in enumerate(actors) if (field := _bad(actor))]


def _bad(given: Any) -> str | None:
    """The first field of an actor that is wrong."""
    actor = as_object(given)
    for field in ("label", "class"):
        if not _is_text(actor.get(field)):
            return field
    for part, names in _VECTORS.items():
        vectors = as_object(actor.get(part))
        for name in names:
            vector = vectors.get(name)
            if not (isinstance(vector, list) and len(vector) == 3 and all(map(is_number, vector))):
                return f"{part}.{name}"
    return next((key for key, fits in _OPTIONAL.items() if actor.get(key) is not None and not fits(actor[key])), None)


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _are_slots(slots: Any) -> bool:
    if not isinstance(slots, list) or not all(map(_is_slot, slots)):
        return False
    return len({(slot["component_identity"], slot["slot_index"]) for slot in slots}) == len(slots)


def _is_slot(slot: Any) -> bool:
    return (
        isinstance(slot, dict)
        and _is_text(slot.get("component_identity"))
        and type(slot.get("slot_index")) is int
        and slot["slot_index"] >= 0
        and isinstance(slot.get("is_dynamic"), bool)
        and (slot.get("material_path") is None or _is_text(slot["material_path"]))
    )


_OPTIONAL = {
    "actor_path": _is_text,
    "stable_actor_id": _is_text,
    "logical_object_id": _is_text,
    "actor_tags": lambda tags: isinstance(tags, list) and all(map(_is_text, tags)),
    "properties": lambda properties: isinstance(properties, dict),
    "component_material_slots": _are_slots,
}
