"""`layout`: a scene's score from geometry alone, in which the right things earn little until they are arranged.

    layout = things × (0.1 + 0.9 × arrangement²) × soundness²

The three parts are multiplied, so none can make up for another. Each is read from the scene's `cubemark.scene.v1`
score, so a scene that was scored before needs no second look.
"""

from statistics import fmean

from cubemark_schema.scene.cases import Requirement, SceneCase
from cubemark_schema.scene.scenes import Scene
from cubemark_schema.scene.scores import Layout, SceneScore
from cubemark_tracks.scene.cases import wanted_count
from cubemark_tracks.scene.catalog import Catalog
from cubemark_tracks.scene.formulas import r4
from cubemark_tracks.scene.rules.scoring import cap_reason, score

UNARRANGED = 0.1
"""What the right things earn when none of them is where it should be."""

_WEIGHTS = {"near": 1, "far_from": 1, "between": 1, "facing": 1, "in_a_row": 1, "on": 3, "inside": 3, "around": 3}
"""Things that are lined up or scattered often meet the first five relations by accident, and seldom the last three."""
_MOST_NAMED = 5


def layout(scene: Scene, catalog: Catalog, case: SceneCase) -> Layout | None:
    """None if the case leaves every requirement to a judge."""
    return layout_of(case, score(scene, catalog, case))


def has_layout(case: SceneCase) -> bool:
    return any(not each.judge for each in case.requirements)


def layout_of(case: SceneCase, scored: SceneScore) -> Layout | None:
    """From a scene's score for this case. Whether a judge has seen the scene makes no difference."""
    if not has_layout(case):
        return None
    decided = [
        (_weight(wanted), decision.score or 0.0)
        for wanted, decision in zip(case.requirements, scored.decisions, strict=True)
        if not wanted.judge
    ]
    things = min(fmean([met for weight, met in decided if not weight] or [1]), scored.substance)
    relations = [(weight, met) for weight, met in decided if weight]
    # Squared, because some members of any large group meet a relation by luck.
    arrangement = fmean([met**2 for _, met in relations], [weight for weight, _ in relations]) if relations else 1.0
    measured = scored.measurement
    soundness = scored.safety.sound * (1 - len(measured.out_of_scale) / max(measured.actor_count, 1))
    total = r4(things * (UNARRANGED + (1 - UNARRANGED) * arrangement**2) * soundness**2)
    return Layout(
        score=total,
        things=r4(things),
        arrangement=r4(arrangement),
        soundness=r4(soundness),
        reason=_shortfall(scored) if total < 1 else None,
    )


def _weight(wanted: Requirement) -> int:
    """0 if it is no part of the arrangement. That goes for a ban too, which a scene can keep by placing nothing."""
    if not wanted_count(wanted, 0).least:
        return 0
    return sum(weight for relation, weight in _WEIGHTS.items() if getattr(wanted, relation))


def _shortfall(scored: SceneScore) -> str | None:
    measured = scored.measurement
    if not measured.actor_count:
        return cap_reason(scored)
    unmet = [each for each in scored.decisions if each.by == "geometry" and each.score != 1]
    sentences = [f"Not met: {each.text.rstrip('.')}. {each.reason}" for each in unmet[:_MOST_NAMED]]
    if len(unmet) > _MOST_NAMED:
        sentences.append(f"Not met: {len(unmet) - _MOST_NAMED} more.")
    faults = {
        "floating": len(measured.floating),
        "colliding": len(measured.collisions),
        "out of bounds": len(measured.out_of_bounds),
        "the wrong size": len(measured.out_of_scale),
    }
    if counts := [f"{count} {fault}" for fault, count in faults.items() if count]:
        sentences.append(f"Faults: {', '.join(counts)}.")
    return " ".join(filter(None, [*sentences, cap_reason(scored)]))
