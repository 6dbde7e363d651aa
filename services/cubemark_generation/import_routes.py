"""The routes for trying a model elsewhere: instructions out, a build in."""

from threading import BoundedSemaphore

from flask import Response, current_app, g, request

from cubemark_generation.imports import ImportFailed, import_build
from cubemark_runtime.auth.rate_limits import Limit
from cubemark_runtime.http.problems import PROBLEM_TYPE, describe
from cubemark_runtime.http.service import caller_hash, current_runtime, public_api, respond
from cubemark_schema.base import Problem
from cubemark_schema.errors import Unavailable
from cubemark_schema.text.reading import MEGABYTE
from cubemark_schema.voxel.builds import VoxelConditions
from cubemark_schema.voxel.imports import (
    MAX_IMPORT_BYTES,
    Import,
    ImportProblem,
    ImportRequest,
    Instructions,
    InstructionsRequest,
)
from cubemark_tracks.voxel import instructions

IMPORT_LIMIT = Limit("imports", count=30, seconds=600)
IMPORTS_AT_ONCE = 2
"""In each process, so that visitors cannot take all its memory, or every place in the sandbox."""
LARGE_IMPORT_BYTES = 32 * MEGABYTE
"""An import takes several times its size in memory, so each process reads only one that is larger than this."""
QUEUE_SECONDS = 10

imports = public_api("imports", __name__)


@imports.before_request
def admit_import() -> None:
    """Before the body is read, so that a caller who is over the limit costs next to nothing."""
    if request.method == "POST" and request.endpoint == f"{imports.name}.{create_import.__name__}":
        request.max_content_length = MAX_IMPORT_BYTES
        current_runtime().limiter.spend(IMPORT_LIMIT, caller_hash())
        # A body that is sent in chunks does not say how long it is.
        if LARGE_IMPORT_BYTES < (request.content_length or MAX_IMPORT_BYTES) <= MAX_IMPORT_BYTES:
            g.large_import_place = _take_place("large_import_place")


@imports.teardown_request
def release_large_import(_error: BaseException | None) -> None:
    if place := g.pop("large_import_place", None):
        place.release()


@imports.post("/imports", responses={201: Import, 422: ImportProblem, 429: None})
def create_import(body: ImportRequest) -> Response:
    """Import a reply, a program or build JSON

    The build is unofficial, expires, and is never ranked. A text that gives no build is a 422 `import_failed`, with the
    fault's `name`, its `line`, an `excerpt` of that line and a `repair_message` for the model.
    """
    places = _take_place("import_places")
    try:
        return respond(import_build(current_runtime(), body), 201)
    except ImportFailed as failure:
        details = {
            name: getattr(failure, name) for name in ImportProblem.model_fields.keys() - Problem.model_fields.keys()
        }
        problem = ImportProblem(**describe(failure).model_dump(), **details)
        return Response(problem.model_dump_json(), problem.status, mimetype=PROBLEM_TYPE)
    finally:
        places.release()


@imports.post("/imports/instructions", responses={200: Instructions})
def write_instructions(body: InstructionsRequest) -> Response:
    """Get the instructions for a prompt and setting

    Nothing is stored. It is a POST because a prompt may be too long for an address.
    """
    system = instructions.instructions(VoxelConditions(**body.model_dump(exclude={"prompt"})))
    user = instructions.request(body.prompt)
    return respond(Instructions(system=system, user=user, text=f"{system}\n{user}"))


def _take_place(name: str) -> BoundedSemaphore:
    places: BoundedSemaphore = current_app.extensions[name]
    if not places.acquire(timeout=QUEUE_SECONDS):
        raise Unavailable("The server is busy with other imports. Try again shortly.", QUEUE_SECONDS)
    return places
