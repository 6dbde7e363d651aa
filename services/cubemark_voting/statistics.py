"""All that is known of a suite's votes at one moment."""

from collections.abc import Sequence
from typing import NamedTuple

from cubemark_schema.arena.leaderboards import VoxelLeaderboard
from cubemark_schema.arena.rulings import Ruling, VoterReport
from cubemark_schema.suites import SuiteWithTasks
from cubemark_voting.fitting import Fit
from cubemark_voting.records import Entry


class Statistics(NamedTuple):
    suite: SuiteWithTasks
    entries: list[Entry]
    """Those of its present tasks."""
    fit: Fit
    board: VoxelLeaderboard
    """The fit's, with a `vote_count` that includes the votes since."""
    large: bool


def voter_report(statistics: Statistics, in_force: Sequence[Ruling]) -> VoterReport:
    """A suspect who has been excluded since the fit is listed only among the rulings."""
    barred = {(ruling.kind, ruling.subject) for ruling in in_force}
    return VoterReport(
        suite=statistics.board.suite,
        vote_count=statistics.board.vote_count,
        excluded_votes=statistics.board.excluded_votes,
        suspects=[suspect for suspect in statistics.fit.suspects if (suspect.kind, suspect.id) not in barred],
        rulings=list(in_force),
    )
