"""Voxel replies and programs, run in the sandbox and held to a run's rules, with no repairs."""

from collections.abc import Sequence

from cubemark_runtime.clients.sandbox import SandboxClient
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import TeamBlobs, build_key
from cubemark_schema.samples import SampleFinished
from cubemark_schema.sandbox import ProgramFailed
from cubemark_schema.submissions import TaskResult
from cubemark_schema.suites import Task
from cubemark_schema.voxel.builds import VoxelConditions, VoxelResult
from cubemark_scoring.submissions.rules import ScoredTask, ScoringContext, SentAnswer, SubmissionRules
from cubemark_scoring.track_parts import ScoringPart
from cubemark_tracks.scoring_rule import seed_of
from cubemark_tracks.voxel import acceptance

HIGHEST_RATING = 10_000


def score(context: ScoringContext, task: Task, answer: SentAnswer | None) -> ScoredTask:
    if answer is None or not answer.response.strip():
        return ScoredTask(public=TaskResult(id=task.id, outcome="empty" if answer else "missing"))
    conditions = VoxelConditions.model_validate(context.suite.conditions)
    try:
        request = acceptance.build_request(answer.response, conditions, seed_of(task))
        result, cubes = context.runtime.client(SandboxClient).build(request)
        acceptance.check(result, conditions)
    except ProgramFailed as failed:
        return ScoredTask(public=TaskResult(id=task.id, outcome="invalid", failure=failed.name, detail=str(failed)))
    TeamBlobs(context.runtime.blobs, context.team).put(build_key(result.build_id), cubes)
    public = TaskResult(id=task.id, outcome="succeeded", build_id=result.build_id)
    return ScoredTask(public=public, result=result.model_dump(mode="json"))


def publish(runtime: Runtime, team: str, samples: Sequence[SampleFinished]) -> None:
    for sample in samples:
        if sample.result:
            key = build_key(VoxelResult.model_validate(sample.result).build_id)
            cubes = TeamBlobs(runtime.blobs, team).get(key)
            assert cubes, f"{key} is not in the blob store"
            runtime.blobs.put(key, cubes)


PART = ScoringPart(
    submissions=SubmissionRules("cubemark.voxel.v1", score, publish, highest_score=HIGHEST_RATING, takes_objects=True)
)
