"""The page that explains one scene's score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cubemark.reports.rendering import render
from cubemark_schema.formats import BLANK
from cubemark_scoring.local import picture_of
from cubemark_tracks.scene.code4scene.actors import Actors
from cubemark_tracks.scene.code4scene.case import Case, is_structured, is_visual
from cubemark_tracks.scene.code4scene.findings import Findings, findings_of
from cubemark_tracks.scene.code4scene.roles import is_bodiless
from cubemark_tracks.scene.detailed import is_included, row_score
from cubemark_tracks.scene.formulas import DIMENSIONS, Json, as_list, as_object, is_number
from cubemark_tracks.scene.requirements import text_of

MOST_LISTED = 30
PLAN_SIZE = 1000

_VERDICTS = {"MATCH": "met", "MISMATCH": "not met", "ERROR": "error"}
_LAYERS = ("ground", "plain", "colliding", "floating")


class RequirementRow(NamedTuple):
    id: str
    text: str
    family: str
    verdict: str
    score: float | None
    evidence: list[str]


class Footprint(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    kind: str
    label: str


class FloorPlan(NamedTuple):
    footprints: list[Footprint]
    height: float
    width_m: float


def scene_report(case: Case, record: Json, views: Sequence[bytes]) -> str:
    findings, actors = findings_of(case), case.actors
    floating: list[int] = np.flatnonzero(case.floating.floating).tolist() if case.floating else []
    judgement = as_object(as_object(record["judge"]).get("judgement"))
    return render(
        "scene.html",
        record=record,
        description=case.task and case.task.description,
        requirements=[_requirement(row) for row in record["decisions"]],
        views=[picture_of(view, f"View {number}") for number, view in enumerate(views, 1)],
        dimensions=DIMENSIONS,
        rationales=as_object(judgement.get("overview")).get("rationales", {}),
        plan=actors and _plan(actors, set(floating), findings),
        actors=actors,
        floating=floating,
        findings=findings,
        most=MOST_LISTED,
        figure=lambda value: f"{value:.4f}" if is_number(value) else BLANK,
        words=_words,
    )


def _words(name: object) -> str:
    return str(name or BLANK).replace("_", " ").capitalize()


def _requirement(row: Json) -> RequirementRow:
    evidence = []
    if is_structured(row):
        evidence.append("Decided from the snapshot.")
    elif is_visual(row) and row.get("evaluation_status") in _VERDICTS:
        views = ", ".join(str(view + 1) for view in as_list(row.get("views")) if type(view) is int)
        evidence.append(f"Decided by the judge, from view {views}." if views else "Decided by the judge.")
    elif is_visual(row):
        evidence.append("The judge was not asked, or could not tell.")
    elif is_included(row) and row.get("evaluation_status") not in _VERDICTS:
        evidence.append("Nothing decided it, so it counts as 0.")
    evidence += [row[key] for key in ("rationale", "reason", "evidence") if isinstance(row.get(key), str)]
    if row.get("parent_constrained"):
        evidence.append("Capped by a requirement inside it.")
    if not is_included(row):
        evidence.append(f"Not counted: {_words(row.get('exclusion_reason')).lower()}.")
    return RequirementRow(
        id=str(row.get("node_id") or ""),
        text=text_of(row),
        family=_words(row.get("semantic_family")),
        verdict=_VERDICTS.get(str(row.get("evaluation_status")), "undecided"),
        score=row_score(row) if is_included(row) else None,
        evidence=evidence,
    )


def _plan(actors: Actors, floating: set[int], findings: Findings) -> FloorPlan | None:
    """Seen from above, with x to the right and y down. It frames the solids, since a backdrop may be vast."""
    kinds = {
        index: "plain" if role == "scored_solid" else "ground"
        for index, role in enumerate(findings.roles)
        if not is_bodiless(actors.records[index])
    }
    kinds |= dict.fromkeys(findings.collisions, "colliding") | dict.fromkeys(floating, "floating")
    framed = [index for index, kind in kinds.items() if kind != "ground"] or list(kinds)
    if not framed:
        return None
    low, high = actors.low[framed, :2].min(axis=0), actors.high[framed, :2].max(axis=0)
    longest = max(float((high - low).max()), 100)
    width, height = 1.1 * longest, max(float(high[1] - low[1]), longest / 3) + 0.1 * longest
    corner, scale = (low + high - (width, height)) / 2, PLAN_SIZE / width
    starts, ends = (((side[:, :2] - corner) * scale).clip(-5, PLAN_SIZE + 5) for side in (actors.low, actors.high))
    boxes = np.column_stack([starts, np.maximum(ends - starts, 2)]).round(1).tolist()
    order = sorted(kinds, key=lambda index: (_LAYERS.index(kinds[index]), -boxes[index][2] * boxes[index][3]))
    footprints = [Footprint._make([*boxes[index], kinds[index], actors.labels[index]]) for index in order]
    return FloorPlan(footprints, round(height * scale, 1), width / 100)
