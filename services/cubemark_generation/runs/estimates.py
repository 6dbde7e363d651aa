"""What a plan would call and cost."""

import math
from collections import Counter
from itertools import groupby

from sqlmodel import col, func, select

from cubemark_generation.runs.judge_quotes import quote, scene_id_of
from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.runs.plans import Plan, PlannedRun, PlannedSample
from cubemark_generation.runs.probes import probes_due
from cubemark_generation.runs.side_calls import findings, probes_of
from cubemark_generation.tables import AttemptRow, SampleRow
from cubemark_generation.tracks import generation_part
from cubemark_runtime.runtime import Runtime
from cubemark_schema.models import Prompt
from cubemark_schema.runs import Estimate, RunEstimate
from cubemark_schema.scene.runs import JudgeQuote
from cubemark_schema.totals import total_usd

_CHARACTERS_PER_TOKEN = 4


def estimate(runtime: Runtime, plan: Plan) -> Estimate:
    begun = select(AttemptRow.sample_id, func.count()).join(SampleRow).where(col(SampleRow.outcome).is_(None))
    pending = plan.pending
    with runtime.database.read() as session:
        paid = Counter(dict(session.exec(begun.group_by(AttemptRow.sample_id)).all()))
        probes = {
            run.id: probes_due(run.entrant, findings(probes_of(session, run.entrant.id, run.draw)))
            for run in plan.runs_to_probe
        }
    runs = [
        _estimate_run(
            run,
            [sample for sample in plan.samples if sample.run is run],
            [sample for sample in pending if sample.run is run],
            paid,
            [probe.prompt() for probe in probes.get(run.id, [])],
        )
        for run in plan.runs
    ]
    judging = _quote_judging(runtime, plan) if plan.judged else None
    parts: list[RunEstimate | JudgeQuote] = [*runs, judging] if judging and judging.calls else [*runs]
    return Estimate(
        runs=runs,
        calls=sum(part.calls for part in parts),
        most_calls=sum(part.most_calls for part in parts),
        least_usd=total_usd(run.least_usd for run in runs),
        most_usd=total_usd(part.most_usd for part in parts),
        judging=judging,
    )


def _quote_judging(runtime: Runtime, plan: Plan) -> JudgeQuote:
    ledger = Ledger(runtime, holder="estimating")
    samples = [sample for sample in plan.distinct if sample.run.track.judged]
    return quote(runtime, [(s.task, scene_id_of(ledger.result(s.id)) if s.finished else None) for s in samples])


def _estimate_run(
    run: PlannedRun,
    samples: list[PlannedSample],
    pending: list[PlannedSample],
    paid: Counter[str],
    probes: list[Prompt],
) -> RunEstimate:
    track, conditions, pricing = generation_part(run.suite.track), run.suite.conditions, run.entrant.pricing
    fewest = probes + [track.first_prompt(conditions, sample.task) for sample in pending if not paid[sample.id]]
    longest_reply = pricing.most_output * _CHARACTERS_PER_TOKEN if pricing else 0
    most_calls, most_usd = len(probes), sum(map(pricing.worst_case, probes)) if pricing else 0.0
    for sample in pending:
        prompts = track.longest_prompts(conditions, sample.task, longest_reply)[paid[sample.id] :]
        most_calls += len(prompts)
        if pricing and prompts:
            worst = [pricing.worst_case(prompt) * len(list(alike)) for prompt, alike in groupby(prompts)]
            limit = track.usd_limit(conditions) or math.inf
            most_usd += min(sum(worst), limit + pricing.worst_case(prompts[-1]))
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
