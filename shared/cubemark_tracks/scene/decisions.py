"""From verdicts to decision rows: which requirements count, in which family and clause, and capped by which."""

import re
from collections.abc import Mapping, Sequence

from cubemark_schema.scene.judging import ClaimVerdict
from cubemark_tracks.scene.detailed import is_included, is_known, row_score
from cubemark_tracks.scene.formulas import Json, is_unit, r4
from cubemark_tracks.scene.requirements import Requirements, span_of, text_of

Span = tuple[int, int]

_TYPES = {
    "identity_environment": ("scene_identity", "atmosphere", "environment", "style_bundle"),
    "content_quantity": ("existence", "presence", "count", "quantity", "set"),
    "attributes_materials": ("attribute", "material"),
    "spatial_composition": ("spatial_relation", "distribution", "composition", "boundary"),
}
FAMILY_OF_TYPE = {kind: family for family, kinds in _TYPES.items() for kind in kinds}
_COMPOSITES = ("scene_identity", "set", "logic")


def decision_rows(requirements: Requirements, verdicts: Mapping[str, Json]) -> list[Json]:
    """`verdicts` are by node id: `evaluation_status`, and perhaps `score`, `resolved_by` and `rationale`."""
    clauses = _clauses(requirements.prompt)
    spans = [tuple(entry["source_span"]) for entry in requirements.entries]
    rows, seen = [], set()
    for entry, span in zip(requirements.entries, spans, strict=True):
        node_id = entry["node_id"]
        kind, family = str(requirements.nodes[node_id].get("predicate_type")), _family(requirements, node_id)
        scopes = entry.get("entity_scopes") or {}
        scopes = sorted(scopes.items()) if isinstance(scopes, dict) else scopes
        identity = (span, kind, repr(scopes), " ".join(text_of(entry).casefold().split()))
        reason = None
        if identity in seen:
            reason = "exact_duplicate"
        elif kind in _COMPOSITES and (requirements.operands(node_id) or any(_nests(each, span) for each in spans)):
            reason = "composite_replaced_by_children"
        elif family is None:
            reason = "unassigned_semantic_family"
        seen.add(identity)
        row = {
            "node_id": node_id,
            "text": text_of(entry),
            "source_span": list(span),
            "predicate_type": kind,
            "semantic_family": family,
            "predicate_weight": 1.0,
            "included": reason is None,
            "exclusion_reason": reason,
            "clause_index": None if reason else _clause_of(span, clauses),
            "evaluation_status": "NOT_EVALUATED",
            "resolved_by": None,
        }
        rows.append(_uncapped(row | verdicts.get(node_id, {})))
    return _capped(rows)


def with_verdicts(rows: Sequence[Json], verdicts: Mapping[int, ClaimVerdict]) -> list[Json]:
    """The rows with a judge's verdicts put in by position, and every cap worked out again."""
    revised = []
    for position, row in enumerate(rows):
        if verdict := verdicts.get(position):
            status = "NOT_EVALUATED" if verdict.verdict == "UNKNOWN" else verdict.verdict
            answer = {"evaluation_status": status, "resolved_by": "stage3", "score": None}
            revised.append(_uncapped(row | answer | verdict.model_dump(exclude={"verdict"})))
        else:
            revised.append(_uncapped(row) if row.get("parent_constrained") else row)
    return _capped(revised)


def scored(row: Json, score: float, *, known: bool) -> Json:
    return row | {"effective_score": r4(score), "unrounded_effective_score": score, "score_known": known}


def _uncapped(row: Json) -> Json:
    status, own = row.get("evaluation_status"), row.get("score")
    known = status in ("MATCH", "MISMATCH")
    score = float(own) if known and is_unit(own) else float(status == "MATCH")
    return scored(row, score, known=known) | {"parent_constrained": False}


def _capped(rows: list[Json]) -> list[Json]:
    """A whole scores no more than the least of its parts. Short spans go first, so parts are final before wholes."""
    spans = {position: span for position, row in enumerate(rows) if is_included(row) and (span := span_of(row))}
    shortest_first = sorted(spans, key=lambda position: spans[position][1] - spans[position][0])
    rows = list(rows)
    for position in shortest_first:
        row = rows[position]
        if row.get("predicate_type") not in _COMPOSITES and row.get("semantic_family") != "spatial_composition":
            continue
        children: list[int] = []
        for other in reversed(shortest_first):
            if _nests(spans[other], spans[position]) and not any(_nests(spans[other], spans[c]) for c in children):
                children.append(other)
        parts = [row, *(rows[child] for child in children)]
        score = min(map(row_score, parts))
        known = all(map(is_known, parts)) or any(is_known(part) and row_score(part) == 0 for part in parts)
        if (score, known) != (row_score(row), is_known(row)):
            rows[position] = scored(row, score, known=known) | {"parent_constrained": True}
    return rows


def _nests(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1] and inner != outer


def _family(requirements: Requirements, node_id: str) -> str | None:
    families, pending, visited = set(), [node_id], {node_id}
    while pending:
        current = pending.pop()
        kind = str(requirements.nodes[current].get("predicate_type"))
        if kind == "logic":
            operands = set(requirements.operands(current)) - visited
            visited |= operands
            pending += operands
        elif kind in FAMILY_OF_TYPE:
            families.add(FAMILY_OF_TYPE[kind])
    return families.pop() if len(families) == 1 else None


def _clauses(prompt: str) -> list[Span]:
    pieces = (piece for piece in re.finditer(r"[^.!?;]*[.!?;]*", prompt) if piece[0].strip())
    return [(piece.end() - len(piece[0].lstrip()), piece.start() + len(piece[0].rstrip())) for piece in pieces]


def _clause_of(span: Span, clauses: list[Span]) -> int:
    overlaps = [max(0, min(span[1], end) - max(span[0], start)) for start, end in clauses]
    return overlaps.index(max(overlaps)) if overlaps else 0
