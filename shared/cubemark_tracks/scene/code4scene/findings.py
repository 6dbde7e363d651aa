"""What lies behind a score: the actors at fault, and what these rules let through."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from cubemark_tracks.scene.code4scene.actors import Actors, texts
from cubemark_tracks.scene.code4scene.case import Case
from cubemark_tracks.scene.code4scene.collisions import collisions
from cubemark_tracks.scene.code4scene.floating import FloatingActors
from cubemark_tracks.scene.code4scene.roles import Role, is_bodiless, roles_of
from cubemark_tracks.scene.code4scene.terms import actor_term
from cubemark_tracks.scene.detailed import FAMILIES, is_included
from cubemark_tracks.scene.formulas import Json, as_object


@dataclass(frozen=True)
class Loophole:
    kind: str
    message: str
    actors: list[str]


@dataclass(frozen=True)
class Findings:
    roles: list[Role]
    collisions: dict[int, tuple[int, float]]
    """Between boxes, so they explain the engine's recorded figure and never replace it."""
    loopholes: list[Loophole]


def findings_of(case: Case) -> Findings:
    loopholes = [Loophole(kind, message, []) for kind, message, applies in _in_the_bundle(case) if applies]
    if not (case.actors and case.floating):
        return Findings([], {}, loopholes)
    roles = roles_of(case.actors)
    size_m = case.task.size_m if case.task else None
    for kind, message, indices in _in_the_scene(case.actors, case.floating, roles, size_m):
        if labels := [case.actors.labels[index] for index in indices]:
            loopholes.append(Loophole(kind, message, labels))
    return Findings(roles, collisions(case.actors, roles), loopholes)


def _in_the_bundle(case: Case) -> Iterator[tuple[str, str, object]]:
    manifest, valid, rows = case.manifest, case.integrity["valid"], case.evidence.decisions or []
    yield "hashes_not_verified", "The files were not compared with their hashes.", not case.evidence.verified
    yield (
        "no_snapshot",
        "The bundle has no snapshot, so the gate and the floating rate are taken on trust.",
        valid and not manifest.scenes.candidate,
    )
    yield (
        "task_hash_differs",
        "The bundle does not hold the hash of this task.yaml, so it may have been made for another version.",
        case.task and case.task.sha256 != manifest.task.sha256,
    )
    yield (
        "evidence_on_trust",
        "Penetration and stored verdicts are the bundle's own word. Hashes show that files are intact, not true.",
        valid,
    )
    if case.requirements and case.evidence.decisions is not None:
        absent = {entry["node_id"] for entry in case.requirements.entries} - {str(row.get("node_id")) for row in rows}
        message = f"{len(absent)} of the task's requirements have no decision, and so cost nothing."
        yield "requirements_left_out", message, absent
    yield (
        "unknown_family",
        "Some decisions name no known family, and so cost nothing.",
        any(is_included(row) and str(row.get("semantic_family")) not in FAMILIES for row in rows),
    )


def _in_the_scene(
    actors: Actors, floating: FloatingActors, roles: list[Role], size_m: float | None
) -> Iterator[tuple[str, str, Iterable[int]]]:
    meshes = {index: actor for index, actor in enumerate(actors.records) if not is_bodiless(actor)}
    yield (
        "floats_exempt_by_label",
        "These float, but a label that starts with a word such as floor, light or post exempts them.",
        (index for index in meshes if floating.exempt_by_label[index] and floating.unsupported[index]),
    )
    yield (
        "rests_on_floating",
        "These count as supported, though what they rest on floats.",
        np.flatnonzero(floating.on_floating).tolist(),
    )
    buried = floating.eligible & (actors.high[:, 2] < -5)
    yield "buried", "These lie wholly below ground level, and count as supported.", np.flatnonzero(buried).tolist()
    yield (
        "collision_off",
        "These have collision turned off, so nothing can penetrate them.",
        (index for index, actor in meshes.items() if _collision_off(actor)),
    )
    yield (
        "penetration_exempt_by_name",
        "These are not scored for penetration, because a name suggests water, fire, ground or a backdrop.",
        (
            index
            for index, actor in meshes.items()
            if roles[index] != "scored_solid" and not _collision_off(actor) and actors.halves[index, 2] > 25
        ),
    )
    yield (
        "label_differs_from_asset",
        "These share no word with their asset's name, and a label alone can satisfy a requirement.",
        (index for index, actor in meshes.items() if _is_relabelled(actor)),
    )
    if size_m:
        outside = floating.eligible & (abs(actors.centres[:, :2]) > size_m * 50).any(axis=1)
        yield "off_the_plate", "These stand off the plate, which costs nothing.", np.flatnonzero(outside).tolist()


def _collision_off(actor: Json) -> bool:
    return as_object(actor.get("collision")).get("collision_enabled") is False


def _is_relabelled(actor: Json) -> bool:
    assets = {word for path in texts(actor.get("asset_path")) for word in actor_term(path).split()}
    label = actor_term(actor["label"]).split()
    return bool(assets and label) and assets.isdisjoint(label)
