"""The voxel track's part of a model's page."""

from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.leaderboards import VoxelRow
from cubemark_web.visitor import api


def model_section(model: str) -> list[VoxelRow]:
    voting = api(VotingClient)
    boards = [voting.leaderboard(suite.name) for suite in voting.arena_suites().suites]
    return [row for board in boards for row in board.rows if row.model == model]
