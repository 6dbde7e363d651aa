"""Each track's part in scoring: `NAME/track.py` has a `ScoringPart` named `PART`.

A track that has a scoring rule needs none. Its leaderboard, comparisons and submissions then follow from the rule.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from flask_openapi import APIBlueprint

from cubemark_schema.tracks import track_named
from cubemark_scoring.board_rules import BoardRules
from cubemark_scoring.submissions.rules import SubmissionRules, by_scoring_rule


@dataclass(frozen=True)
class ScoringPart:
    boards: type[BoardRules] = BoardRules
    submissions: SubmissionRules | None = None
    """Needed only by a track that has no scoring rule."""
    blueprints: Sequence[APIBlueprint] = ()
    """Routes of its own, under /api/v1/results/NAME."""


def scoring_part(track: str) -> ScoringPart:
    return track_named(track).part("scoring") or ScoringPart()


def submission_rules(track: str) -> SubmissionRules:
    return scoring_part(track).submissions or by_scoring_rule(track_named(track).part("rule"))
