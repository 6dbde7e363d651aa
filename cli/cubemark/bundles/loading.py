"""Loading a bundle into this home: check its form, score its replies again, and compare the results with its own."""

import hashlib
import io
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from cubemark import comparing, exporting
from cubemark.bundles.reading import ClaimedResult, RunBundle
from cubemark.bundles.recognising import already_here, has_pairs, has_verdicts
from cubemark.display.submissions import problems_text
from cubemark.platform import Platform
from cubemark.running import save_suite
from cubemark_generation import local as generation
from cubemark_schema.boards import NO_JUDGE
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.run_bundles import (
    PAIRS_FILE,
    RESULTS_FILE,
    VERDICTS_FILE,
    BundledPair,
    BundledSample,
    BundledSuite,
    BundledVerdict,
    Disagreement,
    ImportedBundle,
)
from cubemark_schema.runs import Result
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.text.reading import decode_text
from cubemark_schema.tracks import track_named
from cubemark_scoring import local as scoring
from cubemark_voting import local as voting

_ROUNDING = 1e-9
_TEAM = re.compile(r"\(by ", re.IGNORECASE)

_Suites = Mapping[str, SuiteWithTasks]
_Place = tuple[str, str, int]
"""The id that a run has in the bundle, a task's id and a repeat."""


def load_bundle(platform: Platform, path: Path) -> ImportedBundle:
    """No model or judge is called. A bundle that is malformed stores nothing, and loading one twice changes nothing."""
    with path.open("rb") as file, scoring.open_zip(file) as (archive, names):
        return _Loader(platform, RunBundle(archive, names)).load()


class _Loader:
    """Making one checks the whole bundle, and stores nothing."""

    def __init__(self, platform: Platform, bundle: RunBundle) -> None:
        self._platform, self._runtime, self._bundle = platform, platform.runtime, bundle
        self._suites = _checked_suites(platform, bundle)
        self._hash = _checked_replies_hash(bundle, self._suites)
        self._claims = {(row.run_id, row.task_id, row.repeat): row for row in bundle.lines(RESULTS_FILE, ClaimedResult)}
        self._verdicts = list(bundle.lines(VERDICTS_FILE, BundledVerdict))
        self._pairs = list(bundle.lines(PAIRS_FILE, BundledPair))
        self._already_here = already_here(self._runtime, bundle)
        self._ids = {own: own for own in self._already_here}
        """The id that each run and each file of answers has here, by its id in the bundle."""

    def load(self) -> ImportedBundle:
        for found in self._suites.values():
            save_suite(self._runtime, found)
        self._score_replies()
        self._platform.update_leaderboards()
        results: dict[_Place, Result] = {}
        labels: dict[str, str] = {}
        verdicts, arena_judges = 0, {}
        for suite in self._bundle.manifest.suites:
            added = self._add_verdicts(suite)
            verdicts += added
            own_results = self._results(suite, self._judge_here(suite, is_own=self._is_own(suite) and not added))
            there = {each.id: each.model for each in self._bundle.entrants}
            own_labels = {there[source_id]: result.model for (source_id, _, _), result in own_results.items()}
            if kept := dict(self._add_pairs(suite, own_labels)):
                verdicts, arena_judges[suite.name] = verdicts + sum(kept.values()), list(kept)
            results |= own_results
            labels |= own_labels
        disagreements = list(_disagreements(self._claims, results))
        return ImportedBundle(
            agrees=not disagreements,
            suites=list(self._suites),
            models=labels,
            ids=[here for there, here in self._ids.items() if there not in self._already_here],
            already_here=sorted(self._already_here),
            samples=len(results),
            verdicts=verdicts,
            arena_judges=arena_judges,
            disagreements=disagreements,
        )

    def _score_replies(self) -> None:
        runtime, bundle = self._runtime, self._bundle
        taken = {row.model for name in self._suites for row in comparing.leaderboard(self._platform, name).rows}
        imported = {each.label for each in scoring.Submissions(runtime.database).published()}
        # On a leaderboard the latest sample stands, so a fresh draw has to follow the one that it replaced.
        for run in sorted(bundle.manifest.runs, key=lambda run: run.draw):
            if run.id in self._already_here:
                continue
            renamed = run.model_copy(update={"model": name_here(run.model)})
            samples = bundle.lines(run.file, BundledSample)
            self._ids[run.id] = generation.add_bundled_run(
                runtime, self._hash, renamed, self._suites[run.suite], samples, taken | imported
            )
        for answers in bundle.manifest.answers:
            if answers.id in self._already_here:
                continue
            file, suite = io.BytesIO(bundle.read(answers.file)), self._suites[answers.suite].suite
            name = scoring.free_name(runtime, file, suite, name_here(answers.model), taken - imported)
            submission = scoring.import_answers(runtime, file, suite, name, answers.cost_usd).submission
            assert submission, "its file has been checked"
            self._ids[answers.id] = submission.id

    def _is_own(self, suite: BundledSuite) -> bool:
        """Whether this home had all of the suite's entrants already. It may then have their verdicts too."""
        return all(each.id in self._already_here for each in self._bundle.entrants if each.suite == suite.name)

    def _add_verdicts(self, suite: BundledSuite) -> int:
        """Keep the scene judges' verdicts on what the bundle's own replies have just made, and count them."""
        if not self._verdicts:
            return 0
        tasks = {task.id: task for task in self._suites[suite.name].tasks}
        made = {
            (tasks[result.task_id].hash, (result.result or {}).get("scene_id")): tasks[result.task_id]
            for result in self._results(suite, NO_JUDGE).values()
        }
        fitting = [verdict for verdict in self._verdicts if (verdict.task_hash, verdict.scene_id) in made]
        if self._is_own(suite) and has_verdicts(self._runtime, fitting):
            return 0
        for verdict in fitting:
            scoring.add_bundled_verdict(self._runtime, made[verdict.task_hash, verdict.scene_id], verdict)
        return len(fitting)

    def _add_pairs(self, suite: BundledSuite, labels: Mapping[str, str]) -> Iterator[tuple[str, int]]:
        """Yields the name that each of a suite's arena judges has here, and how many of its verdicts were kept."""
        found = self._suites[suite.name]
        for judge in suite.arena_judges if track_named(found.suite.track).rated else ():
            pairs = [pair for pair in self._pairs if (pair.suite, pair.judge_id) == (suite.name, judge.id)]
            if self._is_own(suite) and has_pairs(self._runtime, found, labels.values(), pairs):
                continue
            here, kept = voting.add_bundled_pairs(self._runtime, self._hash, found, judge, pairs, labels)
            if kept:
                yield here.name, kept

    def _judge_here(self, suite: BundledSuite, *, is_own: bool) -> str:
        with suppress(NotFound, BadInput):
            if suite.judge:
                judge_id = suite.judge.id if is_own else scoring.imported_judge_id(suite.judge.id)
                scoring.Boards(self._runtime).judge(self._suites[suite.name].suite, judge_id)
                return judge_id
        return NO_JUDGE

    def _results(self, suite: BundledSuite, judge: str) -> dict[_Place, Result]:
        source_ids = {self._ids[each.id]: each.id for each in self._bundle.entrants if each.suite == suite.name}
        if not source_ids:
            return {}
        selection = exporting.select(self._runtime, list(source_ids), None, None)
        results = exporting.scored_results(self._runtime, selection, judge=judge)
        # A run that was already here may have gained samples since the export.
        claimed = {claim.id for claim in self._claims.values()}
        return {
            (source_ids[result.run_id], result.task_id, result.repeat): result
            for result in results
            if result.run_id not in self._already_here or result.id in claimed
        }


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


def _checked_replies_hash(bundle: RunBundle, suites: _Suites) -> str:
    """What tells this bundle's entrants from another's. It stays if the bundle is zipped again, or gains verdicts."""
    entrants = [each.model_dump(exclude={"started_at"}) for each in bundle.entrants]
    digest = hashlib.sha256(to_json([entrants, [found.suite.fingerprint for found in suites.values()]]))
    for run in bundle.manifest.runs:
        tasks, seen = {task.id for task in suites[run.suite].tasks}, set()
        for sample in bundle.lines(run.file, BundledSample):
            if sample.task_id not in tasks or (sample.task_id, sample.repeat) in seen:
                raise BadInput(
                    f"{run.file} in the bundle answers {sample.task_id[:120]!r} twice, or its suite has no such task. "
                    "Ask for the bundle again."
                )
            seen.add((sample.task_id, sample.repeat))
            digest.update(to_json(sample))
    for answers in bundle.manifest.answers:
        data = bundle.read(answers.file)
        digest.update(to_json(decode_text(data, f"{answers.file} in the bundle").split()))
        validation = scoring.check_answers(io.BytesIO(data), suites[answers.suite], name_here(answers.model))
        if not validation.valid:
            raise BadInput(problems_text(f"{answers.file} in the bundle", validation))
    return digest.hexdigest()


def name_here(label: str) -> str:
    """Only this home's own teams stand as `NAME (by TEAM)`."""
    return _TEAM.sub("(from ", label)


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
