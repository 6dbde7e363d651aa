"""The case score and Overview Alignment. The order of operations settles ties in rounding, so it is fixed."""

import math
import sys
from collections.abc import Mapping
from typing import Any, TypeGuard

from cubemark_schema.errors import BadInput

Json = dict[str, Any]

DIMENSIONS = {
    "global_prompt_alignment": 0.40,
    "composition_and_layout": 0.25,
    "style_atmosphere_coherence": 0.20,
    "completeness_and_polish": 0.15,
}
SEVERE_CAP = 0.40


def is_number(value: Any) -> TypeGuard[float]:
    """A finite JSON number: never a string or a boolean."""
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and not isinstance(value, bool) and abs(value) <= sys.float_info.max


def is_unit(value: Any) -> TypeGuard[float]:
    return is_number(value) and 0 <= value <= 1


def as_object(value: Any) -> Json:
    """An optional part of someone else's JSON, which counts as empty if it is of another kind."""
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def r4(value: float) -> float:
    return round(float(value), 4)


def case_score(detailed: Any, overview: Any, physics: Any, *, valid: bool = True) -> Json:
    """A component that is missing counts 0 at its full weight."""
    if not valid:
        return {"status": "zero_invalid_candidate", "score": 0.0, "detailed": 0.0, "overview": 0.0, "physics": 0.0}
    given = {"detailed": detailed, "overview": overview, "physics": physics}
    missing = [name for name, value in given.items() if not is_unit(value)]
    parts = {name: 0.0 if name in missing else float(value) for name, value in given.items()}
    return {
        "status": "measured_with_missing_zero" if missing else "measured",
        "missing_components": missing,
        "score": r4(0.2 * parts["detailed"] + 0.2 * parts["physics"] + 0.6 * parts["overview"]),
        **parts,
    }


def overview_score(judgement: Mapping[str, Any]) -> Json:
    """From `dimension_scores`, `structural_integrity_score` and `severe_structural_cap_eligible`."""
    ratings = {name: as_object(judgement.get("dimension_scores")).get(name) for name in DIMENSIONS}
    units: dict[str, float] = {}
    for name, value in (ratings | {"structural_integrity_score": judgement.get("structural_integrity_score")}).items():
        if not is_unit(value):
            raise BadInput(f"The overview judgement needs a number from 0 to 1 for {name}. Judge the scene again.")
        units[name] = float(value)
    prompt = math.fsum(weight * units[name] for name, weight in DIMENSIONS.items())
    multiplier = 0.75 + 0.25 * units["structural_integrity_score"]
    raw = prompt * multiplier
    eligible = bool(judgement.get("severe_structural_cap_eligible"))
    return {
        "status": "measured",
        "score": r4(min(raw, SEVERE_CAP) if eligible else raw),
        "dimension_scores": ratings,
        "prompt_alignment_score": r4(prompt),
        "structural_integrity_score": r4(units["structural_integrity_score"]),
        "structural_multiplier": r4(multiplier),
        "score_before_severe_cap": r4(raw),
        "severe_cap_eligible": eligible,
        "severe_cap_applied": eligible and raw > SEVERE_CAP,
    }


def severe_cap_eligible(rating: Mapping[str, Any]) -> bool:
    """The judge is sure of severe damage, names it, and sees it in two views."""
    return bool(
        rating["severe_intrinsic_corruption"]
        and rating["confidence"] >= 0.8
        and len(set(rating["evidence_view_indices"])) >= 2
        and rating["issues"]
        and rating["issue_categories"]
    )
