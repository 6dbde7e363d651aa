"""Scene episodes in this process, with no server and no home."""

from functools import partial

from cubemark_export import local as export
from cubemark_generation import local as generation
from cubemark_runtime.settings import load_settings, read_environment
from cubemark_sandbox import local as sandbox
from cubemark_schema.base import JsonObject
from cubemark_schema.scene.scenes import RenderRequest
from cubemark_schema.suites import Task
from cubemark_tracks.scene.storage import MemoryStore, stored_catalog


def open_episode(conditions: JsonObject, task: Task, *, seed: int = 0, vision: bool = True) -> generation.Episode:
    """It uses the sandbox and the renderer that a run does, and keeps its scenes in memory."""
    store = MemoryStore(task.files)

    def render(request: RenderRequest) -> list[bytes]:
        catalog = stored_catalog(store, request.scene)
        return export.render_views(request.scene, catalog, request.views, request.width, request.height)

    edit = partial(sandbox.run_edit, seconds=load_settings(read_environment()).sandbox_seconds)
    return generation.Episode(generation.Workshop(store, edit, render), conditions, task, seed=seed, vision=vision)
