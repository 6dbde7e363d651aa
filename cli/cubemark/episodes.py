"""Scene episodes in this process, with no server and no home."""

from cubemark_export import local as export
from cubemark_generation import local as generation
from cubemark_runtime.settings import load_settings, read_environment
from cubemark_sandbox import local as sandbox
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import BadInput
from cubemark_schema.scene.runs import SceneReference
from cubemark_schema.scene.scenes import EditRequest, EditResult, RenderRequest
from cubemark_schema.scene.scores import Layout
from cubemark_schema.suites import Task
from cubemark_scoring import local as scoring
from cubemark_tracks.scene.rules import has_layout, layout
from cubemark_tracks.scene.storage import MemoryStore, stored_catalog


def open_episode(conditions: JsonObject, task: Task, *, seed: int = 0, vision: bool = True) -> generation.Episode:
    """It uses the sandbox and the renderer that a run does, and keeps its scenes in memory."""
    store = MemoryStore(task.files)

    def render(request: RenderRequest) -> list[bytes]:
        catalog = stored_catalog(store, request.scene)
        return export.render_views(request.scene, catalog, request.views, request.width, request.height)

    return generation.Episode(generation.SceneBackend(store, _edit, render), conditions, task, seed=seed, vision=vision)


def score_program(task: Task, reply: str) -> Layout:
    """The layout of the scene that a whole program builds. It is read and run as a submission's is."""
    case, store = SceneReference.model_validate(task.reference).case, MemoryStore(task.files)
    if not has_layout(case):
        raise BadInput(f"Only a judge can score {task.id}, so it has no layout. Use `cubemark run` with a judge.")
    try:
        scene = scoring.scene_from_reply(store, _edit, task, reply)
    except BadInput as error:
        return Layout(score=0, things=0, arrangement=0, soundness=0, reason=str(error))
    found = layout(scene, stored_catalog(store, scene), case)
    assert found
    return found


def _edit(request: EditRequest) -> EditResult:
    return sandbox.run_edit(request, seconds=load_settings(read_environment()).sandbox_seconds)
