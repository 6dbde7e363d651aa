"""The generation service's Flask app."""

from flask import Flask

from cubemark_generation import routes
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.service import create_service


def create_app(runtime: Runtime) -> Flask:
    blueprints = routes.suites, routes.runs, routes.internal
    return create_service("generation", runtime, *blueprints, ready=runtime.ping_database)
