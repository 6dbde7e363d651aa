"""The scene track's leaderboards. With no judge, `layout` ranks them. Under a judge, Code4Scene's weights do."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, get_args

from cubemark_schema.boards import JudgeName, ScoredRow, ScoredSample
from cubemark_schema.comparisons import SuiteFigures
from cubemark_schema.scene.boards import SceneLeaderboard, SceneRow
from cubemark_schema.scene.cases import Family
from cubemark_schema.scene.runs import Abilities
from cubemark_schema.suites import Suite, Task
from cubemark_scoring.board_rules import BoardRules, PlacedTask, Tasks
from cubemark_scoring.store import StoredResult
from cubemark_scoring.tracks.scene.entries import ScoredScene
from cubemark_scoring.tracks.scene.published import PUBLISHED
from cubemark_scoring.tracks.scene.scores import SceneScores, SceneTask
from cubemark_tracks.scene.rules import RULE_SET
from cubemark_tracks.scored_board import Figure, measure_of, score_of
from cubemark_tracks.scoring_rule import Figures, TaskPlace

scene_task: Callable[[PlacedTask], SceneTask] = lru_cache(4096)(lambda placed: SceneTask.read(placed.task))

_UNJUDGED = "Not ranked until the judge has seen every scene. These figures come from geometry alone."
_NEEDS_JUDGE = "Not ranked: only a judge can score these cases."
_STAND_INS = "Not ranked, because boxes stood in for the assets."


class SceneBoardRules(BoardRules):
    @cached_property
    def scores(self) -> SceneScores:
        return SceneScores(self.runtime)

    def place(self, task: Task) -> TaskPlace:
        return TaskPlace(cluster=task.id)

    def judges(self, tasks: Tasks) -> list[JudgeName]:
        return list(self.scores.judges(list(tasks)))

    def scenes(self, tasks: Tasks, results: Sequence[StoredResult], judge: JudgeName | None) -> list[ScoredScene]:
        judge_id = judge.id if judge else None
        return [ScoredScene.of(self.scores, scene_task(tasks[each.task_hash]), each, judge_id) for each in results]

    def figures(self, tasks: Tasks, results: Sequence[StoredResult], judge: JudgeName | None) -> list[Figures]:
        """If any scene waits for the judge, all are measured by geometry alone, so that a mean has one basis."""
        scenes = self.scenes(tasks, results, judge)
        is_judged = judge is not None and not any(scene.is_partial for scene in scenes)
        found = []
        for scene in scenes:
            shown = (scene if is_judged else replace(scene, judged=None)).summary()
            figures: Figures = {
                "score": shown.score if is_judged else None if judge else shown.layout,
                "layout": shown.layout,
                "overview": shown.overview if is_judged else None,
                "detailed": shown.detailed,
                "physical_safety": shown.physical_safety,
                "structural": shown.structural,
                "partial_score": scene.structural.score if scene.structural else 0,
                "judge_cost_usd": (scene.judged.judge_cost_usd if scene.judged else 0) if is_judged else None,
            }
            found.append(figures | {family: shown.families.get(family) for family in get_args(Family)})
        return found

    def extend_row(
        self, row: ScoredRow, tasks: Tasks, results: Sequence[StoredResult], judge: JudgeName | None
    ) -> SceneRow:
        scenes, means = self.scenes(tasks, results, judge), row.measures
        unjudged = sum(scene.is_partial for scene in scenes)
        comparable = all(scene.best.comparable for scene in scenes if scene.best)
        is_priced = all(scene.judged.judge_cost_usd is not None for scene in scenes if scene.judged)
        unranked = row.unranked or (_STAND_INS if judge and not comparable else None)
        if row.score is None:
            unranked = _UNJUDGED if judge else _NEEDS_JUDGE
        abilities = [scene.built.abilities for scene in scenes if scene.built and scene.built.abilities]
        return SceneRow.model_validate(
            dict(row)
            | {key: means[key] for key in means.keys() & SceneRow.model_fields.keys()}
            | {
                "unranked": unranked,
                "partial": unjudged > 0,
                "unjudged": unjudged,
                "comparable": comparable,
                "families": {family: means[family] for family in get_args(Family) if means[family] is not None},
                "abilities": _in_common(abilities),
                "judge_cost_per_task_usd": means["judge_cost_usd"] if is_priced else None,
            }
        )

    def score_name(self, judge: JudgeName | None) -> str:
        return super().score_name(judge) if judge else "Layout"

    def board(self, common: dict[str, Any], tasks: Tasks) -> SceneLeaderboard:
        return SceneLeaderboard(**common, rule_set=RULE_SET, published=PUBLISHED)

    def compare(
        self, suite: Suite, first: Sequence[ScoredSample], second: Sequence[ScoredSample], judge: JudgeName | None
    ) -> SuiteFigures:
        """Pairing only the judged scenes would keep every failure and drop successes, so it is all or none."""
        is_judged = judge is not None and first[0].score is not None
        wanted: list[tuple[str, Figure]] = [("score", score_of)] if is_judged else []
        wanted += [("layout", measure_of("layout"))]
        wanted += [] if is_judged else [("partial score, by geometry", measure_of("partial_score"))]
        found = [self.paired(self.score_column, name, first, second, figure) for name, figure in wanted]
        measures = [measure for measure in found if measure]
        if judge and is_judged:
            return SuiteFigures(measures=measures, judge=judge.name)
        lack = f"{judge.name} has not judged all of these scenes" if judge else "No judge has a part in this"
        cure = f"{lack}, so only geometry is compared. `cubemark scene judge {suite.name}` judges them."
        return SuiteFigures(measures=measures, notes=[cure])


def _in_common(abilities: Sequence[Abilities]) -> Abilities | None:
    kept = {name: all(getattr(each, name) for each in abilities) for name in Abilities.model_fields}
    return Abilities(**kept) if abilities else None
