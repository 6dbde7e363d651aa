"""Choosing the runs and submissions to export, and joining their results to their scores."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cubemark_generation import local as generation
from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.runs import Result, Run
from cubemark_schema.submissions import SUBMISSION_ID_PREFIX, Submission
from cubemark_scoring import local as scoring


class ExportSelection(NamedTuple):
    runs: list[Run]
    submissions: list[Submission]
    """Imported answers, and what teams have published."""


def select(runtime: Runtime, ids: Sequence[str], suite: str | None, model: str | None) -> ExportSelection:
    """With no ids, every run and each submission that stands, narrowed to a suite or a model."""
    if ids and (suite or model):
        raise BadInput("Give either runs' ids, or --suite and --model.")
    reports, store = generation.Reports(runtime.database, operator=True), scoring.Submissions(runtime.database)
    if ids:
        submitted = [each for each in ids if each.startswith(SUBMISSION_ID_PREFIX)]
        return ExportSelection(
            [reports.detail(each).run for each in ids if each not in submitted], [*map(store.get, submitted)]
        )
    found = select_all(runtime, suite, model)
    if not any(found):
        raise NotFound("There are no such runs to export. `cubemark runs` lists them.")
    return found


def select_all(runtime: Runtime, suite: str | None, model: str | None) -> ExportSelection:
    """Every run and each submission that stands, narrowed to a suite or a model. There may be none."""
    runs = generation.Reports(runtime.database, operator=True).runs(suite, model)
    return ExportSelection(runs, scoring.Submissions(runtime.database).published(suite, model))


def scored_results(
    runtime: Runtime, selection: ExportSelection, *, judge: str | None = None, replies: bool = False
) -> Iterator[Result]:
    reports, catalog = generation.Reports(runtime.database, operator=True), generation.SuiteCatalog(runtime.database)
    boards = scoring.Boards(runtime)
    for run in selection.runs:
        tasks = generation.tasks_of_samples(runtime.database, run.id)
        # A sample that joined the run just now is left for the next export.
        results = ((each, tasks[each.id]) for each in reports.results(run.id, replies=replies) if each.id in tasks)
        yield from scoring.with_scores(boards, catalog.describe(run.suite), results, judge, tasks.values())
    for submission in selection.submissions:
        answers = scoring.submitted_results(runtime, submission, replies=replies)
        yield from scoring.with_scores(boards, catalog.describe(submission.suite), answers, judge)
