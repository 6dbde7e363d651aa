"""From the scores of cases to the standing of models, under any rule set."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from cubemark_schema.errors import BadInput
from cubemark_tracks.bootstrap import Observation, bootstrap_interval
from cubemark_tracks.scene.detailed import FAMILIES
from cubemark_tracks.scene.formulas import is_unit
from cubemark_tracks.standings import Point, frontier

PARTS = ("detailed", "overview", "physics", *FAMILIES)
ZERO_STATUSES = ("zero_invalid_candidate", "zero_missing_submission", "zero_missing_result")
_MEASURED = ("measured", "measured_with_missing_zero")


@dataclass(frozen=True)
class CaseResult:
    model: str
    case_id: str
    score: float | None
    status: str = "measured"
    parts: Mapping[str, float] = field(default_factory=dict)
    """Those of `PARTS` that the case has."""
    cost_usd: float | None = None
    judge_cost_usd: float | None = None
    judge: str | None = None
    task_hash: str | None = None
    rule_set: str | None = None


@dataclass(frozen=True)
class ModelAverages:
    """While any case is unresolved, a model has no score, interval, rank or parts."""

    model: str
    score: float | None
    lower: float | None
    upper: float | None
    rank: int | None
    parts: dict[str, float | None]
    cases: int
    zero_cases: int
    unresolved: list[str]
    cost_per_case_usd: float | None
    judge_cost_per_case_usd: float | None
    on_frontier: bool
    judges: list[str]


def standings(
    results: Sequence[CaseResult], cases: Sequence[str] | None = None, *, missing_as_zero: bool = True
) -> list[ModelAverages]:
    """One for each model, in name order. With no list of cases, every case of any model counts."""
    listed = list(dict.fromkeys(sorted(result.case_id for result in results) if cases is None else cases))
    by_model = _by_model(results, set(listed))
    if missing_as_zero:
        for model, own in by_model.items():
            own |= {case: CaseResult(model, case, 0, "zero_missing_result") for case in listed if case not in own}
    unresolved = {
        model: [case for case in listed if case not in own or own[case].status not in (*ZERO_STATUSES, *_MEASURED)]
        for model, own in by_model.items()
    }
    settled = {model: [] if unresolved[model] else [own[c] for c in sorted(own)] for model, own in by_model.items()}
    scores = {model: _mean(map(_score, own)) for model, own in settled.items()}
    ran = {model: [r for r in own.values() if r.status != "zero_missing_result"] for model, own in by_model.items()}
    costs = {model: _mean(result.cost_usd for result in own) for model, own in ran.items()}
    best_value = frontier(Point(model, scores[model], costs[model]) for model in by_model)
    rows = []
    for model, score in sorted(scores.items()):
        interval = bootstrap_interval(Observation(_score(result), result.case_id) for result in settled[model])
        rows.append(
            ModelAverages(
                model=model,
                score=score,
                lower=interval.lower,
                upper=interval.upper,
                rank=None if score is None else 1 + sum((other or 0) > score for other in scores.values()),
                parts={part: _part_mean(settled[model], part) for part in PARTS},
                cases=len(listed),
                zero_cases=sum(result.status in ZERO_STATUSES for result in by_model[model].values()),
                unresolved=unresolved[model],
                cost_per_case_usd=costs[model],
                judge_cost_per_case_usd=_mean(result.judge_cost_usd for result in ran[model] if result.judge),
                on_frontier=model in best_value,
                judges=sorted({result.judge for result in ran[model] if result.judge}),
            )
        )
    return rows


def mismatches(results: Sequence[CaseResult]) -> list[str]:
    """Warnings that these results were not all made alike."""
    warnings = []
    for what, names in (("judges", {r.judge for r in results}), ("rule sets", {r.rule_set for r in results})):
        if len(known := sorted(filter(None, names))) > 1:
            warnings.append(f"The {what} differ ({'; '.join(known)}), so these scores are not comparable.")
    hashes = defaultdict(set)
    for result in results:
        if result.task_hash:
            hashes[result.case_id].add(result.task_hash)
    if changed := sorted(case for case, seen in hashes.items() if len(seen) > 1):
        warnings.append(f"The task hashes differ for {', '.join(changed)}, so models may have had different tasks.")
    return warnings


def _by_model(results: Sequence[CaseResult], listed: set[str]) -> dict[str, dict[str, CaseResult]]:
    by_model: dict[str, dict[str, CaseResult]] = {}
    for result in results:
        own, place = by_model.setdefault(result.model, {}), f"{result.model!r} on {result.case_id!r}"
        if result.case_id in own:
            raise BadInput(f"There are two results for {place}. Remove one, or give it another model label.")
        if result.case_id not in listed:
            raise BadInput(f"The result of {place} is outside the list of cases. Add the case, or remove the result.")
        must_be_unit = result.status in _MEASURED or (result.status not in ZERO_STATUSES and result.score is not None)
        if must_be_unit and not is_unit(result.score):
            raise BadInput(f"The score of {place} must be a number from 0 to 1. Correct it, or give a status.")
        own[result.case_id] = result
    return by_model


def _score(result: CaseResult) -> float:
    return 0.0 if result.status in ZERO_STATUSES else result.score or 0.0


def _part_mean(results: Sequence[CaseResult], part: str) -> float | None:
    """A zero case is 0 in every part. A measured case that asks nothing of a family is left out of that family."""
    measured = [result for result in results if result.status in _MEASURED]
    values = [result.parts[part] for result in measured if part in result.parts]
    if not values or not all(result.parts for result in measured):
        return None
    return math.fsum(values) / (len(values) + len(results) - len(measured))


def _mean(values: Iterable[float | None]) -> float | None:
    """None if there are no values, or if any is unknown."""
    given = list(values)
    known = [value for value in given if value is not None]
    return math.fsum(known) / len(known) if known and len(known) == len(given) else None
