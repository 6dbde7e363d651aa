"""The sandbox service."""

import threading

from deno import find_deno_bin
from flask import Flask

from cubemark_runtime.http.service import create_service
from cubemark_runtime.runtime import Runtime
from cubemark_sandbox.routes import internal
from cubemark_schema.sandbox import MAX_CODE_CHARACTERS
from cubemark_schema.scene.scenes import MAX_SCENE_BYTES

_LONGEST_JSON_ESCAPE = 6


def create_app(runtime: Runtime) -> Flask:
    app: Flask = create_service("sandbox", runtime, internal, ready=find_deno_bin)
    app.config["MAX_CONTENT_LENGTH"] = MAX_CODE_CHARACTERS * _LONGEST_JSON_ESCAPE + MAX_SCENE_BYTES
    app.extensions["slots"] = threading.BoundedSemaphore(runtime.settings.sandbox_slots)
    return app
