"""The export service's Flask app."""

from flask import Flask

from cubemark_export.routes import api
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.service import create_service


def create_app(runtime: Runtime) -> Flask:
    return create_service("export", runtime, api)
