"""Asking the scoring service what a run's own samples score, even if later ones have replaced them on its board.

If the scores cannot be had, a run is still worth showing without them.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from sqlalchemy import select
from sqlmodel import col

from cubemark_generation.runs.totals import IN_RUN_ORDER, run_summary_id
from cubemark_generation.tables import RunSampleRow, SampleRow
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.storage.database import Database
from cubemark_runtime.storage.summaries import DoNotStore, Summaries
from cubemark_schema.errors import CubemarkError
from cubemark_schema.runs import Run, RunScores, RunToScore, SampleToScore, ScoreVersions, SuiteNames
from cubemark_schema.samples import OVERFLOW
from cubemark_schema.scene.runs import JudgeBill
from cubemark_schema.tracks import track_named

_SCORED = [getattr(SampleRow, name) for name in SampleToScore.model_fields]


class RunScorer:
    def __init__(self, database: Database, scoring: ScoringClient) -> None:
        self._database = database
        self._scoring = scoring

    def with_samples(self, run: Run, only: Collection[str] | None = None) -> RunScores:
        """The run's score and each sample's, worked out now."""
        try:
            return self._ask(run, only)
        except CubemarkError:
            return RunScores()

    def judge_bill(self, run: Run) -> JudgeBill | None:
        """None if the run has paid no judge."""
        if track_named(run.track).judged:
            with suppress(CubemarkError):
                bill = self._scoring.judge_bill(run.id)
                return bill if bill.calls or bill.lost_calls else None
        return None

    def stored(self, runs: Sequence[Run], model_ids: Mapping[str, str]) -> dict[str, RunScores]:
        """Each run's score alone. Both mappings are by the run's id."""
        scored = {run.id: run for run in runs if track_named(run.track).score}
        suites = SuiteNames(suites=sorted({run.suite for run in scored.values()}))
        try:
            versions = self._scoring.score_versions(suites) if scored else ScoreVersions()
        except CubemarkError:
            return {}

        def score(run_id: str) -> RunScores:
            try:
                return self._ask(scored[run_id]).model_copy(update={"samples": {}})
            except CubemarkError:
                raise DoNotStore(RunScores()) from None

        wanted = {
            run.id: run_summary_id(run.id, model_ids[run.id], run.conditions_hash, "score", versions.of(run))
            for run in scored.values()
        }
        return Summaries(self._database, "cubemark_generation").get_many(wanted, RunScores, score)

    def _ask(self, run: Run, only: Collection[str] | None = None) -> RunScores:
        if not track_named(run.track).score:
            return RunScores()
        query = select(*_SCORED).join(RunSampleRow).where(col(RunSampleRow.run_id) == run.id)
        with self._database.connect() as connection:
            rows = connection.execute(
                query.where(col(SampleRow.outcome) != OVERFLOW).order_by(*IN_RUN_ORDER)
            ).mappings()
            finished = [SampleToScore.model_construct(**row) for row in rows if only is None or row["id"] in only]
        return self._scoring.score_run(RunToScore(suite=run.suite, samples=finished)) if finished else RunScores()
