"""Scoring a saved scene for a case, whoever built it. Scores are kept by rule set and by judge."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import func, select
from sqlmodel import col

from cubemark_runtime.clients.export import ExportClient
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import TeamBlobs
from cubemark_schema.boards import JudgeName
from cubemark_schema.errors import NotFound
from cubemark_schema.run_bundles import FROM_BUNDLE
from cubemark_schema.scene.cases import SceneCase
from cubemark_schema.scene.judging import Judgement
from cubemark_schema.scene.runs import JudgeQuote, SceneReference
from cubemark_schema.scene.scenes import Scene
from cubemark_schema.scene.scores import SceneScore
from cubemark_schema.suites import Task
from cubemark_scoring.store import revise_entrants_of
from cubemark_scoring.tables import SceneScoreRow
from cubemark_scoring.tracks.scene.judging.judge import TRIES, Judge
from cubemark_scoring.tracks.scene.judging.pictures import judge_pictures
from cubemark_scoring.tracks.scene.judging.questions import PROTOCOL
from cubemark_scoring.tracks.scene.judging.settings import judge_settings
from cubemark_tracks.scene.rules import RULE_SET, claims, score
from cubemark_tracks.scene.storage import find_scene, stored_catalog

GEOMETRY_ONLY = ""
"""This stands in place of a judge's id, for the score that geometry alone gives."""

_UNDER_THESE_RULES = col(SceneScoreRow.rule_set) == RULE_SET


@dataclass(frozen=True, eq=False)
class SceneTask:
    id: str
    hash: str
    case: SceneCase

    @classmethod
    def read(cls, task: Task) -> "SceneTask":
        return cls(task.id, task.hash, SceneReference.model_validate(task.reference).case)


class StoredScore(NamedTuple):
    score: SceneScore
    judge_cost_usd: float | None


class SceneScores:
    """The judge is the one that this process's environment names, and is paid for with its keys.

    With a `team`, that team's unpublished scenes can be scored too.
    """

    def __init__(self, runtime: Runtime, team: str | None = None) -> None:
        self._team = team
        self._runtime = runtime
        self._database = runtime.database

    def find(self, task: SceneTask, scene_id: str, judge_id: str) -> StoredScore | None:
        query = select(col(SceneScoreRow.score), col(SceneScoreRow.judge_cost_usd)).where(
            col(SceneScoreRow.task_hash) == task.hash,
            col(SceneScoreRow.scene_id) == scene_id,
            col(SceneScoreRow.judge_id) == judge_id,
            _UNDER_THESE_RULES,
        )
        with self._database.connect() as connection:
            row = connection.execute(query).first()
        return StoredScore(SceneScore.model_validate(row.score), row.judge_cost_usd) if row else None

    def judged(self, task: SceneTask, scene_id: str) -> StoredScore | None:
        """The scene's score by the judge that is now set, if that judge has scored it."""
        judge = self._judge()
        return self.find(task, scene_id, judge.id) if judge else None

    def structural(self, task: SceneTask, scene_id: str) -> SceneScore:
        """The score that geometry gives, which is worked out on first use. It is partial unless the scene is empty."""
        found = self.find(task, scene_id, GEOMETRY_ONLY)
        return found.score if found else self.keep(task, scene_id, GEOMETRY_ONLY, None)

    def score_with(self, judge: Judge, task: SceneTask, scene_id: str) -> None:
        """Score it in full, unless this judge already has. A failure stores no score, so it can be tried again."""
        if self.awaits_judge(task, scene_id, judge.id):
            self.keep(task, scene_id, judge.id, self._judgement(judge, task.case, scene_id))

    def quote(self, scenes: Iterable[tuple[SceneTask, str | None]]) -> JudgeQuote:
        """Estimate the cost of the scenes that await the judge. A scene with no id is one that is yet to be built."""
        if not (judge := self._judge()):
            return JudgeQuote(judge=None)
        due = [task.case for task, scene_id in scenes if not scene_id or self.awaits_judge(task, scene_id, judge.id)]
        worst = [usd for case in due for usd in judge.worst_cases(case.description, claims(case))]
        return JudgeQuote(
            judge=judge.name,
            scenes=len(due),
            calls=len(worst),
            most_calls=TRIES * len(worst),
            most_usd=TRIES * sum(worst) if judge.is_priced else None,
        )

    def judges(self, task_hashes: Collection[str]) -> Sequence[JudgeName]:
        """The judges that have scored scenes of these tasks, with the one that has scored most first.

        If one model has judged under two versions of the judging, the earlier has its version after its name.
        A bundle's judges come last, so that they never displace the judge that a leaderboard opens with.
        """
        judge_id, name = col(SceneScoreRow.judge_id), func.max(col(SceneScoreRow.judge))
        query = select(judge_id, name, func.count()).where(col(SceneScoreRow.task_hash).in_(task_hashes))
        query = query.where(judge_id != GEOMETRY_ONLY, _UNDER_THESE_RULES).group_by(judge_id)
        found = []
        with self._database.connect() as connection:
            rows = connection.execute(query).all()
            for found_id, called, count in rows:
                protocol = PROTOCOL
                if sum(called == other for _, other, _ in rows) > 1:
                    one = select(col(SceneScoreRow.judgement)).where(judge_id == found_id).limit(1)
                    protocol = Judgement.model_validate(connection.scalar(one)).protocol
                found.append((-count, called if protocol == PROTOCOL else f"{called} ({protocol})", found_id))
        judges = [JudgeName(id=found_id, name=called) for _, called, found_id in sorted(found)]
        return sorted(judges, key=lambda judge: judge.id.startswith(FROM_BUNDLE))

    def awaits_judge(self, task: SceneTask, scene_id: str, judge_id: str) -> bool:
        return not self.find(task, scene_id, judge_id) and self.structural(task, scene_id).status == "partial"

    def _judge(self) -> Judge | None:
        settings = judge_settings(self._runtime.environ)
        return Judge(settings, self._runtime.blobs) if settings else None

    def _scene(self, scene_id: str) -> Scene:
        blobs = self._runtime.blobs
        if not (scene := find_scene(TeamBlobs(blobs, self._team) if self._team else blobs, scene_id)):
            raise NotFound(f"The scene {scene_id[:64]!r} is not stored. Restore the blobs, or rescore its run.")
        return scene

    def _judgement(self, judge: Judge, case: SceneCase, scene_id: str) -> Judgement:
        scene, render = self._scene(scene_id), self._runtime.client(ExportClient).render_scene
        views, close_ups = judge_pictures(scene, stored_catalog(self._runtime.blobs, scene), case, render)
        return judge.judge(case.description, views, claims(case), close_ups=close_ups)

    def keep(self, task: SceneTask, scene_id: str, judge_id: str, judgement: Judgement | None) -> SceneScore:
        scene = self._scene(scene_id)
        result = score(scene, stored_catalog(self._runtime.blobs, scene), task.case, judgement)
        row = {
            "task_hash": task.hash,
            "scene_id": scene_id,
            "rule_set": RULE_SET,
            "judge_id": judge_id,
            "judge": result.judge,
            "judge_cost_usd": judgement.cost_usd if judgement else 0,
            "score": result.model_dump(mode="json"),
            "judgement": judgement.model_dump(mode="json") if judgement else None,
        }
        with self._database.begin() as transaction:
            transaction.execute(self._database.insert(SceneScoreRow).on_conflict_do_nothing(), row)
            if judgement:
                revise_entrants_of(transaction, task.hash, scene_id)
        return result
