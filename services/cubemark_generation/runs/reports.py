"""Reading runs back, for the operator or for the public."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from cubemark_generation.runs.plans import Plan
from cubemark_generation.runs.run_states import find_run
from cubemark_generation.runs.scores import with_scores
from cubemark_generation.runs.side_calls import findings, probe_subject, probes_of
from cubemark_generation.tables import AttemptRow, ModelRow, RunRow, RunSampleRow, SampleRow, SideCallRow, SuiteRow
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.jobs.queue import Queue
from cubemark_runtime.spending.batch_store import waiting_batches
from cubemark_runtime.spending.budgets import unanswered
from cubemark_runtime.storage.database import Database
from cubemark_schema.errors import NotFound
from cubemark_schema.models import Usage
from cubemark_schema.runs import (
    RUN_REQUESTED,
    Attempt,
    Result,
    Run,
    RunDetail,
    RunRequested,
    Sample,
    Spending,
    Unanswered,
)
from cubemark_schema.totals import total_usage, total_usd
from cubemark_schema.tracks import track_named

_MOST_UNANSWERED = 50
_SPENT = ("usage", "seconds", "cost_usd")
_CITED = {"suite", "fingerprint", "model", "settings", "provenance", "version"}


class Reports:
    """Only the `operator` sees addresses, error texts and the samples of private suites.

    Runs and samples have their scores if it is given the `scoring` service.
    """

    def __init__(self, database: Database, *, operator: bool, scoring: ScoringClient | None = None) -> None:
        self._scoring = scoring
        self._database = database
        self._operator = operator

    def runs(
        self, suite: str | None = None, model: str | None = None, offset: int = 0, limit: int | None = None
    ) -> list[Run]:
        """Newest first."""
        query = select(RunRow).join(ModelRow).order_by(col(RunRow.started_at).desc(), RunRow.id)
        if suite:
            query = query.where(RunRow.suite == suite)
        if model:
            query = query.where(ModelRow.label == model)
        queued = self._queued()
        with self._database.read() as session:
            rows = session.exec(query.offset(offset).limit(limit)).all()
        return [self._read(row, queued)[0] for row in rows]

    def detail(self, run_id: str) -> RunDetail:
        with self._database.read() as session:
            row = find_run(session, run_id)
            hidden = session.get_one(SuiteRow, row.suite).private and not self._operator
        run, samples = self._read(row, self._queued())
        return RunDetail(run=run, conditions={} if hidden else row.conditions, samples=None if hidden else samples)

    def of_plan(self, plan: Plan) -> list[Run]:
        """The plan's runs, counting only the samples that it asks for."""
        asked: dict[str, set[str]] = defaultdict(set)
        for sample in plan.samples:
            asked[sample.run.id].add(sample.id)
        queued = self._queued()
        with self._database.read() as session:
            rows = [find_run(session, run.id) for run in plan.runs]
        return [self._read(row, queued, asked[row.id])[0] for row in rows]

    def attempts(self, sample_id: str) -> list[Attempt]:
        """Raw prompts and replies: the caller has to check that the operator is asking."""
        query = select(AttemptRow).where(AttemptRow.sample_id == sample_id).order_by(col(AttemptRow.number))
        with self._database.read() as session:
            if session.get(SampleRow, sample_id) is None:
                raise NotFound(f"There is no sample {sample_id[:40]!r}. A run's details list its samples.")
            return [Attempt.model_validate(row, from_attributes=True) for row in session.exec(query)]

    def unanswered(self, sample_id: str) -> list[Unanswered]:
        """The latest requests that left no usable reply. As with `attempts`, they are for the operator."""
        with self._database.connect() as connection:
            return unanswered(connection, [sample_id])[sample_id][-_MOST_UNANSWERED:]

    def results(self, run_id: str, *, replies: bool = False) -> Iterator[Result]:
        detail = self.detail(run_id)
        cited = detail.run.model_dump(include=_CITED)
        for sample in detail.samples or []:
            attempts = self.attempts(sample.id) if replies else None
            yield Result(**dict(sample), **cited, run_id=run_id, attempts=attempts)

    def _read(self, row: RunRow, queued: set[str], only: Collection[str] | None = None) -> tuple[Run, list[Sample]]:
        its_tasks = select(SampleRow.id, SampleRow.task_hash).join(RunSampleRow).where(RunSampleRow.run_id == row.id)
        with self._database.read() as session:
            samples = [sample for sample in self._samples(session, row.id) if only is None or sample.id in only]
            run = self._summarise(session, session.get_one(RunRow, row.id), samples, queued)
            task_hashes = dict(session.exec(its_tasks).all()) if self._scoring else {}
        return with_scores(self._scoring, run, samples, task_hashes) if self._scoring else (run, samples)

    def _summarise(self, session: Session, row: RunRow, samples: list[Sample], queued: set[str]) -> Run:
        model = session.get_one(ModelRow, row.model_id)
        outcomes = Counter(sample.outcome for sample in samples if sample.outcome)
        pending = len(samples) - outcomes.total()
        active = row.active_until > time.time() and row.stop_reason != "cancelled"
        # After any other stop, its job is not delivered again.
        awaited = row.id in queued and row.stop_reason in (None, "interrupted", "error")
        state = "finished" if not pending else "running" if active or awaited else "stopped"
        probes, probing = _probing(session, row) if track_named(row.track).uses_tools else ([], [])
        its_samples = select(RunSampleRow.sample_id).where(RunSampleRow.run_id == row.id)
        batches = waiting_batches(session.connection(), its_samples) if pending else []
        return Run(
            **dict(_total([*samples, *probing])),
            **row.model_dump(
                include={"id", "suite", "track", "fingerprint", "conditions_hash", "version", "started_at"}
            ),
            model=model.label,
            settings=(model.settings if self._operator else model.public_settings) | findings(probes),
            provenance=model.provenance,
            state=state,
            queued=state == "running" and not active,
            # A process that was killed left no reason.
            stop_reason=(row.stop_reason or "interrupted") if state == "stopped" else None,
            stop_detail=row.stop_detail if state == "stopped" and self._operator else None,
            warnings=row.warnings,
            succeeded=outcomes["succeeded"],
            failed=outcomes.total() - outcomes["succeeded"],
            pending=pending,
            outcomes=outcomes,
            waiting=sum(batch.lines for batch in batches),
            waiting_usd=total_usd(batch.worst_usd for batch in batches),
            batch_ids=[batch.provider_id for batch in batches if batch.provider_id and self._operator],
        )

    def _queued(self) -> set[str]:
        """The runs that a job has yet to finish with."""
        jobs = map(RunRequested.model_validate, Queue(self._database).payloads(RUN_REQUESTED))
        return {run_id for job in jobs for run_id in job.run_ids}

    def _samples(self, session: Session, run_id: str) -> list[Sample]:
        its_samples = select(RunSampleRow.sample_id).where(RunSampleRow.run_id == run_id)
        calls, errors = defaultdict(list), {}
        figures = map(col, (AttemptRow.usage, AttemptRow.seconds, AttemptRow.cost_usd, AttemptRow.error))
        attempts = select_columns(col(AttemptRow.sample_id), *figures).where(col(AttemptRow.sample_id).in_(its_samples))
        for call in session.connection().execute(attempts.order_by(col(AttemptRow.number))):
            calls[call.sample_id].append(
                Spending(calls=1, usage=call.usage, seconds=call.seconds, cost_usd=call.cost_usd)
            )
            errors[call.sample_id] = call.error
        failed = unanswered(session.connection(), its_samples)
        rows = session.exec(
            select(SampleRow, RunSampleRow.task_id)
            .join(RunSampleRow)
            .where(RunSampleRow.run_id == run_id)
            .order_by(col(RunSampleRow.position), RunSampleRow.task_id, col(SampleRow.repeat))
        )
        samples = []
        for row, task_id in rows:
            error = failed[row.id][-1].detail if failed[row.id] and not row.outcome else errors.get(row.id)
            samples.append(
                Sample(
                    **dict(_total([*calls[row.id], *map(_lost, failed[row.id])])),
                    **row.model_dump(include={"id", "repeat", "outcome", "failure", "result"}),
                    task_id=task_id,
                    error=error if self._operator and row.outcome != "succeeded" else None,
                )
            )
        return samples


def _probing(session: Session, run: RunRow) -> tuple[list[SideCallRow], list[Spending]]:
    probes, subject = probes_of(session, run.model_id, run.draw), probe_subject(run.model_id, run.draw)
    replies = [probe.reply for probe in probes if probe.reply]
    answered = [Spending(calls=1, **{name: reply[name] for name in _SPENT}) for reply in replies]
    return probes, [*answered, *map(_lost, unanswered(session.connection(), [subject])[subject])]


def _lost(request: Unanswered) -> Spending:
    figures = request.model_dump(include={"cost_usd", "possibly_billed_usd"})
    return Spending(calls=0, usage=Usage(), seconds=0, lost_calls=int(request.billed), **figures)


def _total(parts: Sequence[Spending]) -> Spending:
    return Spending(
        calls=sum(part.calls for part in parts),
        usage=total_usage([part.usage for part in parts]),
        seconds=round(sum(part.seconds for part in parts), 3),
        cost_usd=total_usd(part.cost_usd for part in parts),
        lost_calls=sum(part.lost_calls for part in parts),
        possibly_billed_usd=round(sum(part.possibly_billed_usd for part in parts), 10),
    )
