"""Asking for a private suite over HTTP, and following it."""

from flask import Response, url_for
from pydantic import BaseModel

from cubemark_runtime.auth.access import require_key
from cubemark_runtime.http.paging import respond_with_page
from cubemark_runtime.http.service import NEEDS_ADMIN_KEY, current_runtime, public_api, respond
from cubemark_schema.errors import NotFound
from cubemark_schema.generated_suites import GeneratedSuite, GeneratedSuites, SuiteRequest
from cubemark_schema.paging import Paging
from cubemark_schema.tracks import TRACKS
from cubemark_simulation.suites.parts import SimulationPart
from cubemark_simulation.suites.requests import SuiteRequests

api = public_api("generate", __name__)


class GeneratedSuitePath(BaseModel):
    name: str


@api.get("/generate/suites", responses={200: GeneratedSuites}, security=NEEDS_ADMIN_KEY)
def list_generated_suites(query: Paging) -> Response:
    """List the suites that were asked for, newest first

    Needs an `admin` key.
    """
    require_key("admin")
    return respond_with_page(GeneratedSuites(suites=SuiteRequests(current_runtime()).statuses()), "suites", query)


@api.get("/generate/suites/<name>", responses={200: GeneratedSuite}, security=NEEDS_ADMIN_KEY)
def show_generated_suite(path: GeneratedSuitePath) -> Response:
    """Show how far a suite has got

    Needs an `admin` key.
    """
    require_key("admin")
    if not (found := SuiteRequests(current_runtime()).statuses(path.name)):
        raise NotFound(f"No suite named {path.name[:80]!r} was asked for. /api/v1/generate/suites lists them.")
    return respond(found[0])


def _add_route(track: str, part: SimulationPart) -> None:
    def start(body: SuiteRequest) -> Response:
        require_key("admin")
        response = respond(SuiteRequests(current_runtime()).start(track, body), 202)
        response.headers["Location"] = url_for(".show_generated_suite", name=body.name)
        return response

    start.__name__, start.__annotations__["body"] = f"generate_{track}_suite", part.request
    start.__doc__ = f"""Generate a private {track} suite

    Needs an `admin` key. Poll the reply's `Location` until it is `finished` or `failed`. The same request again starts
    nothing new. {part.limits}
    """
    api.post(f"/generate/{track}", responses={202: GeneratedSuite, 409: None, 429: None}, security=NEEDS_ADMIN_KEY)(
        start
    )


for _track in TRACKS.values():
    if _part := _track.part("simulation"):
        _add_route(_track.name, _part)
