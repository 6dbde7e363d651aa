"""The scoring service's client."""

from pkgutil import resolve_name

from cubemark_runtime.clients.base import ServiceClient
from cubemark_schema.boards import BoardPart, ScoredBoard
from cubemark_schema.comparisons import Comparison
from cubemark_schema.grid.boards import GridAnswers, GridTaskResults
from cubemark_schema.paging import MAX_LONG_LIMIT
from cubemark_schema.runs import RunScores, RunToScore, ScoreVersions, SuiteNames
from cubemark_schema.scene.boards import SceneCaseResults, SceneResults
from cubemark_schema.scene.runs import JudgeBill, JudgeQuote, JudgeQuoteRequest, JudgeReport, JudgeRequest
from cubemark_schema.suites import Suite, SuiteList
from cubemark_schema.tracks import Track


class ScoringClient(ServiceClient):
    service = "scoring"

    def leaderboard(
        self,
        track: Track,
        suite: str | None = None,
        judge: str | None = None,
        provenance: str | None = None,
        part: BoardPart | None = None,
    ) -> ScoredBoard:
        """A suite's board, or the track's main one. `judge` is the id or name of one of its `judges`."""
        shape: type[ScoredBoard] = resolve_name(track.board_shape)
        query = {"provenance": provenance} | (part.model_dump(exclude_defaults=True) if part else {})
        return self.fetch(shape, track.board_path, suite=suite, judge=judge, **query)

    def compare(self, a: str, b: str, suite: str | None = None, judge: str | None = None) -> Comparison:
        return self.fetch(Comparison, "/api/v1/results/comparison", a=a, b=b, suite=suite, judge=judge)

    def grid_answers(self, suite: str, task: str, model: str | None = None) -> GridAnswers:
        """Every model's answer to a task, or one model's. A private suite's need an `admin` key."""
        return self.fetch_whole(
            GridAnswers, "answers", "/api/v1/results/grid/answers", suite=suite, task=task, model=model
        )

    def grid_results(self, suite: str, model: str) -> GridTaskResults:
        """How a model did on each task. A private suite's need an `admin` key."""
        return self.fetch_whole(
            GridTaskResults, "results", "/api/v1/results/grid", MAX_LONG_LIMIT, suite=suite, model=model
        )

    def scene_results(self, suite: str, model: str | None = None, judge: str | None = None) -> SceneResults:
        """Every sample's scene and scores, or one model's. A private suite's need an `admin` key."""
        return self.fetch_whole(
            SceneResults, "entries", "/api/v1/results/scene", MAX_LONG_LIMIT, suite=suite, model=model, judge=judge
        )

    def scene_case(
        self, suite: str, task: str, judge: str | None = None, offset: int = 0, limit: int | None = None
    ) -> SceneCaseResults:
        """Every agent's scene for a case, with its steps. A private suite's need an `admin` key."""
        return self.fetch(
            SceneCaseResults,
            "/api/v1/results/scene/case",
            suite=suite,
            task=task,
            judge=judge,
            offset=offset,
            limit=limit,
        )

    def update_summaries(self) -> None:
        """Have every leaderboard that is out of date worked out now. Internal."""
        self.request("POST", "/internal/summaries")

    def score_versions(self, suites: SuiteNames) -> ScoreVersions:
        """Internal."""
        return self.post(ScoreVersions, "/internal/score-versions", suites)

    def score_run(self, run: RunToScore) -> RunScores:
        """Internal."""
        return self.post(RunScores, "/internal/run-scores", run)

    def start_judging(self, request: JudgeRequest) -> JudgeReport:
        """Internal. Follow a request that is `waiting` with `judging`."""
        return self.post(JudgeReport, "/internal/scene/judgings", request)

    def judging(self, request_id: str) -> JudgeReport:
        """Internal."""
        return self.fetch(JudgeReport, f"/internal/scene/judgings/{request_id}")

    def stop_judging(self, request_id: str) -> JudgeReport:
        """Internal. No new call is made, and the request is `waiting` until its calls in flight are stored."""
        return self.post(JudgeReport, f"/internal/scene/judgings/{request_id}/stop")

    def judge_bill(self, run_id: str) -> JudgeBill:
        """Internal."""
        return self.fetch(JudgeBill, f"/internal/scene/judge-bills/{run_id}")

    def quote_judging(self, request: JudgeQuoteRequest) -> JudgeQuote:
        """Internal. It calls no model."""
        return self.post(JudgeQuote, "/internal/scene/quotes", request)

    def suites_of(self, model: str) -> list[Suite]:
        """The scored suites under whose conditions a model has a result."""
        return self.fetch_whole(SuiteList, "suites", "/api/v1/results/suites", model=model).suites
