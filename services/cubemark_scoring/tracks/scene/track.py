"""The scene track's part in scoring."""

from cubemark_scoring.track_parts import ScoringPart
from cubemark_scoring.tracks.scene import cases, routes, submissions
from cubemark_scoring.tracks.scene.boards import SceneBoardRules
from cubemark_scoring.tracks.scene.judging import requests

PART = ScoringPart(
    SceneBoardRules, submissions.RULES, [routes.api, routes.internal], requests.handlers, cases.update_summaries
)
