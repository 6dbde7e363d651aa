"""Asking the scoring service what a run's own samples score, even if later ones have replaced them on its board."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.errors import CubemarkError
from cubemark_schema.runs import Run, RunScores, RunToScore, Sample, SampleToScore
from cubemark_schema.samples import OVERFLOW
from cubemark_schema.tracks import track_named


def with_scores(
    scoring: ScoringClient, run: Run, samples: Sequence[Sample], task_hashes: Mapping[str, str]
) -> tuple[Run, list[Sample]]:
    """`task_hashes` is by sample. If the scores cannot be had, the run is still worth showing without them."""
    finished = [
        SampleToScore(
            id=each.id, task_hash=task_hashes[each.id], repeat=each.repeat, outcome=each.outcome, result=each.result
        )
        for each in samples
        if each.outcome and each.outcome != OVERFLOW
    ]
    found = RunScores()
    if finished and track_named(run.track).score:
        with suppress(CubemarkError):
            found = scoring.score_run(RunToScore(suite=run.suite, samples=finished))
    scored = [sample.model_copy(update={"score": found.samples.get(sample.id)}) for sample in samples]
    return run.model_copy(update={"score": found.score, "score_name": found.score_name}), scored
