"""The web service's app."""

import json
from http import HTTPStatus

from flask import Flask, Response, render_template, request
from jinja2 import StrictUndefined

from cubemark_runtime.clients.base import INTERNAL_PREFIX
from cubemark_runtime.http.problems import problem_response
from cubemark_runtime.http.service import create_service
from cubemark_runtime.runtime import Runtime
from cubemark_schema import formats
from cubemark_schema.tracks import TRACKS
from cubemark_web.assets import asset_url, send_asset
from cubemark_web.charts import cost
from cubemark_web.charts.tables import cost_points, headline_scale, tick_format
from cubemark_web.choices import address_at, chosen_provenance
from cubemark_web.navigation import site_links
from cubemark_web.pages import (
    api_docs,
    arena,
    comparison,
    home,
    leaderboard,
    method,
    mistakes,
    models,
    runs,
    sign_in,
    submissions,
    voters,
)
from cubemark_web.security import add_security_headers, refuse_foreign_forms
from cubemark_web.tracks import web_part
from cubemark_web.visitor import sign_in_token

PAGES = (
    home,
    arena,
    leaderboard,
    runs,
    models,
    method,
    comparison,
    mistakes,
    sign_in,
    submissions,
    voters,
    api_docs,
)

_FORMATS = (
    "usd",
    "plain_number",
    "percent",
    "fine_percent",
    "decimal",
    "number",
    "counted",
    "duration",
    "moment",
    "words",
    "failures",
)
_PATHS_FOR_PROGRAMS = ("/api/", f"{INTERNAL_PREFIX}/", "/readyz")


def create_app(runtime: Runtime) -> Flask:
    app = create_service("web", runtime)
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update({name: getattr(formats, name) for name in _FORMATS}, json=_json_for_reading)
    app.jinja_env.globals.update(
        TRACKS=TRACKS,
        address_at=address_at,
        asset_url=asset_url,
        cost_points=cost_points,
        formats=formats,
        has_task_pages=mistakes.has_task_pages,
        place_among_mistakes=mistakes.place_among_mistakes,
        headline_scale=headline_scale,
        tick_format=tick_format,
        chosen_provenance=chosen_provenance,
        has_signed_in=lambda: sign_in_token() is not None,
        lay_out_cost_chart=cost.lay_out,
        site_links=site_links,
    )
    app.view_functions["static"] = send_asset
    app.before_request(refuse_foreign_forms)
    app.after_request(add_security_headers)
    app.register_error_handler(Exception, _show_error)
    for page in PAGES:
        app.register_blueprint(page.blueprint)
    for track in TRACKS.values():
        for blueprint in web_part(track).blueprints:
            app.register_blueprint(blueprint)
    return app


def _json_for_reading(value: object) -> str:
    """Jinja's own `tojson` is for scripts, and hides <, > and ' behind escapes."""
    return json.dumps(value, indent=2, ensure_ascii=False)


def _show_error(error: Exception) -> Response:
    """A problem document for programs; for people, a page with the same status and headers."""
    response = problem_response(error)
    if not request.path.startswith(_PATHS_FOR_PROGRAMS):
        sign_in_ended = request.method == "POST" and response.status_code == HTTPStatus.UNAUTHORIZED
        response.data = sign_in.resend_page() if sign_in_ended else render_template("error.html", problem=response.json)
        response.mimetype = "text/html"
    return response
