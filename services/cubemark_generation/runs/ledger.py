"""The durable record of samples: who is working on one, what was paid for, and how it ended."""

import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import bindparam, insert
from sqlalchemy import select as select_columns
from sqlmodel import col, func, select, update

from cubemark_generation.runs.side_calls import abilities_of, findings, probes_of
from cubemark_generation.tables import AttemptRow, ModelRow, RunRow, SampleRow, SideCallRow
from cubemark_generation.tracks.base import Verdict
from cubemark_runtime.jobs.queue import LEASE_SECONDS
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import Unavailable
from cubemark_schema.models import ModelSpec, Prompt, Reply
from cubemark_schema.runs import StopReason
from cubemark_schema.samples import SampleFinished
from cubemark_schema.scene.runs import Abilities
from cubemark_schema.totals import total_usd
from cubemark_schema.tracks import track_named

KEEP_TRIES = 5
"""To store a paid reply. Each waits a while for a database that is restarting."""

# Built once: they run for every sample, and building a statement takes longer than running it.
_THE_SAMPLE = col(SampleRow.id) == bindparam("sample")
_ITS_ATTEMPTS = col(AttemptRow.sample_id) == bindparam("sample")
_SAMPLE = select_columns(SampleRow, col(ModelRow.label), col(ModelRow.provenance)).join(ModelRow).where(_THE_SAMPLE)
_CHANGE_SAMPLE = update(SampleRow).where(_THE_SAMPLE)
_REPLIES = select(AttemptRow.number, AttemptRow.reply).where(_ITS_ATTEMPTS).order_by(col(AttemptRow.number))
_COSTS = select(AttemptRow.cost_usd).where(_ITS_ATTEMPTS)
_ANSWER_TIMES = select(AttemptRow.number, AttemptRow.answered_at).where(_ITS_ATTEMPTS)
_ADD_ATTEMPT = insert(AttemptRow)


class Ledger:
    """`holder` names the process at work. Its hold on a sample lapses soon after it dies."""

    def __init__(self, runtime: Runtime, holder: str) -> None:
        self._database = runtime.database
        self._queue = runtime.queue
        self._holder = holder

    def claim(self, sample_id: str) -> Literal["claimed", "held", "finished"]:
        with self._database.begin() as transaction:
            row = transaction.execute(_SAMPLE, {"sample": sample_id}).one()
            if row.outcome is not None:
                return "finished"
            if row.held_until > time.time():
                return "held"
            # A holder that waited out a restart of the database may still have a call in flight.
            if row.held_until and self._database.seconds_up(transaction) < LEASE_SECONDS:
                return "held"
            hold = {"holder": self._holder, "held_until": time.time() + LEASE_SECONDS}
            transaction.execute(_CHANGE_SAMPLE, {"sample": sample_id, **hold})
            return "claimed"

    def renew(self, run_ids: Collection[str]) -> None:
        self._hold_until(time.time() + LEASE_SECONDS, run_ids)

    def release(self, run_ids: Collection[str], reason: StopReason | None, detail: str | None) -> None:
        self._hold_until(0, run_ids, stop_reason=reason, stop_detail=detail)

    def paid_replies(self, sample_id: str) -> list[tuple[int, Reply]]:
        """Each with its attempt's number."""
        with self._database.connect() as connection:
            rows = connection.execute(_REPLIES, {"sample": sample_id}).all()
        return [(number, Reply.model_validate(reply)) for number, reply in rows]

    def charged_usd(self, batch_id: str) -> float:
        with self._database.read() as session:
            on_samples = session.scalar(select(func.sum(AttemptRow.charged_usd)).where(AttemptRow.batch_id == batch_id))
            aside = session.scalar(select(func.sum(SideCallRow.charged_usd)).where(SideCallRow.batch_id == batch_id))
        return (on_samples or 0) + (aside or 0)

    def abilities(self, sample_id: str) -> Abilities:
        with self._database.read() as session:
            sample = session.get_one(SampleRow, sample_id)
            spec = ModelSpec.model_validate(session.get_one(ModelRow, sample.model_id).spec)
            return abilities_of(spec, findings(probes_of(session, sample.model_id, sample.draw)))

    def result(self, sample_id: str) -> JsonObject | None:
        with self._database.read() as session:
            return session.get_one(SampleRow, sample_id).result

    def keep(self, sample_id: str, batch_id: str, prompt: Prompt, reply: Reply, charged_usd: float) -> int:
        """Store a reply, and return its attempt's number. It is kept even if the hold on its sample has lapsed."""
        attempt = {
            "sample_id": sample_id,
            "batch_id": batch_id,
            "usage": reply.usage.model_dump() if reply.usage else None,
            "cost_usd": reply.cost_usd,
            "charged_usd": charged_usd,
            "seconds": reply.seconds,
            "answered_at": time.time(),
            "prompt": prompt.model_dump(mode="json"),
            "reply": reply.model_dump(mode="json"),
        }
        for _ in range(KEEP_TRIES - 1):
            with suppress(Unavailable):
                return self._add(sample_id, attempt)
        return self._add(sample_id, attempt)

    def mark(self, sample_id: str, number: int, failure: str | None, error: str | None) -> None:
        """Record what was wrong with an attempt."""
        attempt = update(AttemptRow).where(col(AttemptRow.sample_id) == sample_id, col(AttemptRow.number) == number)
        with self._database.begin() as transaction:
            transaction.execute(attempt.values(failure=failure, error=error))

    def finish(self, sample_id: str, track: str, verdict: Verdict, attempts: int) -> None:
        """Store a verdict and, in the same transaction, the job that tells the track's leaderboard."""
        result = verdict.result.model_dump(mode="json") if verdict.result else None
        with self._database.begin() as transaction:
            row = transaction.execute(_SAMPLE, {"sample": sample_id}).one()
            costs = transaction.scalars(_COSTS, {"sample": sample_id}).all()
            # The latest sample stands on a leaderboard. A rescored one replaces itself, but not a fresher draw.
            finished_at = row.finished_at + 0.001 if row.finished_at else time.time()
            ending = {
                "outcome": verdict.outcome,
                "failure": verdict.failure,
                "result": result,
                "finished_at": finished_at,
            }
            transaction.execute(_CHANGE_SAMPLE, {"sample": sample_id, "holder": None, **ending})
            news = SampleFinished(
                sample_id=row.id,
                track=track,
                conditions_hash=row.conditions_hash,
                task_hash=row.task_hash,
                model=row.label,
                provenance=row.provenance,
                repeat=row.repeat,
                outcome=verdict.outcome,
                failure=verdict.failure,
                attempts=attempts,
                result=result,
                cost_usd=total_usd(costs),
                finished_at=datetime.fromtimestamp(finished_at, UTC),
            )
            for kind in track_named(track).sample_jobs.values():
                self._queue.enqueue(transaction, kind, news)

    def _add(self, sample_id: str, attempt: Mapping[str, object]) -> int:
        with self._database.begin() as transaction:
            earlier: Sequence[Any] = transaction.execute(_ANSWER_TIMES, {"sample": sample_id}).all()
            for row in earlier:
                # A commit that reported an error may still have happened.
                if row.answered_at == attempt["answered_at"]:
                    return int(row.number)
            number = max((int(row.number) for row in earlier), default=0) + 1
            transaction.execute(_ADD_ATTEMPT, {"number": number, **attempt})
        return number

    def _hold_until(self, moment: float, run_ids: Collection[str], **run_values: str | None) -> None:
        samples = update(SampleRow).where(col(SampleRow.holder) == self._holder)
        runs = update(RunRow).where(col(RunRow.id).in_(run_ids))
        with self._database.begin() as transaction:
            transaction.execute(samples.values(held_until=moment))
            transaction.execute(runs.values(active_until=moment, **run_values))
