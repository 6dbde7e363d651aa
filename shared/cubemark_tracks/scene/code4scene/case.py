"""One case, from its evidence to its score record."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from cubemark_schema.errors import BadInput
from cubemark_schema.scene.bundles import Manifest
from cubemark_schema.scene.judging import Claim, Judgement
from cubemark_tracks.scene.code4scene import RULE_SET, floating, physics
from cubemark_tracks.scene.code4scene.actors import Actors
from cubemark_tracks.scene.code4scene.gate import check_integrity
from cubemark_tracks.scene.code4scene.structure import structural_verdicts
from cubemark_tracks.scene.decisions import decision_rows, scored, with_verdicts
from cubemark_tracks.scene.detailed import detailed_score, is_included, is_known
from cubemark_tracks.scene.formulas import Json, as_object, case_score, is_number, overview_score
from cubemark_tracks.scene.requirements import Requirements, claim_of
from cubemark_tracks.scene.tasks import Code4SceneTask

JudgeMode = Literal["live", "recorded", "none"]

RECORD_VERSION = "code4scene.case_score.v1"
PAPER_JUDGE = "Qwen/Qwen3.8-27B"
POLICIES = {
    "t2s_case": "text-to-scene-human-aligned",
    "i2s_case": "i2s-actor-f1-0.8-physics-0.2-case-macro.v1",
    "actor_f1": "unified-actor-repair-success-f1.v2",
    "physics": physics.POLICY,
    "t2s_floating": floating.METRIC,
}


@dataclass(frozen=True)
class Evidence:
    """What a bundle holds, apart from its pictures."""

    manifest: Manifest
    snapshot: Any = None
    physics_report: Json | None = None
    decisions: list[Json] | None = None
    report_status: Any = None
    judgement: Json | None = None
    verified: bool = True
    """Its files were compared with their hashes."""


def is_visual(row: Json) -> bool:
    return str(row.get("resolved_by")).startswith("stage3")


def is_structured(row: Json) -> bool:
    return str(row.get("resolved_by")).startswith(("stage1", "stage2_structured", "structured"))


class Case:
    """`requirements` serve only judging: they word the claims, and stand in for decisions that a bundle lacks."""

    def __init__(
        self, evidence: Evidence, task: Code4SceneTask | None = None, requirements: Requirements | None = None
    ) -> None:
        self.evidence, self.task, self.requirements = evidence, task, requirements
        self.manifest = evidence.manifest
        if task and task.id != self.manifest.task.id:
            raise BadInput(
                f"The bundle is for the task {self.manifest.task.id!r}, not {task.id!r}. Give its own task.yaml."
            )
        self.integrity = check_integrity(self.manifest, evidence.snapshot, task.minimum_actor_count if task else 1)

    @cached_property
    def actors(self) -> Actors | None:
        usable = self.integrity["valid"] and self.manifest.scenes.candidate
        return Actors(self.evidence.snapshot["actors"]) if usable else None

    @cached_property
    def floating(self) -> floating.FloatingActors | None:
        return floating.FloatingActors(self.actors) if self.actors else None

    def claims(self) -> list[Claim]:
        """The requirements that count and that structure has not decided. A claim's id is its row's position."""
        return [
            claim_of(str(position), row, self.requirements)
            for position, row in enumerate(self._rows_to_judge)
            if is_included(row) and (is_visual(row) or not (is_structured(row) or is_known(row)))
        ]

    def rows(self, mode: JudgeMode, judgement: Judgement | None = None) -> list[Json]:
        """The decision rows that a score rests on."""
        if judgement and judgement.verdicts:
            return with_verdicts(self._rows_to_judge, {int(id): each for id, each in judgement.verdicts.items()})
        if judgement and not self.claims():
            return self._rows_to_judge
        rows = self.evidence.decisions or []
        if mode == "recorded" and not judgement:
            return rows
        unasked = {"evaluation_status": "NOT_EVALUATED"}
        return [scored(row, 0.0, known=False) | unasked if is_visual(row) else row for row in rows]

    def record(self, mode: JudgeMode, judgement: Judgement | None = None) -> Json:
        """A `judgement` takes the place of the bundle's own visual verdicts and ratings."""
        components = self._components(mode, judgement) if self.integrity["valid"] else {}
        scores = (components.get(name, {}).get("score") for name in _COMPONENTS)
        case = {"policy": POLICIES["t2s_case"], **case_score(*scores, valid=self.integrity["valid"])}
        skipped = [name for name, component in components.items() if component.get("skipped")]
        status = "zero_missing_submission" if self.manifest.run.submission == "missing" else case["status"]
        # The paper's judge decides requirements from aimed pictures, which a bundle's four views are not.
        as_in_paper = judgement is None or (judgement.judge == PAPER_JUDGE and not judgement.verdicts)
        # A bundle that was made with no engine says so itself.
        as_in_paper &= as_object(self.manifest.run.model_extra).get("comparable_to_paper") is not False
        return self._heading(mode, judgement) | {
            "status": "partial" if skipped else status,
            "comparable_to_paper": as_in_paper and not skipped,
            "score": case["score"],
            "case": case,
            "not_evaluated_components": skipped,
            "components": components,
            "decisions": self.rows(mode, judgement) if components else [],
        }

    def unresolved(self, judge: str, reason: str) -> Json:
        """The record of a case whose judge failed. It keeps a mean from counting the case as 0."""
        return self._heading("live", None) | {"judge": {"name": judge}, "reason": reason}

    @cached_property
    def _rows_to_judge(self) -> list[Json]:
        if self.evidence.decisions is None and self.requirements:
            decided = structural_verdicts(self.requirements, self.evidence.snapshot) if self.actors else {}
            return decision_rows(self.requirements, decided)
        return self.evidence.decisions or []

    def _components(self, mode: JudgeMode, judgement: Judgement | None) -> dict[str, Json]:
        rows = self.rows(mode, judgement)
        detailed = detailed_score(rows, self.evidence.report_status)
        for key, test in _COUNTS.items():
            detailed[key] = sum(map(test, rows))
        as_stored = mode == "recorded" and not judgement
        judged = judgement and (judgement.verdicts or not self.claims())
        if not as_stored and not judged and (detailed["visual_requirement_count"] or judgement):
            detailed |= {"status": "partial", "skipped": True}

        overview: Json = {"status": "not_evaluated", "score": None}
        if judgement:
            overview = overview_score(judgement.overview.model_dump())
        elif not as_stored:
            overview["skipped"] = True
        elif self.evidence.judgement is not None:
            overview = overview_score(self.evidence.judgement)

        measured = self.floating.measurement() if self.floating else None
        safety = physics.physical_safety(self.evidence.physics_report or {}, measured)
        return dict(zip(_COMPONENTS, (detailed, overview, safety), strict=True))

    def _heading(self, mode: JudgeMode, judgement: Judgement | None) -> Json:
        task, run = self.manifest.task, self.manifest.run
        check = {"task_sha256": self.task.sha256, "bundle_task_sha256": task.sha256} if self.task else None
        return {
            "schema_version": RECORD_VERSION,
            "task_id": task.id,
            "setting": task.setting,
            "model": run.model,
            "status": "unresolved",
            "comparable_to_paper": False,
            "score": None,
            "judge_mode": mode,
            "rule_set": RULE_SET,
            "judge": self._judge(mode, judgement),
            "cost_usd": run.cost_usd if is_number(run.cost_usd) and run.cost_usd >= 0 else None,
            "task_sha256": task.sha256 or (self.task.sha256 if self.task else None),
            "hashes_verified": self.evidence.verified,
            "integrity": self.integrity,
            "policies": POLICIES,
            "task_check": check and {"task_id_matches": True, **check},
        }

    def _judge(self, mode: JudgeMode, judgement: Judgement | None) -> Json | None:
        if judgement:
            costs = {"cost_usd": judgement.cost_usd, "spent_usd": judgement.spent_usd}
            return {"name": judgement.judge, **costs, "judgement": judgement.model_dump(mode="json")}
        if mode != "recorded" or not self.integrity["valid"]:
            return None
        named = as_object(self.evidence.judgement).get("judge")
        return {"name": f"{named}, as recorded in the bundle" if isinstance(named, str) else "recorded in the bundle"}


_COMPONENTS = ("detailed_alignment", "overview_alignment", "physical_safety")
_COUNTS: dict[str, Callable[[Json], bool]] = {
    "visual_requirement_count": is_visual,
    "structured_requirement_count": is_structured,
}
