"""Running a scene program."""

import secrets
from pathlib import Path
from typing import get_args

from pydantic import Field, ValidationError

from cubemark_sandbox.confinement import SandboxFault, run_confined
from cubemark_schema.base import Shape
from cubemark_schema.sandbox import check_length
from cubemark_schema.scene import scenes
from cubemark_schema.scene.scenes import Actor, EditRequest, EditResult, GroundName, LightName, Scene
from cubemark_tracks.scene.looks import TINTS, to_hex

HARNESS = Path(__file__).with_name("harness") / "scene.ts"

_RULES = {
    "tints": {name: to_hex(colour) for name, colour in TINTS.items()},
    "grounds": get_args(GroundName),
    "lights": get_args(LightName),
    "actor_id": scenes.ACTOR_ID,
    "limits": {
        "actors": scenes.MAX_ACTORS,
        "triangles": scenes.MAX_TRIANGLES,
        "distance": scenes.MAX_DISTANCE,
        "least_scale": scenes.MIN_SCALE,
        "most_scale": scenes.MAX_SCALE,
        "output": scenes.MAX_OUTPUT_CHARACTERS,
    },
}


class _Left(Shape):
    ground: GroundName
    light: LightName
    actors: list[Actor]
    output: str = Field(max_length=scenes.MAX_OUTPUT_CHARACTERS)
    cut: bool


def run_edit(request: EditRequest, seconds: float) -> EditResult:
    """Raises `ProgramFailed` if the program is at fault, and another `CubemarkError` if the sandbox is."""
    check_length(request.code)
    seed = secrets.randbelow(2**31) if request.seed is None else request.seed
    message = request.model_dump(mode="json") | _RULES | {"seed": seed % 2**32}
    scene, output = _verify(bytes(run_confined(HARNESS, message, seconds, scenes.MAX_SCENE_BYTES).payload), request)
    return EditResult(scene=scene, output=output, seed=seed)


def _verify(payload: bytes, request: EditRequest) -> tuple[Scene, str]:
    impossible = SandboxFault("The sandbox's process sent a scene that no program can make. It was discarded.")
    before = request.scene
    try:
        left = _Left.model_validate_json(payload)
        scene = Scene(
            size_m=before.size_m, packs=before.packs, ground=left.ground, light=left.light, actors=left.actors
        )
        triangles = sum(request.assets[actor.asset].triangles for actor in scene.actors)
    except (ValidationError, KeyError) as error:
        raise impossible from error
    if triangles > scenes.MAX_TRIANGLES:
        raise impossible
    output = "".join(character if character.isprintable() or character == "\n" else " " for character in left.output)
    return scene, output + f"\n[cut at {scenes.MAX_OUTPUT_CHARACTERS:,} characters]\n" * left.cut
