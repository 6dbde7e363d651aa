"""Accepting a submission: checking its key and its model's name, and storing it before answering."""

import hashlib
import os
import secrets
import time
from collections.abc import Mapping
from typing import Any, BinaryIO

from pydantic import ValidationError
from sqlmodel import Session, select

from cubemark_runtime.auth.keys import Keys, check_allowed
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import content_hash, explain
from cubemark_schema.errors import BadInput, Conflict, NotFound
from cubemark_schema.keys import Key
from cubemark_schema.submissions import SUBMISSION_ACCEPTED, SUBMISSION_ID_PREFIX, Cover, SubmissionJob, Validation
from cubemark_schema.suites import Suite
from cubemark_schema.text.names import name_skeleton, tidy
from cubemark_scoring.submissions import names
from cubemark_scoring.submissions.files import SubmissionFiles
from cubemark_scoring.submissions.quotas import check_quota
from cubemark_scoring.submissions.tables import NameRow, SubmissionRow
from cubemark_scoring.submissions.task_cache import TaskCache, WrongFingerprint
from cubemark_scoring.submissions.uploads import Upload
from cubemark_scoring.submissions.validation import validate
from cubemark_scoring.track_parts import submission_rules


class Intake:
    """`parameters` is the part of a `Cover` that came in the query or the form."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._task_cache = TaskCache(runtime)

    def dry_run(self, key: Key, file: BinaryIO, parameters: Mapping[str, str]) -> Validation:
        cover, _ = self._admit(key, file, parameters)
        with self._runtime.database.read() as session:
            _claim_on_name(session, key, cover)
        suite, tasks = self._task_cache.load(cover.suite, cover.fingerprint)
        return validate(Upload(file), cover, submission_rules(suite.track), tasks)

    def accept(self, key: Key, file: BinaryIO, parameters: Mapping[str, str], idempotency_key: str | None) -> str:
        """Store the submission and queue its scoring. Returns its id."""
        input_sha256 = sha256_of(file)
        request_hash = content_hash([input_sha256, dict(parameters)])
        database = self._runtime.database
        # A repeat gets its first answer, even if the suite has changed or the quota has run out since.
        with database.read() as session:
            if earlier_id := _earlier_id(session, key, idempotency_key, request_hash):
                return earlier_id
        cover, suite = self._admit(key, file, parameters)
        sender = {"team": key.name, "key_id": key.id, "label": names.label(cover.model, key.name)}
        row = new_row(
            file, input_sha256, cover, suite, **sender, idempotency_key=idempotency_key, request_hash=request_hash
        )
        files = SubmissionFiles(self._runtime.blobs, row.id)
        files.store_input(file)
        try:
            with database.write() as session:
                if not (earlier_id := _earlier_id(session, key, idempotency_key, request_hash)):
                    check_quota(session, key, row, suite.private)
                    session.add_all([row, *_claim_on_name(session, key, cover)])
                    self._runtime.queue.enqueue(session.connection(), SUBMISSION_ACCEPTED, SubmissionJob(id=row.id))
        except Exception:
            # A commit that reports an error may still have happened.
            with database.read() as session:
                if session.get(SubmissionRow, row.id) is None:
                    files.delete()
            raise
        if earlier_id:
            files.delete()
        return earlier_id or row.id

    def _admit(self, key: Key, file: BinaryIO, parameters: Mapping[str, str]) -> tuple[Cover, Suite]:
        document = Upload(file).cover()
        cover = read_cover(document, parameters)
        generation = self._runtime.client(GenerationClient)
        try:
            suite = generation.describe(cover.suite)
        except NotFound as error:
            raise BadInput(str(error)) from None
        check_allowed(key, suite)
        if {cover.fingerprint, parameters.get("fingerprint", cover.fingerprint)} != {suite.fingerprint}:
            raise WrongFingerprint(suite)
        cover = cover.model_copy(update={"model": tidy(cover.model)})
        names.refuse_official(cover.model, generation.official_names())
        teams = [each.name for each in Keys(self._runtime.database).all() if each.scope == "submit"]
        names.refuse_other_teams(cover.model, key.name, teams)
        return cover, suite


def sha256_of(file: BinaryIO) -> str:
    file.seek(0)
    return str(hashlib.file_digest(file, "sha256").hexdigest())  # type: ignore[call-overload]


def new_row(file: BinaryIO, input_sha256: str, cover: Cover, suite: Suite, **more: Any) -> SubmissionRow:
    return SubmissionRow(
        id=f"{SUBMISSION_ID_PREFIX}{secrets.token_hex(10)}",
        input_sha256=input_sha256,
        input_bytes=file.seek(0, os.SEEK_END),
        cover=cover.model_dump(),
        suite=suite.name,
        track=suite.track,
        conditions_hash=suite.conditions_hash,
        created_at=time.time(),
        **more,
    )


def read_cover(document: Mapping[str, Any], parameters: Mapping[str, str]) -> Cover:
    given = {**parameters, **document}
    if str(given.pop("schema_version", 1)) != "1":
        raise BadInput("That schema_version is unknown here. Send 1, in the form that /docs describes.")
    for name in ("suite", "model"):
        if name in parameters and given[name] != parameters[name]:
            raise BadInput(f"The document's `{name}` is not the one given beside it. Make them agree.")
    try:
        return Cover.model_validate(given)
    except ValidationError as error:
        raise BadInput(
            f"{explain(error)[:1000]}. Send a JSON object with suite, fingerprint, model and answers, "
            "or a file with ?suite=...&fingerprint=...&model=... in the address."
        ) from None


def _earlier_id(session: Session, key: Key, idempotency_key: str | None, request_hash: str) -> str | None:
    query = select(SubmissionRow).filter_by(team=key.name, idempotency_key=idempotency_key)
    row = session.exec(query).first() if idempotency_key else None
    if row and row.request_hash != request_hash:
        raise Conflict(f"That Idempotency-Key was used for {row.id}, which differs from this. Send a new one.")
    return row.id if row else None


def _claim_on_name(session: Session, key: Key, cover: Cover) -> list[NameRow]:
    """Return the row that claims the model's name for the team, or no row if the team already has the name."""
    skeleton = name_skeleton(cover.model)
    claim = session.get(NameRow, skeleton)
    if claim and claim.team != key.name:
        raise names.taken_by_another(cover.model)
    return [] if claim else [NameRow(skeleton=skeleton, team=key.name)]
