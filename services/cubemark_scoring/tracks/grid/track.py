"""The grid track's part in scoring."""

from cubemark_scoring.track_parts import ScoringPart
from cubemark_scoring.tracks.grid import routes
from cubemark_scoring.tracks.grid.boards import GridBoardRules

PART = ScoringPart(GridBoardRules, blueprints=[routes.api])
