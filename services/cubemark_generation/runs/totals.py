"""Adding up what a run's samples took and how they ended. The totals are stored, so that a list reads no sample."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, select
from sqlmodel import col

from cubemark_generation.tables import AttemptRow, RunRow, RunSampleRow, SampleRow
from cubemark_runtime.spending.budgets import unanswered
from cubemark_runtime.storage.database import Database
from cubemark_runtime.storage.summaries import DoNotStore, Summaries, SummaryId
from cubemark_runtime.tables import UnansweredRow
from cubemark_schema.models import Usage
from cubemark_schema.runs import Sample, Spending, Unanswered
from cubemark_schema.samples import Outcome
from cubemark_schema.totals import total_usage, total_usd

IN_RUN_ORDER = (col(RunSampleRow.position), col(RunSampleRow.task_id), col(SampleRow.repeat))


class RunTotals(NamedTuple):
    spending: Spending
    outcomes: dict[Outcome, int]
    pending: int

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> "RunTotals":
        outcomes = Counter(sample.outcome for sample in samples if sample.outcome)
        return cls(total_spending(samples), dict(outcomes), len(samples) - outcomes.total())


class SampleRequests(NamedTuple):
    """One sample's requests."""

    spending: Spending
    last_error: str | None
    """What was wrong with its last reply."""
    last_failure: str | None
    """Why the last request that left no reply did so."""


def run_summary_id(run_id: str, model_id: str, conditions_hash: str, name: str, version: str = "") -> SummaryId:
    """Runs share samples, so a change to any of the entrant's samples under these conditions deletes the summary."""
    return SummaryId(f"{model_id}/{conditions_hash}", f"{run_id} {name}", version)


def stored_totals(database: Database, runs: Sequence[RunRow]) -> dict[str, RunTotals]:
    def add_up(run_id: str) -> RunTotals:
        its_requests = select(col(UnansweredRow.id)).where(col(UnansweredRow.subject).in_(sample_ids_of(run_id)))
        with database.connect() as connection:
            in_flight = connection.scalar(its_requests.where(col(UnansweredRow.held_until) >= time.time()).limit(1))
            totals = totals_of(connection, run_id)
        if in_flight:
            # If its process has died, the request joins the bill when its hold lapses.
            raise DoNotStore(totals)
        return totals

    wanted = {run.id: run_summary_id(run.id, run.model_id, run.conditions_hash, "totals") for run in runs}
    return Summaries(database, "cubemark_generation").get_many(wanted, RunTotals, add_up)


def totals_of(connection: Connection, run_id: str, only: Collection[str] | None = None) -> RunTotals:
    members = select(col(SampleRow.id), col(SampleRow.outcome)).join(RunSampleRow).filter_by(run_id=run_id)
    rows = connection.execute(members.order_by(*IN_RUN_ORDER))
    ended: dict[str, Any] = {sample_id: outcome for sample_id, outcome in rows if only is None or sample_id in only}
    calls, outcomes = calls_by_sample(connection, run_id), Counter(filter(None, ended.values()))
    spending = total_spending([calls[sample_id].spending for sample_id in ended if sample_id in calls])
    return RunTotals(spending, dict(outcomes), len(ended) - outcomes.total())


def sample_ids_of(run_id: str) -> Select[Any]:
    return select(col(RunSampleRow.sample_id)).where(col(RunSampleRow.run_id) == run_id)


def calls_by_sample(connection: Connection, run_id: str) -> dict[str, SampleRequests]:
    """A sample for which nothing was sent is left out."""
    parts, errors = defaultdict(list), {}
    figures = map(
        col, (AttemptRow.sample_id, AttemptRow.usage, AttemptRow.seconds, AttemptRow.cost_usd, AttemptRow.error)
    )
    attempts = select(*figures).where(col(AttemptRow.sample_id).in_(sample_ids_of(run_id)))
    for call in connection.execute(attempts.order_by(col(AttemptRow.number))):
        parts[call.sample_id].append(Spending(calls=1, usage=call.usage, seconds=call.seconds, cost_usd=call.cost_usd))
        errors[call.sample_id] = call.error
    failures = {}
    for sample_id, requests in unanswered(connection, sample_ids_of(run_id)).items():
        parts[sample_id] += map(lost_spending, requests)
        failures[sample_id] = requests[-1].detail
    return {key: SampleRequests(total_spending(own), errors.get(key), failures.get(key)) for key, own in parts.items()}


def lost_spending(request: Unanswered) -> Spending:
    figures = request.model_dump(include={"cost_usd", "possibly_billed_usd"})
    return Spending(calls=0, usage=Usage(), seconds=0, lost_calls=int(request.billed), **figures)


def total_spending(parts: Sequence[Spending]) -> Spending:
    return Spending(
        calls=sum(part.calls for part in parts),
        usage=parts[0].usage if len(parts) == 1 else total_usage([part.usage for part in parts]),
        seconds=round(sum(part.seconds for part in parts), 3),
        cost_usd=total_usd(part.cost_usd for part in parts),
        lost_calls=sum(part.lost_calls for part in parts),
        possibly_billed_usd=round(sum(part.possibly_billed_usd for part in parts), 10),
    )
