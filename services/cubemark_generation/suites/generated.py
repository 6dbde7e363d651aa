"""Storing a private suite that the simulation service has generated."""

from contextlib import suppress

from flask import Response, request

from cubemark_generation.suites.catalog import SuiteCatalog
from cubemark_generation.suites.making import make_suite
from cubemark_generation.tracks import generation_part
from cubemark_runtime.http.service import current_runtime, internal_api, respond
from cubemark_schema.base import checked
from cubemark_schema.errors import BadInput, Conflict, NotFound
from cubemark_schema.generated_suites import SuiteMaterial
from cubemark_schema.text.reading import MEGABYTE

MAX_MATERIAL_BYTES = 64 * MEGABYTE

internal = internal_api(__name__)


@internal.post("/private-suites")
def add_private_suite() -> Response:
    """The same suite may be sent again, but it never replaces another."""
    request.max_content_length = MAX_MATERIAL_BYTES
    given = checked(SuiteMaterial, **request.get_json())
    if not (read := generation_part(given.track).read_generated):
        raise BadInput(f"No {given.track} suite can be generated. Upgrade the generation service.")
    found = make_suite(given.name, given.track, given.description, *read(given.material), private=True)
    catalog = SuiteCatalog(current_runtime().database)
    with suppress(NotFound):
        if catalog.describe(given.name) != found.suite:
            raise Conflict(f"Another suite has taken the name {given.name}. Ask again with another name.")
    catalog.save(found)
    return respond(found.suite)
