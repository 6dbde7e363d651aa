"""Detailed Alignment: decision rows averaged by clause, then by family."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import add

from cubemark_schema.errors import BadInput
from cubemark_tracks.scene.formulas import Json, is_number, is_unit, r4

FAMILIES = {
    "identity_environment": 0.25,
    "content_quantity": 0.40,
    "attributes_materials": 0.15,
    "spatial_composition": 0.20,
}
_NOT_EVALUATED = ("blocked", "error", "invalid", "not_evaluated", "refused", "unavailable")
_MOST_WEIGHT = 1e9


def is_included(row: Json) -> bool:
    return row.get("included") is not False


def is_known(row: Json) -> bool:
    return bool(row.get("score_known", True))


def row_score(row: Json) -> float:
    stored = row.get("effective_score", row.get("effective_lower"))
    score = float(stored) if is_unit(stored) else 0.0
    exact = row.get("unrounded_effective_score")
    return float(exact) if is_unit(exact) and r4(exact) == score else score


def detailed_score(rows: Sequence[Json], report_status: object = None) -> Json:
    """A family with no rows drops out, and the others share its weight."""
    if str(report_status).lower() in _NOT_EVALUATED:
        rows = []
    clauses = _by_clause(rows)
    total = _sum(FAMILIES[name] for name in FAMILIES if clauses[name])
    families = {name: _family(clauses[name], weight, total) for name, weight in FAMILIES.items()}
    active = [family for family in families.values() if family["applicable"]]
    if not active:
        return {"status": "not_evaluated", "score": None, "known_coverage": None, "families": families}
    score, coverage = (
        _sum(family["configured_weight"] / total * family[key] for family in active)
        for key in ("score", "known_coverage")
    )
    return {
        "status": "measured",
        "score": r4(score),
        "unrounded_score": score,
        "known_coverage": r4(coverage),
        "families": families,
    }


def _by_clause(rows: Sequence[Json]) -> dict[str, list[list[Json]]]:
    grouped: dict[str, dict[float, list[Json]]] = {name: defaultdict(list) for name in FAMILIES}
    for number, row in enumerate(rows, 1):
        family, clause = str(row.get("semantic_family")), row.get("clause_index") or 0
        if not is_included(row) or family not in FAMILIES:
            continue
        if not is_number(clause) or not is_number(_weight(row)) or not 0 <= _weight(row) <= _MOST_WEIGHT:
            raise BadInput(f"Decision {number} needs numbers for clause_index and predicate_weight, from 0. Mend it.")
        if _weight(row):
            grouped[family][clause].append(row)
    return {name: [clauses[index] for index in sorted(clauses)] for name, clauses in grouped.items()}


def _family(clauses: list[list[Json]], weight: float, total: float) -> Json:
    score = _macro_mean(clauses, row_score) if clauses else None
    return {
        "applicable": bool(clauses),
        "configured_weight": weight,
        "score": None if score is None else r4(score),
        "unrounded_score": score,
        "known_coverage": r4(_macro_mean(clauses, is_known)) if clauses else None,
        "clause_count": len(clauses),
        "active_requirement_count": sum(map(len, clauses)),
        "effective_weight": r4(weight / total) if clauses else 0.0,
    }


def _macro_mean(clauses: list[list[Json]], value: Callable[[Json], float]) -> float:
    means = [_sum(_weight(row) * value(row) for row in rows) / _sum(map(_weight, rows)) for rows in clauses]
    weights = [max(map(_weight, rows)) for rows in clauses]
    return _sum(weight * mean for weight, mean in zip(weights, means, strict=True)) / _sum(weights)


def _weight(row: Json) -> float:
    return 1.0 if row.get("predicate_weight") is None else row["predicate_weight"]


def _sum(values: Iterable[float]) -> float:
    # From Python 3.12 `sum` compensates for rounding, and a score must not depend on the interpreter.
    return reduce(add, values, 0.0)
