"""The scene track: its cases and catalog, and every agent's scene for one case."""

from itertools import groupby

from flask import Blueprint, g, render_template, request

from cubemark_runtime.clients.export import ExportClient
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.errors import NotFound
from cubemark_schema.formats import counted
from cubemark_schema.paging import MAX_LONG_LIMIT
from cubemark_schema.scene.boards import BestScenes, SceneEntryDetail
from cubemark_schema.tracks import SCENE
from cubemark_web.boards import default_board, visible_suite
from cubemark_web.choices import chosen_judge, chosen_offset
from cubemark_web.visitor import api

blueprint = Blueprint("scene", __name__)

CASES_PER_PAGE = 40
SCENES_PER_PAGE = 12


@blueprint.get("/scene")
def show() -> str:
    suite, names = visible_suite(SCENE, request.args.get("suite") or default_board(SCENE).suite)
    g.is_private = suite.private
    offset = chosen_offset(suite.task_count - 1)
    path = "/api/v1/results/scene/best"
    best = api(ScoringClient).fetch_whole(
        BestScenes, "cases", path, MAX_LONG_LIMIT, suite=suite.name, judge=chosen_judge(SCENE)
    )
    return render_template(
        "scene.html",
        suite=suite,
        names=names,
        page=api(GenerationClient).tasks(suite.name, offset, CASES_PER_PAGE),
        offset=offset,
        page_size=CASES_PER_PAGE,
        built={case.task_id: case for case in best.cases},
        packs=api(ExportClient).packs(),
    )


@blueprint.get("/scene/case")
def show_case() -> str:
    suite, task = request.args.get("suite") or default_board(SCENE).suite, request.args.get("task")
    if not task:
        raise NotFound("This address names no case. The scene page lists them.")
    offset = chosen_offset()
    case = api(ScoringClient).scene_case(suite, task, chosen_judge(SCENE), offset, SCENES_PER_PAGE)
    g.is_private = api(GenerationClient).describe(case.suite).private
    return render_template(
        "scene_case.html", case=case, offset=offset, page_size=SCENES_PER_PAGE, frames_of=_frames, faults_of=_faults
    )


def _frames(entry: SceneEntryDetail) -> list[dict[str, str | None]]:
    """Each state that the scene went through, with the tool calls that were made until the next."""
    frames: list[dict[str, str | None]] = []
    for scene_id, numbered in groupby(enumerate(entry.steps, 1), lambda pair: pair[1].scene_id):
        numbers, steps = zip(*numbered, strict=True)
        span = f"Step {numbers[0]}" if len(steps) == 1 else f"Steps {numbers[0]}–{numbers[-1]}"
        calls = dict.fromkeys((step.tool or "no tool").replace("_", " ") + " (failed)" * step.failed for step in steps)
        caption = f"{span} of {len(entry.steps)}: {', '.join(calls)} · {counted(steps[0].actor_count, 'actor')}"
        frames.append({"scene_id": scene_id, "caption": caption})
    return frames or [{"scene_id": entry.scene_id, "caption": "Built elsewhere, so it has no steps."}]


def _faults(entry: SceneEntryDetail) -> dict[str, list[str]]:
    """The actors to mark. A later fault hides an earlier one. Water that something stands in is not at fault."""
    if not (found := entry.measurement):
        return {}
    others = {each.other for each in found.collisions if each.other and each.kind != "in_water"}
    faults = {
        "missized": found.out_of_scale,
        "outside": found.out_of_bounds,
        "floating": [each.actor for each in found.floating],
        "colliding": sorted({each.actor for each in found.collisions} | others),
    }
    return {fault: actors for fault, actors in faults.items() if actors}
