"""What every service's Flask app has: health, metrics, request ids, problem documents and guarded internal routes."""

import random
import re
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import structlog
from flask import Response, current_app, g, request
from flask.json.provider import DefaultJSONProvider
from flask_openapi import APIBlueprint, Info, OpenAPI
from prometheus_client import CONTENT_TYPE_LATEST, Histogram
from pydantic_core import from_json

from cubemark_runtime.clients.base import INTERNAL_PREFIX, OPENAPI_PATH, REQUEST_ID_HEADER, SERVICE_TOKEN_HEADER
from cubemark_runtime.http.addresses import BehindProxies, subscriber
from cubemark_runtime.http.blueprints import PublicBlueprint, openapi_document
from cubemark_runtime.http.metrics import render_metrics
from cubemark_runtime.http.problems import invalid_request_response, problem_response
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import Problem, Shape
from cubemark_schema.errors import Forbidden, Unavailable
from cubemark_schema.text.reading import MEGABYTE

log = structlog.get_logger()

MAX_BODY_BYTES = MEGABYTE
"""A service that takes more sets its own `MAX_CONTENT_LENGTH`."""

NEEDS_KEY: list[dict[str, list[str]]] = [{"key": []}]
NEEDS_ADMIN_KEY: list[dict[str, list[str]]] = [{"key": ["admin"]}]
OPTIONAL_KEY: list[dict[str, list[str]]] = [{}, {"key": []}]

_PROBES = ("/healthz", "/readyz", "/metrics")
_REQUEST_ID = re.compile(r"[\w-]{8,64}", re.ASCII)
_REQUEST_ID_KEY = "HTTP_" + REQUEST_ID_HEADER.upper().replace("-", "_")
_REQUEST_SECONDS = Histogram("cubemark_request_seconds", "Time to answer a request.", ["service", "route", "status"])


def public_api(tag: str, import_name: str) -> PublicBlueprint:
    """A blueprint under /api/v1 whose routes appear in the OpenAPI document.

    The document gives each route the errors that its parameters and keys imply. It lists any other as `409: None`.
    """
    return PublicBlueprint(
        tag,
        import_name,
        url_prefix="/api/v1",
        abp_tags=[{"name": tag}],
        operation_id_callback=lambda name, **_: name,
    )


def internal_api(import_name: str) -> APIBlueprint:
    """A blueprint under /internal, for other services only."""
    name = import_name.replace(".", "_")
    return APIBlueprint(f"internal_{name}", import_name, url_prefix=INTERNAL_PREFIX, doc_ui=False)


def create_service(
    name: str, runtime: Runtime, *blueprints: APIBlueprint, ready: Callable[[], object] | None = None
) -> OpenAPI:
    """The app of the package `cubemark_<name>`. `ready` raises while something that the service needs is down."""
    app = OpenAPI(
        f"cubemark_{name}",
        info=Info(title="Cubemark", version=version("cubemark")),
        validation_error_model=Problem,
        validation_error_callback=invalid_request_response,
        doc_ui=False,
    )
    app.openapi_version = "3.1.0"
    app.json = _StrictJson(app)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, SERVICE=name)
    app.extensions["runtime"] = runtime
    if runtime.settings.trusted_proxies:
        app.wsgi_app = BehindProxies(app.wsgi_app, runtime.settings.trusted_proxies)  # type: ignore[method-assign]
    app.before_request(_begin_request)
    app.after_request(_end_request)
    app.register_error_handler(Exception, problem_response)

    app.add_url_rule("/healthz", "healthz", lambda: {"status": "ok"})
    app.add_url_rule("/readyz", "readyz", lambda: _check_ready(ready))
    app.add_url_rule("/metrics", "metrics", lambda: Response(render_metrics(runtime), content_type=CONTENT_TYPE_LATEST))
    if blueprints:
        app.add_url_rule(OPENAPI_PATH, "own_openapi", lambda: openapi_document(app, blueprints))
    for blueprint in blueprints:
        app.register_blueprint(blueprint)
    return app


def current_runtime() -> Runtime:
    """The runtime of the app that is handling this request."""
    runtime: Runtime = current_app.extensions["runtime"]
    return runtime


def caller_hash() -> str:
    """Stands for the address of this request's caller, which is itself never stored."""
    return current_runtime().keyed_hash(f"address {subscriber(request.remote_addr)}")[:32]


def respond(shape: Shape, status: int = 200) -> Response:
    return Response(shape.model_dump_json(), status, mimetype="application/json")


class _StrictJson(DefaultJSONProvider):
    """Refuses as malformed what Python's parser would crash on or let through: deep nesting, NaN, lone surrogates."""

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        return from_json(s, allow_inf_nan=False)


def _begin_request() -> None:
    given = request.environ.get(_REQUEST_ID_KEY, "")
    # An id need not be secret, and asking the system for one would hand the interpreter to another thread.
    g.request_id = given if _REQUEST_ID.fullmatch(given) else random.randbytes(8).hex()
    g.started = time.perf_counter()
    g.log_context = structlog.contextvars.bind_contextvars(request_id=g.request_id)
    if request.path.startswith(INTERNAL_PREFIX):
        presented = request.headers.get(SERVICE_TOKEN_HEADER, "")
        if not current_runtime().admits(current_app.config["SERVICE"], presented):
            raise Forbidden("This route is for Cubemark's own services.")


def _end_request(response: Response) -> Response:
    seconds = time.perf_counter() - g.started
    service, route = current_app.config["SERVICE"], request.url_rule.rule if request.url_rule else "unknown"
    _REQUEST_SECONDS.labels(service, route, response.status_code).observe(seconds)
    tell = log.debug if route in _PROBES else log.info
    tell("request", service=service, route=route, status=response.status_code, seconds=round(seconds, 4))
    structlog.contextvars.reset_contextvars(**g.log_context)
    response.headers[REQUEST_ID_HEADER] = g.request_id
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def _check_ready(ready: Callable[[], object] | None) -> dict[str, str]:
    try:
        if ready:
            ready()
    except Exception as error:
        log.exception("not ready")
        raise Unavailable("Something that this service needs is down. Its log says what.") from error
    return {"status": "ready"}
