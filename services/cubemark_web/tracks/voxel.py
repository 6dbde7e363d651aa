"""The voxel track's parts of the home page and of a model's page."""

from dataclasses import dataclass

from flask import request

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.entries import EntryPage, EntryQuery, ModelRecord
from cubemark_schema.arena.leaderboards import RatedRow
from cubemark_schema.suites import Suite
from cubemark_web.charts.scales import Scale, linear_scale
from cubemark_web.tracks.headlines import MOST_LEADERS, Headline, Overview
from cubemark_web.visitor import api

BUILDS_SHOWN = 30
_EXAMPLES_CONSIDERED = 6


@dataclass(frozen=True)
class Section:
    """A model on one suite: the one that the address names, or else that on which it has most votes."""

    suite: Suite
    suite_names: list[str]
    """All on which it is an entrant."""
    row: RatedRow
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


def headline(section: Section) -> Headline:
    return _headline(section.suite.name, section.row)


def overview() -> Overview:
    """Of the arena's default suite. Ratings compare only within a group, so the leaders are those of the largest."""
    voting = api(VotingClient)
    if (suite := voting.arena_suites().default) is None:
        return Overview()
    board = voting.leaderboard(suite)
    leaders = [_headline(suite, row) for row in board.rows if row.group == 1][:MOST_LEADERS]
    entries = voting.entries(EntryQuery(suite=suite, limit=_EXAMPLES_CONSIDERED)).entries
    largest = max(entries, key=lambda entry: entry.block_count or 0, default=None)
    if largest is None:
        return Overview(suite, leaders, len(board.rows))
    return Overview(suite, leaders, len(board.rows), largest.provenance == "demo", largest.build_id)


def _headline(suite: str, row: RatedRow) -> Headline:
    if row.rating is None:
        return Headline(suite, row.model, row.provenance, None, "–", "no votes yet")
    rank = "–".join(map(str, dict.fromkeys((row.best_rank, row.worst_rank))))
    return Headline(suite, row.model, row.provenance, rank, f"{row.rating:.0f}", f"{row.lower:.0f} to {row.upper:.0f}")
