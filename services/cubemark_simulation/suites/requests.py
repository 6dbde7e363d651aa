"""Requests for private suites: taking one, reporting on it, and carrying it out."""

import secrets
import time
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from sqlmodel import select

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.jobs.queue import HandBack
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import JsonObject, checked
from cubemark_schema.errors import BadInput, Conflict, NotFound, RateLimited
from cubemark_schema.generated_suites import (
    MAX_SEED,
    SUITE_REQUESTED,
    GeneratedSuite,
    SuiteMaterial,
    SuiteRequest,
    SuiteRequested,
)
from cubemark_schema.tracks import track_named
from cubemark_simulation.suites.parts import SimulationPart
from cubemark_simulation.tables import SuiteRequestRow

MAX_WAITING = 20
LEAST_SAFE_SEED = 10**10
PROGRESS_SECONDS = 1

_SHORT_SEED = "The seed is short enough to guess, and it gives away every answer. Use a longer one, or leave it out."
_GIVEN_UP = "Its job failed on every delivery. `cubemark jobs list` says why. Send the request again to try afresh."


class SuiteRequests:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._database = runtime, runtime.database
        self._generation = runtime.client(GenerationClient)

    def start(self, track: str, request: SuiteRequest) -> GeneratedSuite:
        """Queue a request. Sending the same request again starts nothing, unless the first has failed."""
        task_count = _part(track).count_tasks(request)
        options_hash = self._runtime.keyed_hash(f"suite request {track} {request.model_dump_json()}")
        seed = secrets.randbelow(MAX_SEED) if request.seed is None else request.seed
        # The seed is written as text, which no reader of JSON rounds.
        options = request.model_dump(mode="json") | {"seed": str(seed)}
        job = SuiteRequested(id=secrets.token_hex(8), track=track, request=options)
        status = GeneratedSuite(
            name=request.name,
            track=track,
            state="queued",
            task_count=task_count,
            warnings=[_SHORT_SEED] * (seed < LEAST_SAFE_SEED),
            requested_at=datetime.now(UTC),
        )
        is_taken = self._is_a_suite(request.name)
        with self._database.write() as session:
            waiting, earlier = self._live_job_ids(), session.get(SuiteRequestRow, request.name)
            if earlier and (standing := _status(earlier, waiting)).state != "failed":
                if earlier.options_hash == options_hash:
                    return standing
                is_taken = True
            if is_taken:
                raise Conflict(f"There is already a suite named {request.name}. Choose another name.")
            if len(waiting) >= MAX_WAITING:
                raise RateLimited(f"{MAX_WAITING} suites are waiting to be generated. Try again when one is done.", 60)
            stored = status.model_dump(mode="json")
            session.merge(SuiteRequestRow(name=request.name, job_id=job.id, options_hash=options_hash, status=stored))
            self._runtime.queue.enqueue(session.connection(), SUITE_REQUESTED, job)
        return status

    def statuses(self, name: str | None = None) -> list[GeneratedSuite]:
        """How far every request has got, newest first, or only the request for one suite."""
        query = select(SuiteRequestRow).filter_by(name=name) if name else select(SuiteRequestRow)
        # It takes the write lock, so that no job starts or ends between the two reads and is taken for dead.
        with self._database.write() as session:
            waiting = self._live_job_ids()
            found = [_status(row, waiting) for row in session.exec(query)]
        return sorted(found, key=lambda status: status.requested_at, reverse=True)

    def carry_out(self, payload: JsonObject) -> None:
        """Generate and store a suite. A second delivery makes the same tasks, and storing them changes nothing."""
        job = SuiteRequested.model_validate(payload)
        if not (status := self._update(job, state="running", progress=0)):
            return
        part, update, told_at = _part(job.track), partial(self._update, job), time.monotonic()

        def tell_progress(share: float) -> None:
            nonlocal told_at
            if self._runtime.stopping.is_set():
                raise HandBack
            if time.monotonic() - told_at > PROGRESS_SECONDS:
                update(progress=round(share, 3))
                told_at = time.monotonic()

        try:
            request = checked(part.request, **job.request)
            assert request.seed is not None
            material, warnings = part.generate(request, request.seed, tell_progress)
            suite = self._generation.add_private_suite(
                SuiteMaterial(name=request.name, track=job.track, description=request.description, material=material)
            )
        except BadInput as error:
            # Its words may quote a task, so they go to the operator and not to the log.
            update(state="failed", detail=str(error))
        else:
            update(state="finished", progress=1, fingerprint=suite.fingerprint, warnings=[*status.warnings, *warnings])

    def _update(self, job: SuiteRequested, **changes: object) -> GeneratedSuite | None:
        """Changes nothing, and returns None, if the request has ended or a later one has taken its place."""
        with self._database.write() as session:
            row = session.exec(select(SuiteRequestRow).filter_by(job_id=job.id)).first()
            if not row or row.status["state"] in ("finished", "failed"):
                return None
            status = GeneratedSuite.model_validate(row.status | changes, extra="ignore")
            row.status = status.model_dump(mode="json")
            return status

    def _live_job_ids(self) -> set[object]:
        return {job["id"] for job in self._runtime.queue.payloads(SUITE_REQUESTED)}

    def _is_a_suite(self, name: str) -> bool:
        with suppress(NotFound):
            return bool(self._generation.describe_in_full(name))
        return False


def _part(track: str) -> SimulationPart:
    part: SimulationPart = track_named(track).part("simulation")
    return part


def _status(row: SuiteRequestRow, waiting: set[object]) -> GeneratedSuite:
    status = GeneratedSuite.model_validate(row.status, extra="ignore")
    is_dead = status.state in ("queued", "running") and row.job_id not in waiting
    return status.model_copy(update={"state": "failed", "detail": _GIVEN_UP}) if is_dead else status
