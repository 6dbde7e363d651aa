"""A researcher's own answers, as a submission that needs no key, quota or review."""

from collections.abc import Collection, Mapping
from itertools import count
from typing import BinaryIO

from sqlmodel import Session

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import JsonObject, checked, content_hash
from cubemark_schema.errors import BadInput
from cubemark_schema.submissions import (
    LOCAL_TEAM,
    Cover,
    ImportedAnswers,
    Review,
    SentProvenance,
    Submission,
    Validation,
)
from cubemark_schema.suites import Suite, SuiteWithTasks, Task
from cubemark_schema.text.names import tidy
from cubemark_scoring.submissions import names, publishing
from cubemark_scoring.submissions.files import SubmissionFiles
from cubemark_scoring.submissions.intake import new_row, read_cover, sha256_of
from cubemark_scoring.submissions.rules import ScoringContext
from cubemark_scoring.submissions.scoring import score_and_store
from cubemark_scoring.submissions.store import Submissions, published_rows
from cubemark_scoring.submissions.tables import SubmissionRow
from cubemark_scoring.submissions.task_cache import TaskCache
from cubemark_scoring.submissions.uploads import Upload
from cubemark_scoring.submissions.validation import validate
from cubemark_scoring.track_parts import submission_rules

OPERATOR = "the command line"
"""The operator that is recorded for a decision that the command makes."""


def import_answers(
    runtime: Runtime,
    file: BinaryIO,
    suite: Suite,
    model: str,
    cost_usd: float | None = None,
    revision: str | None = None,
) -> ImportedAnswers:
    """Score a file and publish it as `model`, or as `model (revision)`. No judge is called, so it costs nothing.

    The row is stored last, already scored and published, so an import that is cut short leaves nothing behind.
    """
    cover = _cover(file, suite, model, cost_usd)
    label = tidy(f"{cover.model} ({revision})") if revision else cover.model
    if _is_official(runtime, label):
        raise BadInput(f"{label} is the name of a model that was run here. Give these answers another with --model.")
    suite, tasks = TaskCache(runtime).load(cover.suite, cover.fingerprint)
    validation = validate(Upload(file), cover, submission_rules(suite.track), tasks)
    if not validation.valid:
        return ImportedAnswers(validation=validation, submission=None, is_new=False)

    input_sha256 = sha256_of(file)
    request_hash = content_hash([input_sha256, cover.model_dump()])
    row = new_row(file, input_sha256, cover, suite, team=LOCAL_TEAM, key_id="", label=label, request_hash=request_hash)
    with runtime.database.read() as session:
        same_id = _id_of_same_import(session, row)
    same_id = same_id or _score_and_publish(
        ScoringContext(runtime, suite, LOCAL_TEAM, None), row, file, tasks, validation.provenance
    )
    return ImportedAnswers(
        validation=validation, submission=Submissions(runtime.database).get(same_id), is_new=same_id == row.id
    )


def imported_revisions(runtime: Runtime, suite: str) -> dict[str, JsonObject]:
    """The model and revision of each import that was given one, by label. Its label is where the revision is kept."""
    return {
        each.label: {"model": each.model, "revision": each.label[len(f"{each.model} (") : -1]}
        for each in Submissions(runtime.database).published(suite)
        if each.team == LOCAL_TEAM and each.label not in (each.model, names.label(each.model, each.team))
    }


def check_answers(file: BinaryIO, found: SuiteWithTasks, model: str) -> Validation:
    """List all that is wrong with a file, for a suite that need not be stored yet."""
    suite, tasks = found.suite, {task.id: task for task in found.tasks}
    return validate(Upload(file), _cover(file, suite, model), submission_rules(suite.track), tasks)


def free_name(runtime: Runtime, file: BinaryIO, suite: Suite, wanted: str, taken: Collection[str]) -> str:
    """A name under which importing this file replaces nothing: one that is free, or that the file already has."""
    input_sha256 = sha256_of(file)

    def is_free(name: str) -> bool:
        with runtime.database.read() as session:
            newest = _newest_import(session, name, suite.name)
        return newest.input_sha256 == input_sha256 if newest else name not in taken and not _is_official(runtime, name)

    return next(filter(is_free, (tidy(wanted if number == 1 else f"{wanted} #{number}") for number in count(1))))


def withdraw(runtime: Runtime, submission_id: str, note: str | None = None) -> Submission:
    """Undo an import, or take a team's submission off the leaderboards."""
    store = Submissions(runtime.database)
    publishing.decide(runtime, store.get(submission_id), checked(Review, decision="withdraw", note=note), OPERATOR)
    return store.get(submission_id)


def _cover(file: BinaryIO, suite: Suite, model: str, cost_usd: float | None = None) -> Cover:
    parameters = {"suite": suite.name, "fingerprint": suite.fingerprint, "model": model}
    cover = read_cover(Upload(file).cover(), parameters | ({} if cost_usd is None else {"cost_usd": str(cost_usd)}))
    return cover.model_copy(update={"model": tidy(cover.model)})


def _is_official(runtime: Runtime, name: str) -> bool:
    return name.casefold() in {each.casefold() for each in runtime.client(GenerationClient).official_names()}


def _score_and_publish(
    context: ScoringContext, row: SubmissionRow, file: BinaryIO, tasks: Mapping[str, Task], provenance: SentProvenance
) -> str:
    """Returns the row's id, or that of an equal import which another process finished first."""
    runtime, files = context.runtime, SubmissionFiles(context.runtime.blobs, row.id)
    try:
        files.store_input(file)
        row.sqlmodel_update(score_and_store(context, row, tasks, Upload(file), provenance))
        with runtime.database.write() as session:
            if same_id := _id_of_same_import(session, row):
                return same_id
            session.add(row)
            session.flush()
            publishing.record_decision(runtime, session, row, Review(decision="approve"), OPERATOR)
        return row.id
    finally:
        with runtime.database.read() as session:
            if session.get(SubmissionRow, row.id) is None:
                files.delete()


def _newest_import(session: Session, label: str, suite: str) -> SubmissionRow | None:
    return next((row for row in reversed(published_rows(session, [label])) if row.suite == suite), None)


def _id_of_same_import(session: Session, row: SubmissionRow) -> str | None:
    """The id of the entrant's newest import for this suite, if that is the same file."""
    newest = _newest_import(session, row.label, row.suite)
    return newest.id if newest and newest.request_hash == row.request_hash else None
