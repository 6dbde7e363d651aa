"""Writing a bundle. Equal runs give an equal file, so importing a second copy changes nothing."""

import zipfile
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from pydantic_core import to_json

from cubemark.exporting import ExportSelection, scored_results
from cubemark_generation import local as generation
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import build_key
from cubemark_runtime.storage.drafts import whole_file
from cubemark_schema.boards import NO_JUDGE
from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.formats import counted
from cubemark_schema.run_bundles import (
    MANIFEST_FILE,
    PAIRS_FILE,
    RESULTS_FILE,
    VERDICTS_FILE,
    BundledAnswers,
    BundledPair,
    BundledRun,
    BundledSuite,
    BundleManifest,
)
from cubemark_schema.runs import Result, Run
from cubemark_schema.submissions import Submission
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.tracks import track_named
from cubemark_scoring import local as scoring
from cubemark_tracks.scene.storage import find_scene
from cubemark_voting import local as voting


def write_bundle(
    runtime: Runtime, selection: ExportSelection, path: Path, *, private: bool = False, judge: str | None = None
) -> list[str]:
    """Returns a sentence for each thing that was left out."""
    with whole_file(path) as draft, zipfile.ZipFile(draft, "w") as zipped, TemporaryFile() as rows:
        writer, catalog = _Writer(runtime, zipped, rows), generation.SuiteCatalog(runtime.database)
        for name in sorted({each.suite for group in selection for each in group}):
            if catalog.describe(name).private and not private:
                writer.left_out.append(f"{name} is private, so it is left out. Add --include-private to share it.")
            else:
                runs = [run for run in selection.runs if run.suite == name]
                answers = [each for each in selection.submissions if each.suite == name]
                writer.add_suite(catalog.get(name), ExportSelection(runs, answers), judge)
        writer.finish()
    return writer.left_out


class _Writer:
    def __init__(self, runtime: Runtime, zipped: zipfile.ZipFile, rows: IO[bytes]) -> None:
        """`rows` holds the lines of the results file until the end, since a zip is written one file at a time."""
        self.left_out: list[str] = []
        self._runtime, self._zipped, self._rows = runtime, zipped, rows
        self._suites: list[BundledSuite] = []
        self._runs: list[BundledRun] = []
        self._answers: list[BundledAnswers] = []
        self._pairs: list[BundledPair] = []
        self._scenes: set[tuple[str, str]] = set()

    def add_suite(self, found: SuiteWithTasks, selection: ExportSelection, wanted_judge: str | None) -> None:
        track = track_named(found.suite.track)
        judge = scoring.Boards(self._runtime).judge(found.suite, wanted_judge) if track.judged else None
        if judge and not self._has_judged_any(selection, judge.id):
            judge = None  # None of its verdicts would travel, so the other home could not use it.
        judge_id = judge.id if judge else NO_JUDGE
        of_runs = (each for run in reversed(selection.runs) for each in self._add_run(found, run, judge_id))
        of_answers = (each for sent in selection.submissions for each in self._add_answers(found, sent, judge_id))
        hashes, labels = {task.id: task.hash for task in found.tasks}, set()
        for result in chain(of_runs, of_answers):
            self._rows.writelines(_lines([generation.flat_row(result)]))
            self._add_made(hashes[result.task_id], result)
            labels.add(result.model)
        if not labels:
            return
        judged = list(voting.bundled_pairs(self._runtime, found, labels)) if track.rated else []
        self._pairs += [pair for _, pairs in judged for pair in pairs]
        self._suites.append(BundledSuite(name=found.suite.name, judge=judge, arena_judges=[each for each, _ in judged]))
        self._write(self._suites[-1].file, [found.model_dump_json().encode()])
        for task in generation.with_files(self._runtime.blobs, found).tasks:
            for key, data in task.files.items():
                self._write(key, [data])

    def finish(self) -> None:
        if not self._suites:
            raise BadInput(" ".join(["There is nothing to put in the bundle.", *self.left_out]))
        self._rows.seek(0)
        self._write(RESULTS_FILE, self._rows)
        self._write(VERDICTS_FILE, _lines(scoring.bundled_verdicts(self._runtime, self._scenes)))
        self._write(PAIRS_FILE, _lines(self._pairs))
        manifest = BundleManifest(
            cubemark_version=version("cubemark"), suites=self._suites, runs=self._runs, answers=self._answers
        )
        self._write(MANIFEST_FILE, [manifest.model_dump_json(indent=1).encode()])
        if len(self._zipped.filelist) > scoring.MAX_FILES:
            raise TooLarge(
                f"A bundle may hold {scoring.MAX_FILES:,} files. Export fewer runs, with --suite or --model."
            )

    def _has_judged_any(self, selection: ExportSelection, judge_id: str) -> bool:
        results = scored_results(self._runtime, selection, judge=judge_id)
        return any(each.outcome == "succeeded" and each.score is not None for each in results)

    def _add_run(self, found: SuiteWithTasks, run: Run, judge_id: str) -> list[Result]:
        """Only finished samples of the suite as it now stands, which are those that its leaderboard counts."""
        present = {(task.id, task.hash) for task in found.tasks if run.conditions_hash == found.suite.conditions_hash}
        tasks = generation.tasks_of_samples(self._runtime.database, run.id)
        every = list(scored_results(self._runtime, ExportSelection([run], []), judge=judge_id))
        results = [each for each in every if each.outcome and (each.task_id, tasks[each.id].hash) in present]
        if lacking := len(every) - len(results):
            self.left_out.append(
                f"Left out of run {run.id}: {counted(lacking, 'sample')}, pending or of earlier tasks."
            )
        if not results:
            return []
        self._runs.append(bundled := generation.bundled_run(self._runtime, run, results[0].id))
        self._write(bundled.file, _lines(generation.bundled_samples(self._runtime, results)))
        return [each.model_copy(update={"settings": bundled.settings, "error": None}) for each in results]

    def _add_answers(self, found: SuiteWithTasks, sent: Submission, judge_id: str) -> list[Result]:
        if sent.is_on_trust or sent.fingerprint != found.suite.fingerprint or sent.publication != "published":
            self.left_out.append(f"{sent.id} is left out: it is unpublished, taken on trust, or for earlier tasks.")
            return []
        results = list(scored_results(self._runtime, ExportSelection([], [sent]), judge=judge_id, replies=True))
        cost_usd = sent.totals.cost_usd if sent.totals else None
        self._answers.append(BundledAnswers(id=sent.id, suite=sent.suite, model=sent.label, cost_usd=cost_usd))
        self._write(self._answers[-1].file, answer_lines(self._runtime, results))
        return [each.model_copy(update={"attempts": None}) for each in results]

    def _add_made(self, task_hash: str, result: Result) -> None:
        """A sample's build or scene, for people to look at. An import makes its own from the replies."""
        made, blobs = result.result or {}, self._runtime.blobs
        if (build_id := made.get("build_id")) and (cubes := blobs.get(build_key(str(build_id)))):
            self._write(f"builds/{build_id}.cubes", [cubes])
        if (scene_id := made.get("scene_id")) and (scene := find_scene(blobs, str(scene_id))):
            self._scenes.add((task_hash, str(scene_id)))
            self._write(f"scenes/{scene_id}.json", [scene.model_dump_json().encode()])

    def _write(self, name: str, parts: Iterable[bytes]) -> None:
        if name not in self._zipped.NameToInfo:
            entry = zipfile.ZipInfo(name)
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            with self._zipped.open(entry, "w") as file:
                file.writelines(parts)


def answer_lines(runtime: Runtime, results: Iterable[Result]) -> Iterator[bytes]:
    """A submission's answers, in the form that `cubemark submit` takes."""
    answered = (each for each in results if each.failure != "missing")
    return _lines({"id": each.task_id, "response": _response(runtime, each)} for each in answered)


def _response(runtime: Runtime, result: Result) -> str:
    """A scene that was sent as files has no text of its own, so the saved scene stands for it."""
    if result.attempts:
        return result.attempts[0].reply.text
    scene = find_scene(runtime.blobs, str((result.result or {}).get("scene_id")))
    return scene.model_dump_json() if scene else ""


def _lines(values: Iterable[object]) -> Iterator[bytes]:
    return (to_json(value) + b"\n" for value in values)
