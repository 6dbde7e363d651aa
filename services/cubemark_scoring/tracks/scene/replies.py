"""The scene that a reply stands for, when it is given whole and not built with tools."""

import json
import re
from collections.abc import Callable

from cubemark_schema.errors import BadInput
from cubemark_schema.scene.runs import SceneReference
from cubemark_schema.scene.scenes import MAX_SCENE_BYTES, MAX_TRIANGLES, EditRequest, EditResult, Scene
from cubemark_schema.suites import Task
from cubemark_scoring.tracks.scene.files.json_text import parse_json
from cubemark_tracks.reasoning import without_reasoning
from cubemark_tracks.scene.building import edit_request, parse_scene
from cubemark_tracks.scene.formulas import as_object
from cubemark_tracks.scene.storage import KeyValueStore, store_catalog, stored_catalog
from cubemark_tracks.scoring_rule import seed_of
from cubemark_tracks.voxel.fences import find_fences

_OBJECT = re.compile(r'\s*+\{\s*+"')
_TOOL_CALL = re.compile(r'\s*+\{\s*+"tool"')


def scene_from_reply(store: KeyValueStore, edit: Callable[[EditRequest], EditResult], task: Task, reply: str) -> Scene:
    """Run a reply's program with `edit`, or put a saved scene on the case's own plate, with the case's own packs."""
    response = reply if _OBJECT.match(reply) else without_reasoning(reply)
    reference = SceneReference.model_validate(task.reference)
    empty = Scene(size_m=reference.case.size_m, packs=reference.packs)
    catalog = stored_catalog(store, empty)
    store_catalog(store, catalog)
    # An agent's reply may end in a fenced call of `finish`, after its program.
    blocks = [fence.body for fence in find_fences(response) if not _TOOL_CALL.match(fence.body)]
    text = blocks[-1] if blocks and not _OBJECT.match(response) else response
    if not _OBJECT.match(text):
        return edit(edit_request(text, empty, catalog, seed_of(task))).scene
    if len(data := text.encode(errors="replace")) > MAX_SCENE_BYTES:
        raise BadInput(f"The scene is larger than the limit of {MAX_SCENE_BYTES:,} bytes.")
    given = as_object(parse_json(data, "The scene")) | empty.model_dump(include={"size_m", "packs"})
    scene = parse_scene(json.dumps(given).encode(), "The response")
    if sum(len(catalog[actor.asset].mesh.faces) for actor in scene.actors) > MAX_TRIANGLES:
        raise BadInput(f"The scene has more than the limit of {MAX_TRIANGLES:,} triangles. Place fewer actors.")
    return scene
