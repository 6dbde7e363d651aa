"""Results as files hold them, and standings in Code4Scene's columns with ours after them."""

from collections.abc import Callable, Iterable

from cubemark_schema.errors import BadInput
from cubemark_scoring.tracks.scene.files.items import is_record, number_in, text_in
from cubemark_tracks.scene.aggregation import PARTS, ZERO_STATUSES, CaseResult, ModelAverages
from cubemark_tracks.scene.code4scene.case import POLICIES
from cubemark_tracks.scene.detailed import FAMILIES
from cubemark_tracks.scene.formulas import Json, as_object, is_unit

SETTING = "text-to-scene"

_OTHER_SETTINGS = ("image", "i2s", "indoor", "outdoor")
# fmt: off
_THEIR_COLUMNS = (
    "model_rank", "i2s_rank", "model", "model_score", "model_score_100", "t2s_score", "i2s_score", "i2s_score_100",
    "indoor_i2s_score", "outdoor_i2s_score", "indoor_f1_case_macro", "outdoor_f1_case_macro", "i2s_f1_case_macro",
    "i2s_precision_case_macro", "i2s_recall_case_macro", "i2s_physics_case_macro", "indoor_physics_case_macro",
    "outdoor_physics_case_macro", "t2s_cases", "indoor_cases", "outdoor_cases", "t2s_zero_cases", "indoor_zero_cases",
    "outdoor_zero_cases", "unresolved_cases", "i2s_policy", "model_policy",
)
# fmt: on


def results_of(items: Iterable[tuple[str, Json]], label: str | None, warn: Callable[[str], None]) -> list[CaseResult]:
    """`label` is the model of the items that name none."""
    results, others = [], 0
    for place, item in items:
        setting = (text_in(item, "setting") or SETTING).lower()
        if setting.startswith(_OTHER_SETTINGS):
            others += 1
        elif setting not in (SETTING, "t2s"):
            raise BadInput(f"{place}: {setting[:40]!r} is not a setting. Write {SETTING} or t2s.")
        elif "score" in item or "status" in item:
            results.append(_result(place, item, label))
    if others:
        warn(f"Passed over {others} image-to-scene results: Cubemark scores text-to-scene alone.")
    if not results:
        raise BadInput("Found no results. Give score records, or rows of model, setting, case_id and score.")
    return results


def parts_of(record: Json) -> dict[str, float]:
    families = as_object(as_object(as_object(record.get("components")).get("detailed_alignment")).get("families"))
    given: Json = as_object(record.get("case")) | {
        name: as_object(families.get(name)).get("score") for name in FAMILIES
    }
    return {part: given[part] for part in PARTS if is_unit(given.get(part))}


def judge_of(item: Json) -> str | None:
    """Code4Scene's own records name no judge, but say whether it was the paper's."""
    if "judge" in item:
        return text_in(item["judge"], "name") if isinstance(item["judge"], dict) else text_in(item, "judge")
    if not item.get("components"):
        return None
    live = "live, the paper's" if item.get("comparable_to_paper") else "live, unnamed"
    return {"recorded": "recorded in the bundle", "live": live}.get(str(item.get("judge_mode")))


def row_of(standing: ModelAverages, warnings: list[str]) -> Json:
    return dict.fromkeys(_THEIR_COLUMNS) | {
        "model": standing.model,
        "t2s_score": standing.score,
        "t2s_cases": standing.cases,
        "t2s_zero_cases": standing.zero_cases,
        **dict.fromkeys(("indoor_cases", "outdoor_cases", "indoor_zero_cases", "outdoor_zero_cases"), 0),
        "unresolved_cases": [f"{SETTING}:{case}" for case in standing.unresolved],
        "i2s_policy": POLICIES["i2s_case"],
        "model_policy": "t2s-0.5-i2s-0.5-pooled-case-macro.v2",
        "t2s_rank": standing.rank,
        "t2s_lower": standing.lower,
        "t2s_upper": standing.upper,
        **{f"t2s_{part}": value for part, value in standing.parts.items()},
        "cost_per_case_usd": standing.cost_per_case_usd,
        "judge_cost_per_case_usd": standing.judge_cost_per_case_usd,
        "on_cost_frontier": standing.on_frontier,
        "judges": standing.judges,
        "warnings": warnings,
    }


def _result(place: str, item: Json, label: str | None) -> CaseResult:
    model, case_id = text_in(item, "model") or label, text_in(item, "case_id") or text_in(item, "task_id")
    if not model:
        raise BadInput(f"{place} names no model. Give one with --model LABEL.")
    if not case_id:
        raise BadInput(f"{place} names no case. Fill in its case_id.")
    status = (text_in(item, "status") or "measured").lower()
    cost = number_in(item, "cost_usd", place)
    if cost is not None and cost < 0:
        raise BadInput(f"{place}: cost_usd is below 0. Correct it, or leave it empty.")
    check = as_object(item.get("task_check"))
    return CaseResult(
        model=model,
        case_id=case_id,
        score=None if status in ZERO_STATUSES else number_in(item, "score", place),
        status=status,
        parts=parts_of(item) if is_record(item) else {},
        cost_usd=cost,
        judge_cost_usd=number_in(as_object(item.get("judge")), "cost_usd", place),
        judge=judge_of(item),
        task_hash=text_in(item, "task_sha256") or text_in(check, "bundle_task_sha256") or text_in(check, "task_sha256"),
        rule_set=text_in(item, "rule_set"),
    )
