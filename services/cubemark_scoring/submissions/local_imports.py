"""A researcher's own answers, as a submission that needs no key, quota or review."""

from collections.abc import Collection, Mapping
from itertools import count
from typing import BinaryIO

from sqlmodel import Session

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import checked, content_hash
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
from cubemark_scoring.submissions import publishing
from cubemark_scoring.submissions.files import Files
from cubemark_scoring.submissions.intake import new_row, read_cover, sha256_of
from cubemark_scoring.submissions.marking import mark_and_keep
from cubemark_scoring.submissions.rules import Marking
from cubemark_scoring.submissions.store import Submissions, published_rows
from cubemark_scoring.submissions.suites import Suites
from cubemark_scoring.submissions.tables import SubmissionRow
from cubemark_scoring.submissions.uploads import Upload
from cubemark_scoring.submissions.validation import validate
from cubemark_scoring.track_parts import submission_rules

OPERATOR = "the command line"
"""Who the record says made a decision."""


def import_answers(
    runtime: Runtime, file: BinaryIO, suite: Suite, model: str, cost_usd: float | None = None
) -> ImportedAnswers:
    """Score a file and publish it under the plain name `model`. No judge is called, so it costs nothing.

    The row is stored last, already scored and published, so an import that is cut short leaves no half of one.
    """
    cover = _cover(runtime, file, suite, model, cost_usd)
    suite, tasks = Suites(runtime).load(cover.suite, cover.fingerprint)
    validation = validate(Upload(file), cover, submission_rules(suite.track), tasks)
    if not validation.valid:
        return ImportedAnswers(validation=validation, submission=None, is_new=False)

    input_sha256 = sha256_of(file)
    request_hash = content_hash([input_sha256, cover.model_dump()])
    row = new_row(
        file, input_sha256, cover, suite, team=LOCAL_TEAM, key_id="", label=cover.model, request_hash=request_hash
    )
    with runtime.database.read() as session:
        same_id = _standing_copy(session, row)
    same_id = same_id or _score_and_publish(
        Marking(runtime, suite, LOCAL_TEAM, None), row, file, tasks, validation.provenance
    )
    return ImportedAnswers(
        validation=validation, submission=Submissions(runtime.database).get(same_id), is_new=same_id == row.id
    )


def check_answers(file: BinaryIO, found: SuiteWithTasks, model: str) -> Validation:
    """All that is wrong with a file, for a suite that need not be stored yet."""
    suite = found.suite
    beside = {"suite": suite.name, "fingerprint": suite.fingerprint, "model": tidy(model)}
    tasks = {task.id: task for task in found.tasks}
    return validate(Upload(file), read_cover(Upload(file).cover(), beside), submission_rules(suite.track), tasks)


def free_name(runtime: Runtime, file: BinaryIO, suite: Suite, wanted: str, taken: Collection[str]) -> str:
    """A name under which importing this file replaces nothing: one that is free, or that the file already has."""
    input_sha256 = sha256_of(file)
    official = {name.casefold() for name in runtime.client(GenerationClient).official_names()}

    def is_free(name: str) -> bool:
        with runtime.database.read() as session:
            own = [row for row in published_rows(session, [name]) if row.suite == suite.name]
        return own[-1].input_sha256 == input_sha256 if own else name not in taken and name.casefold() not in official

    return next(filter(is_free, (tidy(wanted if number == 1 else f"{wanted} #{number}") for number in count(1))))


def withdraw(runtime: Runtime, submission_id: str, note: str | None = None) -> Submission:
    """Undo an import, or take a team's submission off the leaderboards."""
    store = Submissions(runtime.database)
    publishing.decide(runtime, store.get(submission_id), checked(Review, decision="withdraw", note=note), OPERATOR)
    return store.get(submission_id)


def _cover(runtime: Runtime, file: BinaryIO, suite: Suite, model: str, cost_usd: float | None) -> Cover:
    beside = {"suite": suite.name, "fingerprint": suite.fingerprint, "model": model}
    cover = read_cover(Upload(file).cover(), beside | ({} if cost_usd is None else {"cost_usd": str(cost_usd)}))
    name = tidy(cover.model)
    if name.casefold() in {each.casefold() for each in runtime.client(GenerationClient).official_names()}:
        raise BadInput(f"{name} is the name of a model that was run here. Give these answers another with --model.")
    return cover.model_copy(update={"model": name})


def _score_and_publish(
    marking: Marking, row: SubmissionRow, file: BinaryIO, tasks: Mapping[str, Task], provenance: SentProvenance
) -> str:
    """Returns the row's id, or that of an equal import which another process finished first."""
    runtime, files = marking.runtime, Files(marking.runtime.blobs, row.id)
    try:
        files.keep_input(file)
        row.sqlmodel_update(mark_and_keep(marking, row, tasks, Upload(file), provenance))
        with runtime.database.write() as session:
            if same_id := _standing_copy(session, row):
                return same_id
            session.add(row)
            session.flush()
            publishing.record_decision(runtime, session, row, Review(decision="approve"), OPERATOR)
        return row.id
    finally:
        with runtime.database.read() as session:
            if session.get(SubmissionRow, row.id) is None:
                files.delete()


def _standing_copy(session: Session, row: SubmissionRow) -> str | None:
    """The id of the entrant's newest import for this suite, if that is the same file."""
    earlier = [each for each in published_rows(session, [row.label]) if each.suite == row.suite]
    return earlier[-1].id if earlier and earlier[-1].request_hash == row.request_hash else None
