"""The generation service's Flask app."""

from threading import BoundedSemaphore

from flask import Flask

from cubemark_generation import import_routes, mcp_routes, operator_routes
from cubemark_generation.arena_judge import routes as arena_judge
from cubemark_generation.runs import routes as runs
from cubemark_generation.suites import generated
from cubemark_generation.suites import routes as suites
from cubemark_runtime.http.service import create_service
from cubemark_runtime.runtime import Runtime


def create_app(runtime: Runtime) -> Flask:
    blueprints = (
        suites.api,
        runs.api,
        import_routes.imports,
        operator_routes.api,
        arena_judge.api,
        suites.internal,
        runs.internal,
        generated.internal,
    )
    app = create_service("generation", runtime, *blueprints, ready=runtime.ping_database)
    app.register_blueprint(mcp_routes.blueprint)
    app.extensions["import_places"] = BoundedSemaphore(import_routes.IMPORTS_AT_ONCE)
    app.extensions["large_import_place"] = BoundedSemaphore(1)
    return app
