"""Reading runs back, for the operator or for the public."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from cubemark_generation.runs.plans import Plan
from cubemark_generation.runs.probe_records import findings, probe_subject
from cubemark_generation.runs.run_states import find_run
from cubemark_generation.runs.scores import RunScorer
from cubemark_generation.runs.totals import (
    IN_RUN_ORDER,
    RunTotals,
    SampleRequests,
    calls_by_sample,
    lost_spending,
    sample_ids_of,
    stored_totals,
    total_spending,
    totals_of,
)
from cubemark_generation.tables import AttemptRow, ModelRow, RunRow, RunSampleRow, SampleRow, SideCallRow, SuiteRow
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.jobs.queue import Queue
from cubemark_runtime.spending.batch_store import waiting_batches
from cubemark_runtime.spending.budgets import unanswered
from cubemark_runtime.storage.database import Database
from cubemark_runtime.tables import BatchLineRow
from cubemark_schema.errors import NotFound
from cubemark_schema.runs import (
    RUN_REQUESTED,
    Attempt,
    Result,
    Run,
    RunDetail,
    RunRequested,
    RunScores,
    Sample,
    Spending,
    Unanswered,
)
from cubemark_schema.totals import total_usd
from cubemark_schema.tracks import track_named

_MOST_UNANSWERED = 50
_SPENT = ("usage", "seconds", "cost_usd")
_FROM_ROW = ("id", "suite", "track", "fingerprint", "conditions_hash", "version", "started_at", "warnings")
_CITED = {"suite", "fingerprint", "model", "settings", "provenance", "version"}


class Reports:
    """Only the `operator` sees addresses, error texts and the samples of private suites.

    Runs and samples have their scores if it is given the `scoring` service.
    """

    def __init__(self, database: Database, *, operator: bool, scoring: ScoringClient | None = None) -> None:
        self._scorer = RunScorer(database, scoring) if scoring else None
        self._database = database
        self._operator = operator

    def runs(
        self, suite: str | None = None, model: str | None = None, offset: int = 0, limit: int | None = None
    ) -> list[Run]:
        """Newest first. Their figures are stored, so only the samples of runs that have changed are read."""
        query = select(RunRow).join(ModelRow).order_by(col(RunRow.started_at).desc(), RunRow.id)
        query = query.where(col(RunRow.withdrawn_at).is_(None))
        if suite:
            query = query.where(RunRow.suite == suite)
        if model:
            query = query.where(ModelRow.label == model)
        with self._database.read() as session:
            rows = session.exec(query.offset(offset).limit(limit)).all()
        runs = self._describe(rows, stored_totals(self._database, rows))
        scores = self._scorer.stored(runs, {row.id: row.model_id for row in rows}) if self._scorer else {}
        return [_with_score(run, scores[run.id]) if run.id in scores else run for run in runs]

    def detail(self, run_id: str) -> RunDetail:
        with self._database.read() as session:
            row = find_run(session, run_id)
            hidden = session.get_one(SuiteRow, row.suite).private and not self._operator
            samples = self._samples(session, row.id)
        [run] = self._describe([row], {row.id: RunTotals.of(samples)})
        if self._scorer and (scores := self._scorer.with_samples(run)).samples:
            run = _with_score(run, scores)
            samples = [sample.model_copy(update={"score": scores.samples.get(sample.id)}) for sample in samples]
        return RunDetail(
            run=run,
            conditions={} if hidden else row.conditions,
            samples=None if hidden else samples,
            judge_bill=self._scorer.judge_bill(run) if self._scorer else None,
        )

    def of_plan(self, plan: Plan) -> list[Run]:
        """The plan's runs, counting only the samples that it asks for."""
        asked: dict[str, set[str]] = defaultdict(set)
        for sample in plan.samples:
            asked[sample.run.id].add(sample.id)
        with self._database.read() as session:
            rows = [find_run(session, run.id) for run in plan.runs]
            totals = {row.id: totals_of(session.connection(), row.id, asked[row.id]) for row in rows}
        runs = self._describe(rows, totals)
        return [
            _with_score(run, self._scorer.with_samples(run, asked[run.id])) if self._scorer else run for run in runs
        ]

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

    def _describe(self, rows: Sequence[RunRow], totals: Mapping[str, RunTotals]) -> list[Run]:
        """What changes without any sample changing is read each time, in a few queries for all the runs."""
        queued, runs = self._queued(), []
        with self._database.read() as session:
            wanted = select(ModelRow).where(col(ModelRow.id).in_({row.model_id for row in rows}))
            models = {model.id: model for model in session.exec(wanted)}
            probes, probing = _probing(session, [row for row in rows if track_named(row.track).uses_tools])
            has_batches = session.scalar(select(BatchLineRow.subject).limit(1)) is not None
            for row in rows:
                model, (spending, outcomes, pending) = models[row.model_id], totals[row.id]
                active = row.active_until > time.time() and row.stop_reason != "cancelled"
                # After any other stop, its job is not delivered again.
                awaited = row.id in queued and row.stop_reason in (None, "interrupted", "error")
                state = "finished" if not pending else "running" if active or awaited else "stopped"
                batches = (
                    waiting_batches(session.connection(), sample_ids_of(row.id)) if pending and has_batches else []
                )
                succeeded = outcomes.get("succeeded", 0)
                run = Run(
                    **vars(total_spending([spending, *probing[row.id]]) if probing[row.id] else spending),
                    **{name: getattr(row, name) for name in _FROM_ROW},
                    model=model.label,
                    settings=(model.settings if self._operator else model.public_settings) | findings(probes[row.id]),
                    provenance=model.provenance,
                    state=state,
                    queued=state == "running" and not active,
                    # A process that was killed left no reason.
                    stop_reason=(row.stop_reason or "interrupted") if state == "stopped" else None,
                    stop_detail=row.stop_detail if state == "stopped" and self._operator else None,
                    succeeded=succeeded,
                    failed=sum(outcomes.values()) - succeeded,
                    pending=pending,
                    outcomes=outcomes,
                    waiting=sum(batch.lines for batch in batches),
                    waiting_usd=total_usd(batch.worst_usd for batch in batches),
                    batch_ids=[batch.provider_id for batch in batches if batch.provider_id and self._operator],
                )
                runs.append(run)
        return runs

    def _queued(self) -> set[str]:
        """The runs that a job has yet to finish with. A later release's job may have options that this one lacks."""
        payloads = Queue(self._database).payloads(RUN_REQUESTED)
        return {run_id for job in payloads for run_id in RunRequested.model_validate(job, extra="ignore").run_ids}

    def _samples(self, session: Session, run_id: str) -> list[Sample]:
        calls, uncalled = calls_by_sample(session.connection(), run_id), SampleRequests(total_spending([]), None, None)
        columns = [getattr(SampleRow, name) for name in ("id", "repeat", "outcome", "failure", "result")]
        query = select_columns(*columns, col(RunSampleRow.task_id)).select_from(SampleRow).join(RunSampleRow)
        samples = []
        for row in session.connection().execute(query.filter_by(run_id=run_id).order_by(*IN_RUN_ORDER)).mappings():
            spending, last_error, last_failure = calls.get(row["id"], uncalled)
            error = last_failure if last_failure is not None and not row["outcome"] else last_error
            shown = error if self._operator and row["outcome"] != "succeeded" else None
            samples.append(Sample(**vars(spending), **row, error=shown))
        return samples


def _with_score(run: Run, scores: RunScores) -> Run:
    return run.model_copy(update={"score": scores.score, "score_name": scores.score_name})


def _probing(
    session: Session, runs: Sequence[RunRow]
) -> tuple[Mapping[str, list[SideCallRow]], Mapping[str, list[Spending]]]:
    """The probes of each run's model, and what they took."""
    probes: dict[str, list[SideCallRow]] = defaultdict(list)
    spent: dict[str, list[Spending]] = defaultdict(list)
    if runs:
        subjects, by_draw = {run.id: probe_subject(run.model_id, run.draw) for run in runs}, defaultdict(list)
        query = select(SideCallRow).where(col(SideCallRow.model_id).in_({run.model_id for run in runs}))
        for probe in session.exec(query.order_by(col(SideCallRow.id))):
            by_draw[probe.model_id, probe.draw].append(probe)
        lost = unanswered(session.connection(), set(subjects.values()))
        for run in runs:
            probes[run.id] = by_draw[run.model_id, run.draw]
            replies = [probe.reply for probe in probes[run.id] if probe.reply]
            spent[run.id] = [Spending(calls=1, **{name: reply[name] for name in _SPENT}) for reply in replies]
            spent[run.id] += map(lost_spending, lost[subjects[run.id]])
    return probes, spent
