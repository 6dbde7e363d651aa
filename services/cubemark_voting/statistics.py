"""All that is known of a suite's votes at one moment."""

from typing import NamedTuple

from cubemark_schema.leaderboards import VoxelLeaderboard
from cubemark_schema.suites import SuiteWithTasks
from cubemark_voting.records import Entry, VoteCount


class Statistics(NamedTuple):
    suite: SuiteWithTasks
    entries: list[Entry]
    """Those of its tasks, and of the retired tasks on which it has votes."""
    votes: list[VoteCount]
    board: VoxelLeaderboard
