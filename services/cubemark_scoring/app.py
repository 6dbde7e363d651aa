"""The scoring service's Flask app. A track is a package here, whose blueprint and `Boards` are listed below."""

from flask import Flask

from cubemark_runtime.http.service import create_service
from cubemark_runtime.runtime import Runtime
from cubemark_scoring import routes
from cubemark_scoring.boards import Boards
from cubemark_scoring.grid import leaderboard as grid_leaderboard
from cubemark_scoring.grid import routes as grid_routes
from cubemark_scoring.scene import routes as scene_routes
from cubemark_scoring.scene.boards import SceneBoards
from cubemark_scoring.submissions import routes as submission_routes
from cubemark_scoring.submissions.intake import Intake


def create_app(runtime: Runtime) -> Flask:
    app = create_service(
        "scoring",
        runtime,
        routes.api,
        grid_routes.api,
        scene_routes.api,
        scene_routes.internal,
        submission_routes.api,
        ready=runtime.ping_database,
    )
    app.extensions["boards"] = {"grid": Boards(runtime, grid_leaderboard.RULES), "scene": SceneBoards(runtime)}
    app.extensions["intake"] = Intake(runtime)
    return app
