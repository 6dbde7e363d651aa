"""A saved scene as an evidence bundle in Code4Scene's format, with the scene itself beside the evidence."""

import hashlib
import json
from collections.abc import Sequence

from cubemark_schema.scene.cases import SceneCase
from cubemark_schema.scene.scenes import Scene
from cubemark_schema.scene.scores import Decision, SceneScore
from cubemark_tracks.scene.catalog import Catalog
from cubemark_tracks.scene.code4scene.structure import structural_verdicts
from cubemark_tracks.scene.decisions import decision_rows
from cubemark_tracks.scene.formulas import Json
from cubemark_tracks.scene.placement import Placed, place
from cubemark_tracks.scene.requirements import Requirements
from cubemark_tracks.scene.tasks import Code4SceneTask

SCENE_PATH = "cubemark/scene.json"
CASE_PATH = "cubemark/case.json"

_FOR_THE_JUDGE = {"evaluation_status": "NOT_EVALUATED", "resolved_by": "stage3"}


def pack_path(pack_hash: str) -> str:
    return f"cubemark/packs/{pack_hash}.json"


def bundle_files(
    scene: Scene,
    catalog: Catalog,
    case: SceneCase,
    task: Code4SceneTask,
    result: SceneScore,
    views: Sequence[bytes],
    *,
    requirements: Requirements | None = None,
    model: str | None = None,
) -> dict[str, bytes]:
    """Each file by its path, the manifest last. `requirements` are a Code4Scene task's, decided by its own rules."""
    spawn_paths = {entry.id: entry.spawn_path for entry in task.palette}
    actors = [_actor(body, spawn_paths) for body in place(scene, catalog)]
    snapshot = {"units": "cm", "actor_count": len(actors), "actors": actors}
    if requirements:
        left = {entry["node_id"]: _FOR_THE_JUDGE for entry in requirements.entries}
        rows = decision_rows(requirements, left | (structural_verdicts(requirements, snapshot) if actors else {}))
    else:
        rows = [_row(number, decision) for number, decision in enumerate(result.decisions)]
    leaves = [
        {"leaf_id": name, "status": "measured", "score": value, "metadata": {"score_direction": "higher_is_better"}}
        for name, value in (("floating", result.safety.supported), ("solid_penetration", result.safety.clear))
    ]
    pictures = {f"renders/overview/view_{number}.png": view for number, view in enumerate(views, 1)}
    files = {
        "scenes/candidate.scene.json": _encoded(snapshot),
        "physics/physical_safety.json": _encoded({"status": "measured", "metrics": {"leaf_results": leaves}}),
        "semantic/decisions.json": _encoded({"report_status": "measured", "decisions": rows}),
        **pictures,
        SCENE_PATH: scene.model_dump_json().encode(),
        CASE_PATH: case.model_dump_json(exclude_defaults=True).encode(),
        **{pack_path(pack.hash): pack.to_data().model_dump_json().encode() for pack in catalog.packs},
    }
    notes = f"Made by Cubemark with no engine. Penetration was measured on the meshes, under {result.rule_set}."
    manifest = {
        "schema_version": "code4scene.bundle.v1",
        "task": {"id": task.id, "setting": "text-to-scene", "sha256": task.sha256},
        "run": {"model": model, "comparable_to_paper": False, "stand_ins": not catalog.comparable, "scene": scene.id},
        "notes": notes + " Boxes stand in for the task's assets." * (not catalog.comparable),
        "candidate_integrity": {"status": "valid"},
        "scenes": {"candidate": "scenes/candidate.scene.json"},
        "physics": {"report": "physics/physical_safety.json"},
        "semantic": {"decisions": "semantic/decisions.json"},
        "overview": {"views": list(pictures)},
        "files": {path: hashlib.sha256(data).hexdigest() for path, data in files.items()},
    }
    return files | {"bundle.json": json.dumps(manifest, indent=2).encode()}


def _actor(body: Placed, spawn_paths: dict[str, str]) -> Json:
    """Those rules read labels, so the label is the asset's, and the id that a program chose is only an id."""
    actor, asset = body.actor, body.asset
    return {
        "label": asset.id,
        "class": "/Script/Engine.StaticMeshActor",
        "stable_actor_id": actor.id,
        "asset_path": spawn_paths.get(asset.id, f"/Cubemark/{asset.pack}/{asset.id}"),
        "asset_category": asset.category,
        "transform": {
            "location_cm": [round(100 * value, 2) for value in actor.position],
            "rotation_deg": actor.rotation,
            "scale": actor.scale,
        },
        "bounds": {
            "origin_cm": (50 * (body.high + body.low)).round(3).tolist(),
            "extent_cm": (50 * (body.high - body.low)).round(3).tolist(),
        },
    }


def _row(number: int, decision: Decision) -> Json:
    row = {
        "node_id": f"requirement_{number + 1}",
        "text": decision.text,
        "semantic_family": decision.family,
        "clause_index": number,
        "included": True,
        "effective_score": decision.score or 0.0,
        "score_known": decision.score is not None,
        "evaluation_status": "MATCH" if decision.score == 1 else "MISMATCH",
        "resolved_by": "structured_geometry",
        "rationale": decision.reason,
    }
    return row | _FOR_THE_JUDGE if decision.by == "judge" else row


def _encoded(document: Json) -> bytes:
    return json.dumps(document, allow_nan=False).encode()
