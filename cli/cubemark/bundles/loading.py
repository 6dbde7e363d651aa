"""Loading a bundle into this home: check its form, score its replies again, and compare the results with its own."""

import io
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cubemark import comparing, exporting
from cubemark.bundles.reading import ClaimedResult, RunBundle
from cubemark.display.submissions import problems_text
from cubemark.platform import LEADERBOARD_SERVICES, Platform
from cubemark.submissions.submitting import file_hash
from cubemark_generation import local as generation
from cubemark_schema.boards import NO_JUDGE
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.run_bundles import (
    RESULTS_FILE,
    VERDICTS_FILE,
    BundledSample,
    BundledSuite,
    BundledVerdict,
    Disagreement,
    ImportedBundle,
)
from cubemark_schema.runs import Result
from cubemark_schema.suites import SuiteWithTasks
from cubemark_scoring import local as scoring

_ROUNDING = 1e-9
_TEAM = re.compile(r"\(by ", re.IGNORECASE)

_Suites = Mapping[str, SuiteWithTasks]
_Place = tuple[str, str, int]
"""The id that a run has in the bundle, a task's id and a repeat."""


def load_bundle(platform: Platform, path: Path) -> ImportedBundle:
    """No model or judge is called. A bundle that is malformed stores nothing, and loading one twice changes nothing."""
    runtime = platform.runtime
    with path.open("rb") as file, scoring.open_zip(file) as (archive, names):
        bundle = RunBundle(archive, names)
        suites = _checked_suites(platform, bundle)
        _check_replies(bundle, suites)
        claims = {(row.run_id, row.task_id, row.repeat): row for row in bundle.lines(RESULTS_FILE, ClaimedResult)}
        verdicts = list(bundle.lines(VERDICTS_FILE, BundledVerdict))
        for found in suites.values():
            generation.store_files(runtime.blobs, found)
            generation.SuiteCatalog(runtime.database).save(found)
        ids = _score_replies(platform, bundle, suites, file_hash(path))
    platform.worker(*LEADERBOARD_SERVICES).drain()
    if verdicts:
        _add_verdicts(platform, bundle, suites, ids, verdicts)
    results = {
        (source_id, result.task_id, result.repeat): result
        for suite in bundle.manifest.suites
        for source_id, result in _results(platform, bundle, suite, ids, _judge_here(platform, suite, suites))
    }
    disagreements = list(_disagreements(claims, results))
    labels = {place[0]: result.model for place, result in results.items()}
    return ImportedBundle(
        agrees=not disagreements,
        suites=list(suites),
        models={each.model: labels[each.id] for each in bundle.entrants if each.id in labels},
        samples=len(results),
        verdicts=len(verdicts),
        disagreements=disagreements,
    )


def _checked_suites(platform: Platform, bundle: RunBundle) -> _Suites:
    catalog, suites = generation.SuiteCatalog(platform.runtime.database), {}
    for suite in bundle.manifest.suites:
        given = bundle.document(suite.file, SuiteWithTasks)
        if given.suite.name != suite.name:
            raise BadInput(f"{suite.file} in the bundle holds another suite. Ask for the bundle again.")
        suites[suite.name] = generation.check_bundled_suite(catalog, given, bundle.read_if_present)
        catalog.check_name(suites[suite.name])
    if unknown := {each.suite for each in bundle.entrants} - suites.keys():
        raise BadInput(f"The bundle has replies for {min(unknown)}, but not that suite. Ask for the bundle again.")
    return suites


def _check_replies(bundle: RunBundle, suites: _Suites) -> None:
    for run in bundle.manifest.runs:
        tasks, seen = {task.id for task in suites[run.suite].tasks}, set()
        for sample in bundle.lines(run.file, BundledSample):
            if sample.task_id not in tasks or (sample.task_id, sample.repeat) in seen:
                raise BadInput(
                    f"{run.file} in the bundle answers {sample.task_id[:120]!r} twice, or its suite has no such task. "
                    "Ask for the bundle again."
                )
            seen.add((sample.task_id, sample.repeat))
    for answers in bundle.manifest.answers:
        validation = scoring.check_answers(
            io.BytesIO(bundle.read(answers.file)), suites[answers.suite], name_here(answers.model)
        )
        if not validation.valid:
            raise BadInput(problems_text(f"{answers.file} in the bundle", validation))


def _score_replies(platform: Platform, bundle: RunBundle, suites: _Suites, bundle_hash: str) -> dict[str, str]:
    """Returns the id that each run and each file of answers has here, by its id in the bundle."""
    runtime, ids = platform.runtime, {}
    taken = {row.model for name in suites for row in comparing.leaderboard(platform, name).rows}
    imported = {each.label for each in scoring.Submissions(runtime.database).published()}
    # On a leaderboard the latest sample stands, so a fresh draw has to follow the one that it replaced.
    for run in sorted(bundle.manifest.runs, key=lambda run: run.draw):
        renamed, samples = (
            run.model_copy(update={"model": name_here(run.model)}),
            bundle.lines(run.file, BundledSample),
        )
        ids[run.id] = generation.add_bundled_run(
            runtime, bundle_hash, renamed, suites[run.suite], samples, taken | imported
        )
    for answers in bundle.manifest.answers:
        file, suite = io.BytesIO(bundle.read(answers.file)), suites[answers.suite].suite
        name = scoring.free_name(runtime, file, suite, name_here(answers.model), taken - imported)
        submission = scoring.import_answers(runtime, file, suite, name, answers.cost_usd).submission
        assert submission, "its file has been checked"
        ids[answers.id] = submission.id
    return ids


def name_here(label: str) -> str:
    """Only this home's own teams stand as `NAME (by TEAM)`."""
    return _TEAM.sub("(from ", label)


def _add_verdicts(
    platform: Platform, bundle: RunBundle, suites: _Suites, ids: Mapping[str, str], verdicts: list[BundledVerdict]
) -> None:
    """Only on the scenes that the bundle's own replies have just made."""
    made = {}
    for suite in bundle.manifest.suites:
        tasks = {task.id: task for task in suites[suite.name].tasks}
        for _, result in _results(platform, bundle, suite, ids, NO_JUDGE):
            task = tasks[result.task_id]
            made[task.hash, (result.result or {}).get("scene_id")] = task
    for verdict in verdicts:
        if judged := made.get((verdict.task_hash, verdict.scene_id)):
            scoring.add_bundled_verdict(platform.runtime, judged, verdict)


def _judge_here(platform: Platform, suite: BundledSuite, suites: _Suites) -> str:
    with suppress(NotFound, BadInput):
        if suite.judge:
            judge_id = scoring.imported_judge_id(suite.judge.id)
            scoring.Boards(platform.runtime).judge(suites[suite.name].suite, judge_id)
            return judge_id
    return NO_JUDGE


def _results(
    platform: Platform, bundle: RunBundle, suite: BundledSuite, ids: Mapping[str, str], judge: str
) -> Iterator[tuple[str, Result]]:
    """A suite's results here, each with the id that its run has in the bundle."""
    source_ids = {ids[each.id]: each.id for each in bundle.entrants if each.suite == suite.name}
    if source_ids:
        selection = exporting.select(platform.runtime, list(source_ids), None, None)
        for result in exporting.scored_results(platform.runtime, selection, judge=judge):
            yield source_ids[result.run_id], result


def _disagreements(claims: Mapping[_Place, ClaimedResult], results: Mapping[_Place, Result]) -> Iterator[Disagreement]:
    for place in {**results, **claims}:
        claim, result = claims.get(place), results.get(place)
        if claim and result:
            stated, found = claim.model_extra or {}, generation.flat_row(result)
            keys = [
                "outcome",
                "failure",
                "score",
                *(key for key in (*result.figures, "block_count") if key in stated),
                "result",
            ]
            differences = [
                _describe(key, stated.get(key), found.get(key))
                for key in keys
                if _differ(stated.get(key), found.get(key))
            ]
        else:
            differences = ["the bundle has no replies for it" if claim else "the bundle states no result for it"]
        if differences:
            known = claim or results[place]
            yield Disagreement(
                suite=known.suite, model=known.model, task_id=place[1], repeat=place[2], differences=differences
            )


def _differ(stated: Any, found: Any) -> bool:
    """A key that only this version gives is no disagreement."""
    if isinstance(stated, dict) and isinstance(found, dict):
        return any(_differ(value, found.get(key)) for key, value in stated.items())
    if isinstance(stated, float) and isinstance(found, float):
        return not math.isclose(stated, found, abs_tol=_ROUNDING)
    return bool(stated != found)


def _describe(key: str, stated: object, found: object) -> str:
    return "its result differs" if key == "result" else f"{key} is {str(stated)[:80]} there, and {found} here"
