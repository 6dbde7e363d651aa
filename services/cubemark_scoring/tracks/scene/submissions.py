"""Scene programs, saved scenes and evidence bundles."""

import secrets
from collections.abc import Sequence

from cubemark_runtime.clients.sandbox import SandboxClient
from cubemark_runtime.jobs.queue import HandBack
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import TeamBlobs
from cubemark_schema.errors import BadInput, Unavailable
from cubemark_schema.samples import SampleFinished
from cubemark_schema.sandbox import ProgramFailed
from cubemark_schema.scene.runs import JudgeRequest, SceneResult
from cubemark_schema.scene.scenes import MAX_SCENE_BYTES
from cubemark_schema.scene.scores import SceneScore
from cubemark_schema.submissions import TaskResult
from cubemark_schema.suites import Task
from cubemark_schema.text.reading import decode_text
from cubemark_scoring.submissions.quotas import UNPRICED_CALL_USD
from cubemark_scoring.submissions.rules import ScoredTask, ScoringContext, SentAnswer, SubmissionRules
from cubemark_scoring.submissions.uploads import PackedBundle
from cubemark_scoring.tracks.scene.files.archives import open_archive
from cubemark_scoring.tracks.scene.files.bundles import MANIFEST, read_bundle, read_manifest
from cubemark_scoring.tracks.scene.judging.requests import JudgeRequests
from cubemark_scoring.tracks.scene.replies import scene_from_reply
from cubemark_scoring.tracks.scene.scores import SceneScores, SceneTask
from cubemark_tracks.scene.building import parse_scene
from cubemark_tracks.scene.code4scene.case import Case
from cubemark_tracks.scene.evidence import SCENE_PATH
from cubemark_tracks.scene.formulas import Json
from cubemark_tracks.scene.rules import RULE_SET
from cubemark_tracks.scene.storage import find_scene, store_scene

_PARTIAL = "All that a judge would decide counts 0 in the scenes marked `partial`."


def task_of_bundle(bundle: PackedBundle) -> str:
    with bundle.unpacked() as path, open_archive(path, MANIFEST) as archive:
        return read_manifest(archive).task.id


def check(_task: Task, answer: SentAnswer) -> None:
    if answer.bundle:
        _open(answer.bundle)


def score(context: ScoringContext, task: Task, answer: SentAnswer | None) -> ScoredTask:
    content = _open(answer.bundle) if answer and answer.bundle else answer.response if answer else ""
    if not isinstance(content, str):
        context.warn("Bundles from an engine are scored by Code4Scene's rules, so this is listed but never ranked.")
        return ScoredTask(public=_from_record(task, content))
    if not content.strip():
        return ScoredTask(public=TaskResult(id=task.id, outcome="empty" if answer else "missing", score=0))
    try:
        edit = context.runtime.client(SandboxClient).edit_scene
        scene = scene_from_reply(context.runtime.blobs, edit, task, content)
    except BadInput as error:
        failure = error.name if isinstance(error, ProgramFailed) else "invalid_scene"
        return ScoredTask(public=TaskResult(id=task.id, outcome="invalid", failure=failure, detail=str(error), score=0))
    scene_id = store_scene(TeamBlobs(context.runtime.blobs, context.team), scene)
    # Only the number leaves: a score's decisions, and a judge's errors, quote the requirements.
    found = _best_score(context, task, scene_id)
    public = TaskResult(
        id=task.id, outcome="succeeded", score=found.score, scene_id=scene_id, partial=found.status == "partial"
    )
    return ScoredTask(public=public, result=SceneResult(scene_id=scene_id).model_dump(mode="json"))


def publish(runtime: Runtime, team: str, samples: Sequence[SampleFinished]) -> None:
    for sample in samples:
        if sample.result:
            scene = find_scene(TeamBlobs(runtime.blobs, team), SceneResult.model_validate(sample.result).scene_id)
            assert scene, f"the scene of {sample.sample_id} is not in the blob store"
            store_scene(runtime.blobs, scene)


def _open(bundle: PackedBundle) -> str | Json:
    """The saved scene in a bundle of ours, or else the record that its evidence gives."""
    with bundle.unpacked() as path:
        evidence = read_bundle(path).evidence
        if SCENE_PATH not in evidence.manifest.files:
            return Case(evidence).record("recorded")
        with open_archive(path, MANIFEST) as archive:
            text = decode_text(b"".join(archive.chunks(SCENE_PATH, MAX_SCENE_BYTES)), SCENE_PATH)
    return parse_scene(text.encode(), SCENE_PATH).model_dump_json()


def _from_record(task: Task, record: Json) -> TaskResult:
    if not record["integrity"]["valid"]:
        return TaskResult(
            id=task.id, outcome="invalid", failure=record["status"], score=0, reported_parts=["integrity"]
        )
    parts = ["integrity", "requirement decisions", "overview ratings", "collisions"]
    if record["components"]["physical_safety"].get("floating_source") != "recomputed_from_snapshot":
        parts.append("floating")
    return TaskResult(id=task.id, outcome="succeeded", score=record["score"] or 0, reported_parts=parts)


def _best_score(context: ScoringContext, task: Task, scene_id: str) -> SceneScore:
    scores, account = SceneScores(context.runtime, context.team), context.account
    scene_task = SceneTask.read(task)
    structural = scores.structural(scene_task, scene_id)
    if structural.status != "partial" or account is None:
        return structural
    request = JudgeRequest(
        id=secrets.token_hex(12),
        task=task,
        scene_id=scene_id,
        budget_id=account.budget_id,
        budget_usd=account.budget_usd,
        unpriced_call_usd=UNPRICED_CALL_USD,
    )
    report = JudgeRequests(context.runtime, scores).carry_out(request)
    if report.state == "stopped":
        raise HandBack
    if report.outage:
        raise Unavailable(f"The scene could not be judged yet: {report.detail}")
    context.judge = report.judge
    if found := scores.judged(scene_task, scene_id):
        return found.score
    reasons = {
        "no_judge": "This installation has no judge.",
        "over_budget": f"This key's ${account.quota_usd:g} for the judge has run out. Ask for more.",
    }
    context.warn(f"{reasons.get(report.state, 'The judge failed. Submit again later.')} {_PARTIAL}")
    return structural


RULES = SubmissionRules(RULE_SET, score, publish, check, takes_objects=True, task_of_bundle=task_of_bundle)
