"""A sample's scene with its scores, under one judge."""

from dataclasses import dataclass

from cubemark_schema.scene.boards import SceneEntry, SceneEntryDetail
from cubemark_schema.scene.runs import SceneResult
from cubemark_schema.scene.scores import SceneScore
from cubemark_scoring.store import StoredResult
from cubemark_scoring.tracks.scene.scores import SceneScores, SceneTask, StoredScore
from cubemark_tracks.scene.rules import cap_reason, has_layout, layout_of


@dataclass(frozen=True)
class ScoredScene:
    task: SceneTask
    sample: StoredResult
    built: SceneResult | None
    structural: SceneScore | None
    """None, like `built`, if nothing was saved."""
    judged: StoredScore | None

    @classmethod
    def of(cls, scores: SceneScores, task: SceneTask, sample: StoredResult, judge_id: str | None) -> "ScoredScene":
        if not sample.result:
            return cls(task, sample, None, None, None)
        built = SceneResult.model_validate(sample.result)
        judged = scores.find(task, built.scene_id, judge_id) if judge_id else None
        return cls(task, sample, built, scores.structural(task, built.scene_id), judged)

    @property
    def best(self) -> SceneScore | None:
        return self.judged.score if self.judged else self.structural

    @property
    def is_partial(self) -> bool:
        """Whether it waits for a judge."""
        return self.best is not None and self.best.status == "partial"

    @property
    def layout(self) -> float | None:
        """None for a case that only a judge can decide."""
        if self.structural is None:
            return 0 if has_layout(self.task.case) else None
        found = layout_of(self.task.case, self.structural)
        return found.score if found else None

    def summary(self) -> SceneEntry:
        built, best, requirements = self.built, self.best, self.task.case.requirements
        no_structure = 0 if any(not each.judge for each in requirements) else None
        return SceneEntry(
            task_id=self.task.id,
            **self.sample.entrant._asdict(),
            repeat=self.sample.repeat,
            outcome=self.sample.outcome,
            cost_usd=self.sample.cost_usd,
            scene_id=built.scene_id if built else None,
            ending=built.ending if built else None,
            abilities=built.abilities if built else None,
            partial=self.is_partial,
            layout=self.layout,
            score=best.score if best else 0,
            detailed=best.detailed if best else 0,
            overview=None if self.is_partial else (best and best.overview) or 0,
            physical_safety=best.physical_safety if best else 0,
            structural=best.structural if best else no_structure,
            families=best.families if best else {each.scored_in: 0 for each in requirements},
        )

    def detail(self, *, operator: bool) -> SceneEntryDetail:
        best = self.best
        layout = layout_of(self.task.case, best) if best else None
        return SceneEntryDetail(
            **dict(self.summary()),
            measurement=best.measurement if best else None,
            cap=cap_reason(best) if best else None,
            layout_measures=layout.measures if layout else {},
            steps=self.built.steps if self.built else [],
            decisions=(best.decisions if best else []) if operator else None,
        )
