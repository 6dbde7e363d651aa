"""What a plan would call and cost."""

from collections import Counter

from sqlmodel import col, func, select

from cubemark_generation.plans import Plan, PlannedRun, PlannedSample
from cubemark_generation.spending import total_usd
from cubemark_generation.tables import AttemptRow, SampleRow
from cubemark_generation.tracks import TRACKS
from cubemark_runtime.database import Database
from cubemark_schema.runs import Estimate, RunEstimate

_CHARACTERS_PER_TOKEN = 4


def estimate(database: Database, plan: Plan) -> Estimate:
    begun = select(AttemptRow.sample_id, func.count()).join(SampleRow).where(col(SampleRow.outcome).is_(None))
    with database.read() as session:
        paid = Counter(dict(session.exec(begun.group_by(AttemptRow.sample_id)).all()))
    pending = plan.pending
    runs = [
        _estimate_run(run, [s for s in plan.samples if s.run is run], [s for s in pending if s.run is run], paid)
        for run in plan.runs
    ]
    return Estimate(
        runs=runs,
        calls=sum(run.calls for run in runs),
        most_calls=sum(run.most_calls for run in runs),
        least_usd=total_usd(run.least_usd for run in runs),
        most_usd=total_usd(run.most_usd for run in runs),
    )


def _estimate_run(
    run: PlannedRun, samples: list[PlannedSample], pending: list[PlannedSample], paid: Counter[str]
) -> RunEstimate:
    track, conditions, pricing = TRACKS[run.suite.track], run.suite.conditions, run.entrant.pricing
    fewest = [track.first_prompt(conditions, sample.task) for sample in pending if not paid[sample.id]]
    longest_reply = pricing.most_output * _CHARACTERS_PER_TOKEN if pricing else 0
    most_calls, most_usd = 0, 0.0
    for sample in pending:
        prompts = track.longest_prompts(conditions, sample.task, longest_reply)[paid[sample.id] :]
        most_calls += len(prompts)
        most_usd += sum(map(pricing.worst_case, prompts)) if pricing else 0
    unpriced = None if most_calls else 0
    return RunEstimate(
        suite=run.suite.name,
        model=run.label,
        samples=len(samples),
        finished=sum(sample.finished for sample in samples),
        calls=len(fewest),
        most_calls=most_calls,
        least_usd=total_usd(map(pricing.least, fewest)) if pricing else unpriced,
        most_usd=total_usd([most_usd]) if pricing else unpriced,
    )
