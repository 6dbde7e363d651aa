"""What a plan would call and cost."""

import math
from collections import Counter, defaultdict
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from cubemark_generation.runs.judge_quotes import quote, scene_id_of
from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.runs.plans import Plan, PlannedRun, PlannedSample, check_batchable
from cubemark_generation.runs.probe_records import findings, probes_of
from cubemark_generation.runs.probes import VISION_ONLY, probes_due
from cubemark_generation.tables import AttemptRow, ModelRow, RunRow, RunSampleRow, SampleRow
from cubemark_generation.tracks import generation_part
from cubemark_models.abilities import PROBES
from cubemark_models.prices import Pricing
from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import BadInput
from cubemark_schema.formats import counted
from cubemark_schema.models import Prompt, Usage
from cubemark_schema.runs import CostRange, Estimate, RunEstimate
from cubemark_schema.samples import OVERFLOW
from cubemark_schema.scene.runs import JudgeQuote
from cubemark_schema.totals import total_usd

_CHARACTERS_PER_TOKEN = 4
_MOST_PAST_SAMPLES = 500


class _PastCost(NamedTuple):
    """What earlier samples say that one more will cost."""

    usd_per_sample: float
    source: str


def estimate(runtime: Runtime, plan: Plan) -> Estimate:
    asked = _estimate(runtime, plan, batch=plan.options.batch)
    try:
        check_batchable(plan, runtime.environ)
    except BadInput:
        return asked
    other = _estimate(runtime, plan, batch=not plan.options.batch)
    direct, batch = (other, asked) if plan.options.batch else (asked, other)
    return asked.model_copy(update={"direct": _range(direct), "batch": _range(batch)})


def _range(found: Estimate) -> CostRange:
    return CostRange(least_usd=found.least_usd, likely_usd=found.likely_usd, most_usd=found.most_usd)


def _estimate(runtime: Runtime, plan: Plan, *, batch: bool) -> Estimate:
    prices = {run.id: run.entrant.batch_pricing if batch else run.entrant.pricing for run in plan.runs}
    begun = select(AttemptRow.sample_id, func.count()).join(SampleRow).where(col(SampleRow.outcome).is_(None))
    pending = plan.pending
    with runtime.database.read() as session:
        paid = Counter(dict(session.exec(begun.group_by(AttemptRow.sample_id)).all()))
        probes = {
            run.id: probes_due(run.entrant, findings(probes_of(session, run.entrant.id, run.draw)), wanted)
            for runs, wanted in ((plan.runs_with_pictures, VISION_ONLY), (plan.runs_to_probe, PROBES))
            for run in runs
        }
        past_costs = {run.id: _past_cost(session, run, prices[run.id]) for run in plan.runs}
    runs = [
        _estimate_run(
            run,
            prices[run.id],
            [sample for sample in plan.samples if sample.run is run],
            [sample for sample in pending if sample.run is run],
            paid,
            [probe.prompt() for probe in probes.get(run.id, [])],
            past_costs[run.id],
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
        likely_usd=total_usd(run.likely_usd for run in runs),
        judging=judging,
    )


def _quote_judging(runtime: Runtime, plan: Plan) -> JudgeQuote:
    ledger = Ledger(runtime)
    samples = [sample for sample in plan.distinct if sample.run.track.judged]
    return quote(runtime, [(s.task, scene_id_of(ledger.result(s.id)) if s.finished else None) for s in samples])


def _estimate_run(
    run: PlannedRun,
    pricing: Pricing | None,
    samples: list[PlannedSample],
    pending: list[PlannedSample],
    paid: Counter[str],
    probes: list[Prompt],
    past_cost: _PastCost | None,
) -> RunEstimate:
    track, conditions = generation_part(run.suite.track), run.suite.conditions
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
    least_usd = total_usd(map(pricing.least, fewest)) if pricing else unpriced
    likely_usd = None if most_usd or (most_calls and not pricing) else 0.0
    if past_cost and most_usd:
        likely_usd = round(min(max(past_cost.usd_per_sample * len(pending), least_usd or 0), most_usd), 10)
    return RunEstimate(
        suite=run.suite.name,
        model=run.label,
        samples=len(samples),
        finished=sum(sample.finished for sample in samples),
        calls=len(fewest),
        most_calls=most_calls,
        least_usd=least_usd,
        most_usd=total_usd([most_usd]) if pricing else unpriced,
        likely_usd=likely_usd,
        likely_from=past_cost.source if past_cost and most_usd else None,
    )


def _past_cost(session: Session, run: PlannedRun, pricing: Pricing | None) -> _PastCost | None:
    """Price the entrant's own samples under these conditions. If it has none, price other models' at its rates."""
    if not pricing:
        return None
    on_suite = select(RunSampleRow.sample_id).join(RunRow).where(RunRow.suite == run.suite.name)
    real_models = select(ModelRow.id).where(ModelRow.provenance != "demo")
    sources: dict[str, list[ColumnElement[bool]]] = {
        "its own {}": [col(SampleRow.model_id) == run.entrant.id],
        "other models' {}, at this model's price": [
            col(SampleRow.id).in_(on_suite),
            col(SampleRow.model_id).in_(real_models),
        ],
    }
    finished = select(SampleRow.id).where(
        SampleRow.conditions_hash == run.suite.conditions_hash, SampleRow.outcome != OVERFLOW
    )
    for source, filters in sources.items():
        latest = finished.where(*filters).order_by(col(SampleRow.finished_at).desc()).limit(_MOST_PAST_SAMPLES)
        costs: dict[str, list[float | None]] = defaultdict(list)
        for sample_id, usage in session.exec(
            select(AttemptRow.sample_id, AttemptRow.usage).where(col(AttemptRow.sample_id).in_(latest))
        ):
            costs[sample_id].append(pricing.cost(_capped(Usage.model_validate(usage), pricing)) if usage else None)
        if known := [cost for cost in map(total_usd, costs.values()) if cost is not None]:
            return _PastCost(fmean(known), source.format(counted(len(known), "earlier sample")))
    return None


def _capped(usage: Usage, pricing: Pricing) -> Usage:
    output = min(usage.output, pricing.most_output)
    return usage.model_copy(update={"output": output, "reasoning": min(usage.reasoning, output)})
