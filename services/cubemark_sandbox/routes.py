"""The sandbox's routes, which only other services may call."""

from collections.abc import Callable

from flask import Response, current_app

from cubemark_runtime.http.problems import PROBLEM_TYPE, describe
from cubemark_runtime.http.service import current_runtime, internal_api, respond
from cubemark_sandbox.runner import run_program
from cubemark_sandbox.scene_runner import run_edit
from cubemark_schema.base import Shape
from cubemark_schema.errors import Unavailable
from cubemark_schema.sandbox import BuildRequest, BuildResponse, ProgramFailed
from cubemark_schema.scene.scenes import EditRequest
from cubemark_tracks.voxel import codec

QUEUE_SECONDS = 1
"""A short wait for a slot. Turning every caller away at once would leave slots idle until one came back."""

internal = internal_api(__name__)


@internal.post("/builds")
def create_build(body: BuildRequest) -> Response:
    def run(seconds: float) -> BuildResponse:
        build, result = run_program(body, seconds)
        return BuildResponse(result=result, cubes=codec.encode(build))

    return _in_a_slot(run)


@internal.post("/scene-edits")
def edit_scene(body: EditRequest) -> Response:
    return _in_a_slot(lambda seconds: run_edit(body, seconds))


def _in_a_slot(run: Callable[[float], Shape]) -> Response:
    slots = current_app.extensions["slots"]
    if not slots.acquire(timeout=QUEUE_SECONDS):
        raise Unavailable("The sandbox is running as many programs as it can. Try again shortly.")
    try:
        return respond(run(current_runtime().settings.sandbox_seconds))
    except ProgramFailed as failure:
        problem = describe(failure).model_copy(update={"name": failure.name, "line": failure.line})
        return Response(problem.model_dump_json(), problem.status, mimetype=PROBLEM_TYPE)
    finally:
        slots.release()
