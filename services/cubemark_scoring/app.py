"""The scoring service's Flask app."""

from flask import Flask

from cubemark_runtime.http.service import create_service
from cubemark_runtime.runtime import Runtime
from cubemark_schema.tracks import TRACKS
from cubemark_scoring import routes, run_scores
from cubemark_scoring.boards import Boards
from cubemark_scoring.submissions import routes as submission_routes
from cubemark_scoring.submissions.intake import Intake
from cubemark_scoring.track_parts import scoring_part


def create_app(runtime: Runtime) -> Flask:
    app = create_service(
        "scoring",
        runtime,
        routes.api,
        run_scores.internal,
        routes.leaderboard_routes([track for track in TRACKS.values() if track.score]),
        *(blueprint for track in TRACKS for blueprint in scoring_part(track).blueprints),
        submission_routes.api,
        ready=runtime.ping_database,
    )
    app.extensions["boards"] = Boards(runtime)
    app.extensions["intake"] = Intake(runtime)
    return app
