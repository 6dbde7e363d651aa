"""The voting service's client."""

from cubemark_runtime.clients.base import ServiceClient
from cubemark_schema.arena import ArenaSuites
from cubemark_schema.leaderboards import VoxelLeaderboard


class VotingClient(ServiceClient):
    service = "voting"

    def arena_suites(self) -> ArenaSuites:
        return self.fetch(ArenaSuites, "/api/v1/arena/suites")

    def leaderboard(self, suite: str | None = None) -> VoxelLeaderboard:
        """The board of a suite, or of the arena's default one."""
        return self.fetch(VoxelLeaderboard, "/api/v1/leaderboards/voxel", suite=suite)
