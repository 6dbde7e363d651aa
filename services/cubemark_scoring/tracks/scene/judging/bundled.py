"""Judges' verdicts going into a bundle of runs, and coming out of one."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from sqlmodel import col, select

from cubemark_runtime.runtime import Runtime
from cubemark_schema.run_bundles import BUNDLED_JUDGE_MARK, FROM_BUNDLE, BundledVerdict
from cubemark_schema.suites import Task
from cubemark_scoring.tables import SceneScoreRow
from cubemark_scoring.tracks.scene.scores import GEOMETRY_ONLY, SceneScores, SceneTask
from cubemark_tracks.scene.rules import RULE_SET


def bundled_verdicts(runtime: Runtime, scenes: Collection[tuple[str, str]]) -> Iterator[BundledVerdict]:
    """Every judge's verdicts on these scenes, each of which is given as a task's hash and a scene's id."""
    judged = select(SceneScoreRow).filter_by(rule_set=RULE_SET).where(col(SceneScoreRow.judge_id) != GEOMETRY_ONLY)
    with runtime.database.read() as session:
        for task_hash, scene_id in sorted(scenes):
            for row in session.exec(
                judged.filter_by(task_hash=task_hash, scene_id=scene_id).order_by(SceneScoreRow.judge_id)
            ):
                yield BundledVerdict.model_validate(row, from_attributes=True)


def imported_judge_id(judge_id: str) -> str:
    """A bundle's verdicts are taken on trust, so they are kept apart from those that the same judge gives here."""
    return FROM_BUNDLE + judge_id.removeprefix(FROM_BUNDLE)


def add_bundled_verdict(runtime: Runtime, task: Task, verdict: BundledVerdict) -> None:
    """Work out a stored scene's score from a verdict. A verdict that does not fit the case leaves it unjudged."""
    name = verdict.judgement.judge.removesuffix(BUNDLED_JUDGE_MARK) + BUNDLED_JUDGE_MARK
    judgement = verdict.judgement.model_copy(update={"judge": name})
    with suppress(LookupError, ValueError):
        SceneScores(runtime).keep(
            SceneTask.read(task), verdict.scene_id, imported_judge_id(verdict.judge_id), judgement
        )
