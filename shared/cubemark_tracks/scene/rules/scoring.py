"""A scene's score: 0.2 Detailed + 0.6 Overview + 0.2 Physical Safety."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from cubemark_schema.scene.cases import Family, Requirement, SceneCase
from cubemark_schema.scene.judging import Claim, Judgement
from cubemark_schema.scene.scenes import Scene
from cubemark_schema.scene.scores import Decision, SceneScore
from cubemark_tracks.scene.cases import wanted_count, wording
from cubemark_tracks.scene.catalog import Catalog
from cubemark_tracks.scene.detailed import FAMILIES
from cubemark_tracks.scene.formulas import case_score, overview_score, r4
from cubemark_tracks.scene.rules.relations import Relations
from cubemark_tracks.scene.rules.survey import Survey

RULE_SET = "cubemark.scene.v1"
"""Any change that could move a score needs a new name."""
ENOUGH_KINDS = 4

_MOST_NAMED = 20


def claims(case: SceneCase) -> list[Claim]:
    """What a judge is asked. A claim's id is its requirement's place in the case."""
    return [
        Claim(id=str(place), text=wording(each), meaning=each.judge if each.text else None)
        for place, each in enumerate(case.requirements)
        if each.judge
    ]


def score(scene: Scene, catalog: Catalog, case: SceneCase, judgement: Judgement | None = None) -> SceneScore:
    """With no judgement of its four views and of `claims(case)`, the score is partial: the least that it could be."""
    survey = Survey(scene, catalog)
    counted, everything = Relations(survey, survey.counted), Relations(survey, np.ones(len(scene.actors), bool))
    decisions = [
        _by_judge(each, str(place), judgement) if each.judge else _by_geometry(each, scene, counted, everything)
        for place, each in enumerate(case.requirements)
    ]
    substance, safety, families = _substance(survey, catalog, case), survey.safety(), _families(decisions)
    structural = _families([decision for decision in decisions if decision.by == "geometry"])
    detailed, physics = min(_weighted(families), substance), min(safety.sound, substance)
    overview = min(overview_score(judgement.overview.model_dump())["score"], substance) if judgement else None
    partial = substance > 0 and (overview is None or any(decision.score is None for decision in decisions))
    return SceneScore(
        rule_set=RULE_SET,
        status="partial" if partial else "measured" if substance else "zero_empty_scene",
        comparable=catalog.comparable and not partial,
        judge=judgement.judge if judgement else None,
        score=case_score(detailed, overview, physics)["score"],
        detailed=detailed,
        overview=overview,
        physical_safety=physics,
        substance=substance,
        structural=min(_weighted(structural), substance) if structural else None,
        families=families,
        safety=safety,
        measurement=survey.measurement(),
        decisions=decisions,
    )


def cap_reason(scored: SceneScore) -> str | None:
    """Why the score is capped at the scene's `substance`, if it is. It quotes no requirement."""
    if scored.substance == 1:
        return None
    if not scored.measurement.actor_count:
        return "Nothing was placed."
    cause = f"the scene has too few kinds of asset on the plate at their true size ({ENOUGH_KINDS} are enough)"
    if scored.measurement.collisions:
        cause = "the scene has too few kinds of asset, or over half of its actors are heaped, sunk or duplicated"
    return f"The score and Physical Safety are capped at {scored.substance:.3f}, because {cause}."


def _by_geometry(wanted: Requirement, scene: Scene, counted: Relations, everything: Relations) -> Decision:
    actors = []
    if wanted.light:
        value, reason = float(scene.light in wanted.light), f"The light is {scene.light}."
    elif wanted.ground:
        value, reason = float(scene.ground in wanted.ground), f"The ground is {scene.ground}."
    else:
        total, found = len(everything.things(wanted.thing or ())), counted.meeting(wanted)
        quantity = wanted_count(wanted, total)
        value, reason = quantity.score(len(found)), f"Met by {len(found)} of {total}."
        # An actor that is too big or too buried to be one of enough can still be one too many.
        if quantity.most < math.inf and (most := len(everything.meeting(wanted))) > max(quantity.most, len(found)):
            value, reason = min(value, quantity.score(most)), f"Met by {most} of {total}."
        actors = [scene.actors[index].id for index in found[:_MOST_NAMED]]
    return Decision(
        text=wording(wanted), family=wanted.scored_in, by="geometry", score=r4(value), reason=reason, actors=actors
    )


def _by_judge(wanted: Requirement, claim_id: str, judgement: Judgement | None) -> Decision:
    verdict = judgement.verdicts.get(claim_id) if judgement else None
    value, reason = (float(verdict.verdict == "MATCH"), verdict.rationale) if verdict else (None, "No judge was asked.")
    return Decision(text=wording(wanted), family=wanted.scored_in, by="judge", score=value, reason=reason, actors=[])


def _families(decisions: Sequence[Decision]) -> dict[Family, float]:
    present = sorted({decision.family for decision in decisions}, key=list(FAMILIES).index)
    return {name: r4(fmean(each.score or 0 for each in decisions if each.family == name)) for name in present}


def _weighted(families: dict[Family, float]) -> float:
    weights = [FAMILIES[name] for name in families]
    return r4(fmean(families.values(), weights)) if families else 0.0


def _substance(survey: Survey, catalog: Catalog, case: SceneCase) -> float:
    """Whether there is a scene to speak of: enough kinds of asset, and at least half of its actors not lost."""
    kinds = {survey.bodies[index].asset.id for index in np.flatnonzero(survey.counted)}
    asked = {tuple(each.thing) for each in case.requirements if each.thing and wanted_count(each, 0).least}
    variety = len(kinds) / min(ENOUGH_KINDS, len(catalog), len(asked) or ENOUGH_KINDS)
    distinct = 1 - survey.share(survey.lost, ~survey.ground)
    return r4(min(1, variety) * min(1, 2 * distinct))
