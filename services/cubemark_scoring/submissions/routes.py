"""The submissions' routes."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, cast

from flask import Response, current_app, request
from pydantic import BaseModel, Field
from sqlmodel import col

from cubemark_runtime.auth.access import presented_key, require_key
from cubemark_runtime.auth.rate_limits import Limit
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.http.paging import next_url, respond_with_page
from cubemark_runtime.http.service import NEEDS_ADMIN_KEY, NEEDS_KEY, OPTIONAL_KEY, current_runtime, public_api, respond
from cubemark_schema.errors import BadInput, Conflict
from cubemark_schema.keys import Key
from cubemark_schema.paging import Paging
from cubemark_schema.submissions import (
    MAX_UPLOAD_BYTES,
    Cover,
    Publication,
    Receipt,
    Review,
    Submission,
    SubmissionPage,
    Validation,
)
from cubemark_schema.suites import SUITE_NAME_PATTERN
from cubemark_schema.text.reading import MEGABYTE
from cubemark_scoring.submissions import publishing, receipts
from cubemark_scoring.submissions.descriptions import describe_submit
from cubemark_scoring.submissions.files import SubmissionFiles
from cubemark_scoring.submissions.intake import Intake
from cubemark_scoring.submissions.store import Submissions, is_insider
from cubemark_scoring.submissions.tables import SubmissionRow

UPLOADS = Limit("submissions and dry runs", 120, 600)
POLL_SECONDS = 1

_FLAGS = {"true": True, "1": True, "": True, "false": False, "0": False}

api = public_api("submissions", __name__)


class SubmissionPath(BaseModel):
    id: str = Field(examples=["sub_5f1c0de2a9b34c7788aa"])


class StandingQuery(Paging):
    suite: str = Field(pattern=SUITE_NAME_PATTERN, examples=["grid-main"])


class SubmissionQuery(Paging):
    suite: str | None = Field(default=None, pattern=SUITE_NAME_PATTERN, examples=["grid-main"])
    publication: Publication | None = Field(default=None, description="`in_review` is the operator's queue.")


@api.post("/submissions", responses={200: Validation, 202: Submission, 409: None, 429: None}, security=NEEDS_KEY)
def submit() -> Response:
    """Send results in

    The body is a file or a JSON document, gzipped or not. A file is JSON Lines, with a row like this for each task:

    `{"id": "TASK_ID", "response": "The model's whole reply."}`

    A zip with a file or a bundle for each task works too. A field that is left empty counts as not given.

    A 202 means that it is stored. Poll its `Location` until `status` is `scored` or `rejected`. It is private until you
    call `POST /api/v1/submissions/{id}/publish` and an operator approves.
    """
    key, idempotency_key = require_key("submit"), request.headers.get("Idempotency-Key")
    current_runtime().limiter.spend(UPLOADS, key.id)
    if idempotency_key is not None and not re.fullmatch(r"[ -~]{1,255}", idempotency_key):
        raise BadInput("An Idempotency-Key is 1 to 255 ASCII characters, such as a UUID.")
    intake: Intake = current_app.extensions["intake"]
    with _received() as (file, parameters):
        # A misspelt dry_run must not submit.
        if unknown := sorted(parameters.keys() - {*Cover.model_fields, "dry_run"}):
            raise BadInput(f"There is no parameter {unknown[0][:80]!r}. See /docs for what this route takes.")
        # A form sends its empty fields too. They mean "not given".
        parameters = {name: value for name, value in parameters.items() if value.strip() or name == "dry_run"}
        if (dry_run := _FLAGS.get(parameters.pop("dry_run", "false").lower())) is None:
            raise BadInput("dry_run is true or false.")
        if dry_run:
            return respond(intake.dry_run(key, file, parameters))
        submission_id = intake.accept(key, file, parameters, idempotency_key)
    response = _show(key, submission_id, 202)
    response.location = f"{request.path}/{submission_id}"
    return response


api.amend_description(lambda paths: describe_submit(paths["/api/v1/submissions"].post))


@api.get("/submissions", responses={200: SubmissionPage}, security=OPTIONAL_KEY)
def list_submissions(query: SubmissionQuery) -> Response:
    """List submissions, newest first

    A team's key gives its own, an `admin` key all, and no key those that are published.
    """
    key, wanted = presented_key(), query.model_dump(include={"suite", "publication"}, exclude_none=True)
    filters = [getattr(SubmissionRow, name) == value for name, value in wanted.items()]
    if key is None:
        filters.append(col(SubmissionRow.publication) == "published")
    elif key.scope != "admin":
        filters.append(col(SubmissionRow.team) == key.name)
    found = _store().find(key, *filters, offset=query.offset, limit=query.limit + 1)
    following = next_url(query, more=len(found) > query.limit)
    return respond(SubmissionPage(submissions=found[: query.limit], next=following))


@api.get("/submissions/<id>", responses={200: Submission}, security=OPTIONAL_KEY)
def show_submission(path: SubmissionPath) -> Response:
    """Show a submission

    Until it is published, it needs its team's key or an `admin` key.
    """
    return _show(presented_key(), path.id)


@api.get("/submissions/<id>/receipt", responses={200: Receipt, 409: None}, security=OPTIONAL_KEY)
def show_receipt(path: SubmissionPath) -> Response:
    """Get a scored submission's receipt

    On a private suite, only an `admin` key gets the result of each task.
    """
    key, runtime = presented_key(), current_runtime()
    submission = _store().seen_by(key, path.id)
    if submission.status != "scored":
        raise Conflict(f"This submission is {submission.status}. Only one that is scored has a receipt.")
    receipt = SubmissionFiles(runtime.blobs, submission.id).get(Receipt)
    if runtime.client(GenerationClient).describe(submission.suite).private and not (key and key.scope == "admin"):
        return respond(receipts.without_tasks(receipt))
    if is_insider(key, submission.team):
        return respond(receipt)
    return respond(receipts.in_public(receipt, blind=runtime.settings.blind_votes > 0))


@api.post("/submissions/<id>/publish", responses={200: Submission, 409: None}, security=NEEDS_KEY)
def publish_submission(path: SubmissionPath) -> Response:
    """Ask for a scored submission to be published

    It stays private until an operator approves. Asking again changes nothing: a submission that was declined stays
    `declined`, with the operator's `review_note`.
    """
    key = require_key("submit")
    publishing.ask_to_publish(current_runtime(), key, _store().seen_by(key, path.id))
    return _show(key, path.id)


@api.post("/submissions/<id>/review", responses={200: Submission, 409: None}, security=NEEDS_ADMIN_KEY)
def review_submission(path: SubmissionPath, body: Review) -> Response:
    """Approve, decline or withdraw a submission

    Needs an `admin` key. Of an entrant's published submissions for a suite, the one that was sent last stands, in
    whatever order they are approved. Withdrawing it brings back the one before. Each decision is kept in `decisions`.
    """
    key = require_key("admin")
    publishing.decide(current_runtime(), _store().seen_by(key, path.id), body, key.name)
    return _show(key, path.id)


@api.get("/results/submitted", responses={200: SubmissionPage})
def list_submitted_entries(query: StandingQuery) -> Response:
    """List the entries that teams have on a suite's leaderboard

    Each entrant's newest published submission: those scored here, and then those that are only reported.
    """
    suite = current_runtime().client(GenerationClient).describe(query.suite)
    whole = SubmissionPage(submissions=_store().standing(suite.name, suite.conditions_hash))
    return respond_with_page(whole, "submissions", query)


@contextmanager
def _received() -> Iterator[tuple[BinaryIO, dict[str, str]]]:
    """The upload, on disk, and the parameters beside it."""
    request.max_content_length = MAX_UPLOAD_BYTES
    if request.mimetype == "multipart/form-data":
        files = [file for _, file in request.files.items(multi=True)]
        if len(files) != 1:
            raise BadInput("The form needs exactly one file. Zip them if there are several.")
        if not all(request.form):
            raise BadInput("A field of the form has no name. Name it, or leave it out.")
        filled = {name: value for name, value in request.form.items() if value.strip() or name not in request.args}
        source, parameters = files[0].stream, request.args.to_dict() | filled
    else:
        source, parameters = request.stream, request.args.to_dict()
    with tempfile.TemporaryFile() as file:
        shutil.copyfileobj(source, file, MEGABYTE)
        if request.mimetype != "multipart/form-data" and file.tell() < (request.content_length or 0):
            raise BadInput("The upload broke off before its Content-Length. Send it again.")
        yield cast(BinaryIO, file), parameters


def _show(key: Key | None, submission_id: str, status: int = 200) -> Response:
    submission = _store().seen_by(key, submission_id)
    response = respond(submission, status)
    if submission.status in ("accepted", "scoring"):
        response.headers["Retry-After"] = str(POLL_SECONDS)
    return response


@api.after_request
def _forbid_caching(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response


def _store() -> Submissions:
    return Submissions(current_runtime().database)
