"""Reading runs back, for the operator or for the public."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from sqlmodel import Session, col, select

from cubemark_generation.runs.plans import Plan
from cubemark_generation.runs.side_calls import findings, probes_of
from cubemark_generation.tables import AttemptRow, ModelRow, RunRow, RunSampleRow, SampleRow, SuiteRow
from cubemark_runtime.storage.database import Database
from cubemark_schema.errors import NotFound
from cubemark_schema.runs import Attempt, Result, Run, RunDetail, Sample, Spending
from cubemark_schema.totals import total_usage, total_usd
from cubemark_schema.tracks import track_named

_SPENT = ("usage", "seconds", "cost_usd")
_CITED = {"suite", "fingerprint", "model", "settings", "provenance", "version"}


def find_run(session: Session, run_id: str) -> RunRow:
    if row := session.get(RunRow, run_id):
        return row
    raise NotFound(f"There is no run {run_id[:40]!r}. `cubemark runs` lists them.")


class Reports:
    """Only the `operator` sees addresses, error texts and the samples of private suites."""

    def __init__(self, database: Database, *, operator: bool) -> None:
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
        with self._database.read() as session:
            rows = session.exec(query.offset(offset).limit(limit)).all()
            return [self._summarise(session, row, _samples(session, row.id)) for row in rows]

    def detail(self, run_id: str) -> RunDetail:
        with self._database.read() as session:
            row = find_run(session, run_id)
            samples = _samples(session, row.id)
            hidden = session.get_one(SuiteRow, row.suite).private and not self._operator
            run = self._summarise(session, row, samples)
        return RunDetail(run=run, conditions={} if hidden else row.conditions, samples=None if hidden else samples)

    def of_plan(self, plan: Plan) -> list[Run]:
        """The plan's runs, counting only the samples that it asks for."""
        asked = {(sample.run.id, sample.id) for sample in plan.samples}
        with self._database.read() as session:
            return [
                self._summarise(
                    session,
                    find_run(session, run.id),
                    [sample for sample in _samples(session, run.id) if (run.id, sample.id) in asked],
                )
                for run in plan.runs
            ]

    def attempts(self, sample_id: str) -> list[Attempt]:
        """Raw prompts and replies: the caller has to check that the operator is asking."""
        query = select(AttemptRow).where(AttemptRow.sample_id == sample_id).order_by(col(AttemptRow.number))
        with self._database.read() as session:
            if session.get(SampleRow, sample_id) is None:
                raise NotFound(f"There is no sample {sample_id[:40]!r}. A run's details list its samples.")
            return [Attempt.model_validate(row, from_attributes=True) for row in session.exec(query)]

    def results(self, run_id: str, *, replies: bool = False) -> Iterator[Result]:
        detail = self.detail(run_id)
        cited = detail.run.model_dump(include=_CITED)
        for sample in detail.samples or []:
            attempts = self.attempts(sample.id) if replies else None
            yield Result(**dict(sample), **cited, run_id=run_id, attempts=attempts)

    def _summarise(self, session: Session, row: RunRow, samples: list[Sample]) -> Run:
        model = session.get_one(ModelRow, row.model_id)
        outcomes = Counter(sample.outcome for sample in samples if sample.outcome)
        pending = len(samples) - outcomes.total()
        state = "finished" if not pending else "running" if row.active_until > time.time() else "stopped"
        probes = probes_of(session, row.model_id, row.draw) if track_named(row.track).uses_tools else []
        replies = [probe.reply for probe in probes if probe.reply]
        probing = [Spending(calls=1, **{name: reply[name] for name in _SPENT}) for reply in replies]
        return Run(
            **dict(_total([*samples, *probing])),
            **row.model_dump(
                include={"id", "suite", "track", "fingerprint", "conditions_hash", "version", "started_at"}
            ),
            model=model.label,
            settings=(model.settings if self._operator else model.public_settings) | findings(probes),
            provenance=model.provenance,
            state=state,
            # A process that was killed left no reason.
            stop_reason=(row.stop_reason or "interrupted") if state == "stopped" else None,
            stop_detail=row.stop_detail if state == "stopped" and self._operator else None,
            succeeded=outcomes["succeeded"],
            failed=outcomes.total() - outcomes["succeeded"],
            pending=pending,
            outcomes=outcomes,
        )


def _samples(session: Session, run_id: str) -> list[Sample]:
    calls = defaultdict(list)
    for sample_id, usage, seconds, cost_usd in session.exec(
        select(AttemptRow.sample_id, AttemptRow.usage, AttemptRow.seconds, AttemptRow.cost_usd)
        .join(RunSampleRow, col(RunSampleRow.sample_id) == AttemptRow.sample_id)
        .where(RunSampleRow.run_id == run_id)
    ):
        calls[sample_id].append(Spending(calls=1, usage=usage, seconds=seconds, cost_usd=cost_usd))
    rows = session.exec(
        select(SampleRow, RunSampleRow.task_id)
        .join(RunSampleRow)
        .where(RunSampleRow.run_id == run_id)
        .order_by(col(RunSampleRow.position), RunSampleRow.task_id, col(SampleRow.repeat))
    )
    return [
        Sample(
            **dict(_total(calls[row.id])),
            **row.model_dump(include={"id", "repeat", "outcome", "failure", "result"}),
            task_id=task_id,
        )
        for row, task_id in rows
    ]


def _total(parts: Sequence[Spending]) -> Spending:
    return Spending(
        calls=sum(part.calls for part in parts),
        usage=total_usage([part.usage for part in parts]),
        seconds=round(sum(part.seconds for part in parts), 3),
        cost_usd=total_usd(part.cost_usd for part in parts),
    )
