"""Fetching what a report shows of a suite."""

from collections.abc import Iterator
from contextlib import suppress

from cubemark import comparing
from cubemark.exporting import ExportSelection, scored_results
from cubemark.platform import Platform
from cubemark.reports.paper import ShownExample, SuiteResults, leaders_in_pairs
from cubemark_generation import local as generation
from cubemark_runtime.clients.export import ExportClient
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.comparisons import Comparison
from cubemark_schema.display.boards import Leaderboard
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.suites import Suite
from cubemark_schema.tracks import track_named
from cubemark_scoring import local as scoring

EXAMPLE_MODELS = 4
EXAMPLE_TASKS = 3


def gather(platform: Platform, name: str, judge: str | None) -> SuiteResults:
    """It is read as a visitor would read it, so no server's address and nothing of a private task is in it."""
    suite = platform.runtime.client(GenerationClient).describe(name)
    track = track_named(suite.track)
    judge = judge if track.judged or track.rated else None
    boards = [comparing.leaderboard(platform, name, judge)]
    if not boards[0].rows:
        raise NotFound(f"{name} has no results to report. Run it first: `cubemark run {name} --model PROVIDER/NAME`.")
    if track.score and track.rated:
        rated = [comparing.leaderboard(platform, name, rated=True)]
        with suppress(NotFound):  # A judge that has scored the scenes may also have compared them in pairs.
            if judge and not isinstance(boards[0], RatedLeaderboard):
                rated.append(comparing.leaderboard(platform, name, judge, rated=True))
        boards += [board for board in rated if any(getattr(row, "votes", 0) for row in board.rows)]
    every_run = generation.Reports(platform.runtime.database, operator=False).runs(None, None)
    return SuiteResults(
        suite=suite,
        boards=boards,
        runs=[run for run in every_run if run.conditions_hash == suite.conditions_hash],
        imported_revisions=scoring.imported_revisions(platform.runtime, suite.name),
        comparisons=list(_comparisons(platform, boards[0], judge)),
        examples=list(_examples(platform, suite, boards[0])) if track.rated and not suite.private else [],
    )


def _comparisons(platform: Platform, board: Leaderboard, judge: str | None) -> Iterator[Comparison]:
    """The operator's own blind pass is private, so it is left out. So is a pair that cannot be compared."""
    boards = scoring.Boards(platform.runtime)
    for a, b in leaders_in_pairs(board):
        with suppress(BadInput):
            yield scoring.compare(boards, a, b, [board.suite], judge)


def _examples(platform: Platform, suite: Suite, board: Leaderboard) -> Iterator[ShownExample]:
    """The leading models' results on the first tasks that any has a result for. Nothing is picked for its looks."""
    runtime, kind = platform.runtime, track_named(suite.track).makes
    reports, submissions = generation.Reports(runtime.database, operator=True), scoring.Submissions(runtime.database)
    made: dict[str, dict[str, str]] = {}
    for row in board.rows[:EXAMPLE_MODELS]:
        own = ExportSelection(reports.runs(suite.name, row.model)[:1], submissions.published(suite.name, row.model))
        for result in scored_results(runtime, own):
            if result.result and (content_id := result.result.get(f"{kind}_id")):
                made.setdefault(result.task_id, {}).setdefault(row.model, str(content_id))
    export = runtime.client(ExportClient)
    for task_id, by_model in list(made.items())[:EXAMPLE_TASKS]:
        for model, content_id in by_model.items():
            if (png := export.picture(f"{kind}s", content_id)) is None:
                platform.worker("export").drain()
                png = export.picture(f"{kind}s", content_id)
            yield from [ShownExample(task_id, model, png)] if png else []
