"""Each track's part in scoring: `tracks/NAME/track.py` has a `ScoringPart` named `PART`.

A track that has a scoring rule needs none. Its leaderboard, comparisons and submissions then follow from the rule.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from flask_openapi import APIBlueprint

from cubemark_runtime.jobs.queue import Handler
from cubemark_runtime.runtime import Runtime
from cubemark_schema.suites import Suite
from cubemark_schema.tracks import track_named
from cubemark_scoring.board_rules import BoardRules
from cubemark_scoring.submissions.rules import SubmissionRules, by_scoring_rule
from cubemark_tracks.scoring_rule import ScoringRule

if TYPE_CHECKING:
    from cubemark_scoring.boards import Boards


@dataclass(frozen=True)
class ScoringPart:
    boards: type[BoardRules] = BoardRules
    submissions: SubmissionRules | None = None
    """Needed only by a track that has no scoring rule."""
    blueprints: Sequence[APIBlueprint] = ()
    """Routes of its own, under /api/v1/results/NAME."""
    handlers: Callable[[Runtime], dict[str, Handler]] = lambda _runtime: {}
    """Jobs of its own, by kind."""
    summarise: Callable[["Boards", Suite], object] = lambda _boards, _suite: None
    """Brings the summaries that its own routes store up to date."""


def scoring_part(track: str) -> ScoringPart:
    return track_named(track).part("scoring") or ScoringPart()


def submission_rules(track: str, scorer: str | None = None) -> SubmissionRules:
    """The present ones, unless `scorer` names a rule of an earlier release."""
    if own := scoring_part(track).submissions:
        return own
    rule: ScoringRule = track_named(track).part("rule")
    return by_scoring_rule(next((earlier for earlier in rule.earlier if earlier.name == scorer), rule))
