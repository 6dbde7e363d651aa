"""The voxel track's part of a model's page."""

from dataclasses import dataclass

from flask import request

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.entries import EntryPage, EntryQuery, ModelRecord
from cubemark_schema.leaderboards import VoxelRow
from cubemark_schema.suites import Suite
from cubemark_web.charts.scales import Scale, linear_scale
from cubemark_web.visitor import api

BUILDS_SHOWN = 30


@dataclass(frozen=True)
class Section:
    """A model on one suite: the one that the address names, or else that on which it has most votes."""

    suite: Suite
    suite_names: list[str]
    """All on which it is an entrant."""
    row: VoxelRow
    record: ModelRecord
    builds: EntryPage | None
    """None for a private suite."""

    @property
    def first_build(self) -> str | None:
        return next((entry.build_id for entry in self.builds.entries if entry.build_id), None) if self.builds else None

    @property
    def strength_scale(self) -> Scale:
        return linear_scale([end for prompt in self.record.by_prompt or () for end in (prompt.lower, prompt.upper)])


def model_section(model: str) -> Section | None:
    voting = api(VotingClient)
    suites = [suite for suite in api(GenerationClient).suites() if suite.track == "voxel"]
    entered = [(suite, row) for suite in suites for row in voting.leaderboard(suite.name).rows if row.model == model]
    if not entered:
        return None
    asked = request.args.get("suite")
    suite, row = max(entered, key=lambda found: (found[0].name == asked, found[1].votes, found[1].samples))
    builds = None if suite.private else voting.entries(EntryQuery(suite=suite.name, model=model, limit=BUILDS_SHOWN))
    return Section(suite, [other.name for other, _ in entered], row, voting.record(suite.name, model), builds)
