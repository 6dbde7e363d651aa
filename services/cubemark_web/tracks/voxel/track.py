"""The voxel track's part in the site."""

from dataclasses import dataclass

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.entries import EntryPage, EntryQuery, ModelRecord
from cubemark_schema.arena.leaderboards import RatedLeaderboard, RatedRow
from cubemark_schema.suites import Suite
from cubemark_web.charts.scales import Scale, linear_scale
from cubemark_web.pages import compare, gallery, imports
from cubemark_web.tracks import HomeExample, WebPart
from cubemark_web.visitor import api

BUILDS_SHOWN = 30
_EXAMPLES_CONSIDERED = 6


@dataclass(frozen=True)
class VoxelDetails:
    suite: Suite
    record: ModelRecord
    builds: EntryPage | None
    """None for a private suite."""

    @property
    def first_build(self) -> str | None:
        return next((entry.build_id for entry in self.builds.entries if entry.build_id), None) if self.builds else None

    @property
    def strength_scale(self) -> Scale:
        return linear_scale([end for prompt in self.record.by_prompt or () for end in (prompt.lower, prompt.upper)])


def model_details(board: RatedLeaderboard, row: RatedRow) -> VoxelDetails:
    voting, suite = api(VotingClient), api(GenerationClient).describe(board.suite)
    query = EntryQuery(suite=suite.name, model=row.model, limit=BUILDS_SHOWN)
    return VoxelDetails(suite, voting.record(suite.name, row.model), None if suite.private else voting.entries(query))


def largest_build(board: RatedLeaderboard) -> HomeExample | None:
    entries = api(VotingClient).entries(EntryQuery(suite=board.suite, limit=_EXAMPLES_CONSIDERED)).entries
    largest = max(entries, key=lambda entry: entry.block_count or 0, default=None)
    return HomeExample(largest.build_id, largest.provenance == "demo") if largest and largest.build_id else None


PART = WebPart(
    blueprints=[gallery.blueprint, compare.blueprint, imports.blueprint],
    links={"Gallery": "gallery.show", "Compare": "compare.show", "Import": "imports.show"},
    invitation=("Browse the builds", "gallery.show"),
    example=largest_build,
    model_details=model_details,
)
