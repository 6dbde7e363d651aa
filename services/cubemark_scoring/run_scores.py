"""What the generation service asks about its runs: their scores, and that their leaderboards be brought up to date."""

from collections import Counter
from contextlib import suppress

from flask import Response, request

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.http.service import internal_api, respond
from cubemark_schema.base import content_hash
from cubemark_schema.errors import CubemarkError
from cubemark_schema.runs import RunScores, RunToScore, ScoreVersions, SuiteNames
from cubemark_schema.text.reading import MEGABYTE
from cubemark_schema.tracks import track_named
from cubemark_scoring.current import current_boards
from cubemark_scoring.store import EntrantName, StoredResult
from cubemark_tracks.scored_board import mean, score_of

MAX_RUN_BYTES = 256 * MEGABYTE
_ANYONE = EntrantName("", "official")

internal = internal_api(__name__)


@internal.post("/summaries")
def update_summaries() -> Response:
    boards = current_boards()
    for suite in boards.runtime.client(GenerationClient).suites():
        # One suite's fault, such as a missing scene, is left for its own pages to report.
        with suppress(CubemarkError):
            if track_named(suite.track).score:
                boards.update_summaries(suite)
    return Response(status=204)


@internal.post("/score-versions")
def list_score_versions() -> Response:
    names, boards = SuiteNames.model_validate_json(request.get_data()).suites, current_boards()
    versions, revisions = {}, {}
    for suite in boards.runtime.client(GenerationClient).suites():
        if suite.name in names and track_named(suite.track).score:
            judge = boards.judge(suite, None)
            versions[suite.name] = content_hash(
                [boards.summaries.code_version, suite.fingerprint, judge.id if judge else None]
            )
            if judge:
                revisions[suite.name] = Counter[str]()
                for entrant, revision in boards.store.revisions(suite.conditions_hash).items():
                    revisions[suite.name][entrant.model] += revision
    return respond(ScoreVersions(suites=versions, revisions=revisions))


@internal.post("/run-scores")
def score_run() -> Response:
    request.max_content_length = MAX_RUN_BYTES
    run, boards = RunToScore.model_validate_json(request.get_data()), current_boards()
    suite = boards.suite(run.suite)
    rules, tasks, judge = boards.rules(suite.track), boards.tasks(suite), boards.judge(suite, None)
    results = {
        each.id: StoredResult(_ANYONE, each.task_hash, each.repeat, each.outcome, None, each.result)
        for each in run.samples
        if each.task_hash in tasks
    }
    if not results:
        return respond(RunScores())
    samples = boards.samples(suite, list(results.values()), judge)
    if judge and any(sample.score is None for sample in samples):
        # Until the judge has seen every scene, the score that needs no judge says more than a blank.
        judge, samples = None, boards.samples(suite, list(results.values()), None)
    on_board = {(result.task_hash, result.repeat) for result in rules.counted(list(results.values()))}
    counted = [sample for sample in samples if sample.counted and (sample.task_hash, sample.repeat) in on_board]
    return respond(
        RunScores(
            score=mean(counted or samples, score_of),
            score_name=rules.score_name(judge),
            samples={sample_id: sample.score for sample_id, sample in zip(results, samples, strict=True)},
        )
    )
