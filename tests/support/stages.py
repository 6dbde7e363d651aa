"""Scenes for tests, put together by hand or by a program."""

from pathlib import Path

from cubemark_sandbox.scene_runner import run_edit
from cubemark_schema.scene.scenes import Actor
from cubemark_tracks.scene.building import edit_request, empty_scene
from cubemark_tracks.scene.catalog import builtin_catalog

EXAMPLES = Path(__file__).parents[1] / "tracks" / "scene" / "examples"
CATALOG = builtin_catalog()


def put(asset, x=0, y=0, z=0, turn=0, scale=1, **more):
    scale = (scale,) * 3 if isinstance(scale, int | float) else scale
    return {"asset": asset, "position": (x, y, z), "rotation": (0, 0, turn), "scale": scale, **more}


def scene_of(*actors, catalog=CATALOG, size=100):
    """Actors are named `a0`, `a1` and so on."""
    named = [Actor(**{"id": f"a{number}", **actor}) for number, actor in enumerate(actors)]
    return empty_scene(catalog, size).model_copy(update={"actors": named})


def height(asset):
    return CATALOG[asset].size[2]


def built(case, program):
    """The scene that a program makes for a case, in the sandbox, and the case's catalog."""
    catalog = builtin_catalog(case.packs)
    return run_edit(edit_request(program, empty_scene(catalog, case.size_m), catalog, 1), seconds=60).scene, catalog
