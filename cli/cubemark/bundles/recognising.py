"""Finding what a bundle has in common with this home, as it does if it was exported here."""

import hashlib
from collections.abc import Iterable, Sequence

from pydantic_core import to_json

from cubemark.bundles.reading import RunBundle
from cubemark.bundles.writing import answer_lines
from cubemark.exporting import ExportSelection, scored_results
from cubemark_generation import local as generation
from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import NotFound
from cubemark_schema.run_bundles import BundledAnswers, BundledPair, BundledRun, BundledSample, BundledVerdict
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.text.reading import decode_text
from cubemark_scoring import local as scoring
from cubemark_voting import local as voting


def already_here(runtime: Runtime, bundle: RunBundle) -> set[str]:
    """The ids of the runs and answers that this home has too, with the same replies, and has not withdrawn."""
    listed = {run.id for run in generation.Reports(runtime.database, operator=True).runs()}
    runs = {run.id for run in bundle.manifest.runs if run.id in listed and _has_replies(runtime, bundle, run)}
    return runs | {answers.id for answers in bundle.manifest.answers if _has_answers(runtime, bundle, answers)}


def has_verdicts(runtime: Runtime, verdicts: Sequence[BundledVerdict]) -> bool:
    scenes = {(verdict.task_hash, verdict.scene_id) for verdict in verdicts}
    return _hashes(verdicts) <= _hashes(scoring.bundled_verdicts(runtime, scenes))


def has_pairs(runtime: Runtime, suite: SuiteWithTasks, labels: Iterable[str], pairs: Sequence[BundledPair]) -> bool:
    """`labels` are those that the pairs' entrants have here, where they may have been renamed since."""

    def identities(given: Iterable[BundledPair]) -> set[tuple[str, ...]]:
        return {(pair.judge_id, pair.task_id, pair.left.id, pair.right.id) for pair in given}

    own = (pair for _, judged in voting.bundled_pairs(runtime, suite, set(labels)) for pair in judged)
    return identities(pairs) <= identities(own)


def _has_replies(runtime: Runtime, bundle: RunBundle, run: BundledRun) -> bool:
    """Two homes that run one model give its runs the same id, so the replies decide. The run here may have more."""
    results = generation.Reports(runtime.database, operator=True).results(run.id, replies=False)
    own = generation.bundled_samples(runtime, (each for each in results if each.outcome))
    return _hashes(bundle.lines(run.file, BundledSample)) <= _hashes(own)


def _has_answers(runtime: Runtime, bundle: RunBundle, answers: BundledAnswers) -> bool:
    try:
        sent = scoring.Submissions(runtime.database).get(answers.id)
    except NotFound:
        return False
    if (sent.publication, sent.suite) != ("published", answers.suite):
        return False
    own = b"".join(answer_lines(runtime, scored_results(runtime, ExportSelection([], [sent]), replies=True)))
    return own.decode().split() == decode_text(bundle.read(answers.file), answers.file).split()


def _hashes(values: Iterable[object]) -> set[bytes]:
    return {hashlib.sha256(to_json(value)).digest() for value in values}
