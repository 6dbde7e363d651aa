"""The simulation service's Flask app."""

from flask import Flask

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.http.service import create_service
from cubemark_runtime.runtime import Runtime
from cubemark_simulation.public_suites import PublicSuites
from cubemark_simulation.routes import api
from cubemark_simulation.suites import routes as suite_routes


def create_app(runtime: Runtime) -> Flask:
    app = create_service("simulation", runtime, api, suite_routes.api, ready=runtime.ping_database)
    app.extensions["public_suites"] = PublicSuites(runtime.client(GenerationClient))
    return app
