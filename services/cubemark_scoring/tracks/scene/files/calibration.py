"""Pairing a judge's score records with a second judge's, or with a person's ratings."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from cubemark_schema.errors import BadInput
from cubemark_scoring.tracks.scene.files.aggregates import judge_of
from cubemark_scoring.tracks.scene.files.items import is_record, number_in, text_in
from cubemark_tracks.scene.agreement import rating_agreement, verdict_agreement
from cubemark_tracks.scene.code4scene.case import is_visual
from cubemark_tracks.scene.detailed import is_included
from cubemark_tracks.scene.formulas import DIMENSIONS, Json, as_list, as_object, is_unit

MEASURES = ("score", "detailed", "overview", *DIMENSIONS, "structural_integrity_score")

_VERDICTS = {
    **dict.fromkeys(("match", "yes", "true", "1"), "MATCH"),
    **dict.fromkeys(("mismatch", "no", "false", "0"), "MISMATCH"),
    **dict.fromkeys(("unknown", "not_evaluated"), "NOT_EVALUATED"),
}
_WIDEST_GAPS = 5

Scene = tuple[str | None, str]
"""A model, if one is named, and a case."""


@dataclass
class Opinions:
    judges: set[str] = field(default_factory=set)
    ratings: dict[tuple[Scene, str], float] = field(default_factory=dict)
    """By scene and measure."""
    verdicts: dict[tuple[Scene, str], str] = field(default_factory=dict)
    """By scene and requirement."""

    @property
    def scenes(self) -> set[Scene]:
        return {scene for scene, _ in [*self.ratings, *self.verdicts]}


def opinions_of(items: Iterable[tuple[str, Json]], scale: tuple[float, float] = (0, 1)) -> Opinions:
    """`scale` is that of a person's ratings. A record that no judge had a part in is left out."""
    opinions = Opinions()
    for place, item in items:
        scene = (text_in(item, "model"), text_in(item, "case_id") or str(item.get("task_id")))
        ratings, verdicts = _in_record(item) if is_record(item) else _in_row(item, place, scale)
        if any((scene, name) in opinions.ratings for name in ratings) or any(
            (scene, name) in opinions.verdicts for name in verdicts
        ):
            raise BadInput(f"{place} rates {scene[1]!r} a second time. Keep one, or name each scene's model.")
        opinions.ratings |= {(scene, name): value for name, value in ratings.items()}
        opinions.verdicts |= {(scene, name): value for name, value in verdicts.items()}
        if ratings or verdicts:
            opinions.judges.add(judge_of(item) or "your ratings")
    return opinions


def calibrate(ours: Opinions, theirs: Opinions) -> Json:
    partners = _partners(ours.scenes, theirs.scenes)
    ratings, gaps = defaultdict(list), []
    for (scene, measure), other in theirs.ratings.items():
        if scene in partners and (own := ours.ratings.get((partners[scene], measure))) is not None:
            ratings[measure].append((scene[1], own, other))
            gaps.append((partners[scene], measure, own, other))
    verdicts = [
        (ours.verdicts[partners[scene], requirement], other)
        for (scene, requirement), other in theirs.verdicts.items()
        if scene in partners and (partners[scene], requirement) in ours.verdicts
    ]
    if not ratings and not verdicts:
        raise BadInput(
            "The two sides rate nothing in common. Give judged records of the same scenes, or a table with case_id, "
            f"model and any of {', '.join(MEASURES)}, or requirement and verdict."
        )
    gaps.sort(key=lambda gap: -abs(gap[2] - gap[3]))
    return {
        "judges": sorted(ours.judges),
        "against": sorted(theirs.judges),
        "scenes": len(partners),
        "unpaired_scenes": len(ours.scenes - set(partners.values())) + len(theirs.scenes - set(partners)),
        "ratings": {measure: rating_agreement(ratings[measure]) for measure in MEASURES if measure in ratings},
        "verdicts": verdict_agreement(verdicts) if verdicts else None,
        "widest_gaps": [
            {"model": model, "case_id": case, "measure": measure, "judge": own, "against": other}
            for (model, case), measure, own, other in gaps[:_WIDEST_GAPS]
            if own != other
        ],
    }


def _partners(ours: set[Scene], theirs: set[Scene]) -> dict[Scene, Scene]:
    """Our scene for each of theirs. A rating may leave out the model where only one has that case."""
    by_case = defaultdict(list)
    for scene in ours:
        by_case[scene[1]].append(scene)
    partners = {}
    for scene in theirs:
        if scene in ours:
            partners[scene] = scene
        elif scene[0] is None and (candidates := by_case[scene[1]]):
            if len(candidates) > 1:
                raise BadInput(f"Several models have a scene for {scene[1]!r}. Add a model column to the ratings.")
            partners[scene] = candidates[0]
    return partners


def _in_record(record: Json) -> tuple[dict[str, float], dict[str, str]]:
    overview = as_object(as_object(record.get("components")).get("overview_alignment"))
    if overview.get("status") != "measured":
        return {}, {}
    given = overview | as_object(overview.get("dimension_scores")) | as_object(record.get("case"))
    if record.get("status") == "partial":
        given |= {"score": None, "detailed": None}
    rows = [] if record.get("status") == "partial" else map(as_object, as_list(record.get("decisions")))
    judged = [row for row in rows if is_visual(row) and is_included(row)]
    verdicts = {str(row.get("node_id")): str(row.get("evaluation_status")) for row in judged}
    return {measure: given[measure] for measure in MEASURES if is_unit(given.get(measure))}, verdicts


def _in_row(row: Json, place: str, scale: tuple[float, float]) -> tuple[dict[str, float], dict[str, str]]:
    (low, high), ratings = scale, {}
    for measure in MEASURES:
        if (value := number_in(row, measure, place)) is not None:
            if not low <= value <= high:
                raise BadInput(f"{place}: {measure} is not from {low:g} to {high:g}. Correct it, or give --scale.")
            ratings[measure] = (value - low) / (high - low)
    requirement, verdict = text_in(row, "requirement"), text_in(row, "verdict")
    if not requirement or not verdict:
        return ratings, {}
    if verdict.lower() not in _VERDICTS:
        raise BadInput(f"{place}: {verdict[:40]!r} is not a verdict. Write match, mismatch or unknown.")
    return ratings, {requirement: _VERDICTS[verdict.lower()]}
