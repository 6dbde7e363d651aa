"""The scoring service's client."""

from cubemark_runtime.clients.base import ServiceClient
from cubemark_schema.grid_boards import GridAnswers, GridLeaderboard, GridTaskResults
from cubemark_schema.suites import Suite, SuiteList


class ScoringClient(ServiceClient):
    service = "scoring"

    def grid_leaderboard(self, suite: str | None = None) -> GridLeaderboard:
        """The board of a suite, or of the default one."""
        return self.fetch(GridLeaderboard, "/api/v1/leaderboards/grid", suite=suite)

    def grid_answers(self, suite: str, task: str, model: str | None = None) -> GridAnswers:
        """Every model's answer to a task, or one model's. A private suite's need an `admin` key."""
        return self.fetch(GridAnswers, "/api/v1/results/grid/answers", suite=suite, task=task, model=model)

    def grid_results(self, suite: str, model: str) -> GridTaskResults:
        """How a model did on each task. A private suite's need an `admin` key."""
        return self.fetch(GridTaskResults, "/api/v1/results/grid", suite=suite, model=model)

    def suites_of(self, model: str) -> list[Suite]:
        """The scored suites under whose conditions a model has a result."""
        return self.fetch(SuiteList, "/api/v1/results/suites", model=model).suites
