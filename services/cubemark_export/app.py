"""The export service's Flask app."""

from flask import Flask

from cubemark_export import view_sheets
from cubemark_export.routes import api
from cubemark_export.scenes import routes as scenes
from cubemark_runtime.http.service import create_service
from cubemark_runtime.runtime import Runtime
from cubemark_schema.scene.scenes import MAX_SCENE_BYTES


def create_app(runtime: Runtime) -> Flask:
    app: Flask = create_service("export", runtime, api, scenes.api, scenes.internal, view_sheets.api)
    app.config["MAX_CONTENT_LENGTH"] = MAX_SCENE_BYTES
    return app
