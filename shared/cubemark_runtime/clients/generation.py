"""The generation service's client."""

import re
from collections.abc import Mapping
from typing import ClassVar
from urllib.parse import quote

from cubemark_runtime.clients.base import ServiceClient
from cubemark_schema.errors import NotFound
from cubemark_schema.generated_suites import SuiteMaterial
from cubemark_schema.keys import Key, SignIn
from cubemark_schema.runs import AttemptList, RunDetail, RunPage, ToolResult, ToolResultList
from cubemark_schema.submissions import OfficialNames
from cubemark_schema.suites import SUITE_NAME_PATTERN, Suite, SuiteList, SuiteWithTasks, TaskPage


class GenerationClient(ServiceClient):
    service = "generation"
    # The largest generated suite takes some 15 s of CPU to store, and a small server has a quarter of a core.
    slow_paths: ClassVar[Mapping[str, float]] = {"/internal/private-suites": 600}

    def suites(self) -> list[Suite]:
        return self.fetch_whole(SuiteList, "suites", "/api/v1/suites").suites

    def describe(self, name: str) -> Suite:
        """A suite without its tasks, which may run to megabytes."""
        return self.fetch(Suite, f"/api/v1/suites/{_suite_name(name)}")

    def tasks(self, name: str, offset: int, limit: int) -> TaskPage:
        """Only ids and prompts. A private suite's need a key that it allows."""
        return self.fetch(TaskPage, f"/api/v1/suites/{_suite_name(name)}/tasks", offset=offset, limit=limit)

    def picture(self, name: str, task_id: str, number: int) -> bytes:
        """One of a task's pictures, as a PNG. For a private suite, this needs a key that it allows."""
        path = f"/api/v1/suites/{_suite_name(name)}/picture"
        return self.request("GET", path, query={"task": task_id, "number": number}).content

    def suite(self, name: str) -> SuiteWithTasks:
        """A suite with its tasks' hashes and references. Internal: never pass it on to a visitor."""
        return self.fetch(SuiteWithTasks, f"/internal/suites/{_suite_name(name)}")

    def describe_in_full(self, name: str) -> Suite:
        """With its conditions, even if it is private. Internal."""
        return self.fetch(Suite, f"/internal/suites/{_suite_name(name)}/heading")

    def add_private_suite(self, material: SuiteMaterial) -> Suite:
        """Raises `Conflict` if another suite has its name. Internal."""
        return self.post(Suite, "/internal/private-suites", material)

    def official_names(self) -> list[str]:
        """Internal."""
        return self.fetch(OfficialNames, "/internal/official-names").names

    def runs(self, *, suite: str | None = None, model: str | None = None, offset: int = 0) -> RunPage:
        return self.fetch(RunPage, "/api/v1/runs", suite=suite, model=model, offset=offset)

    def run(self, run_id: str) -> RunDetail:
        return self.fetch(RunDetail, f"/api/v1/runs/{quote(run_id, safe='')}")

    def attempts(self, sample_id: str) -> AttemptList:
        """A sample's prompts and raw replies. Needs an `admin` key."""
        return self.fetch_whole(AttemptList, "attempts", f"/api/v1/samples/{quote(sample_id, safe='')}/attempts")

    def tool_results(self, sample_id: str) -> list[ToolResult]:
        """What an agent's tools told it. Needs an `admin` key."""
        path = f"/api/v1/samples/{quote(sample_id, safe='')}/tool-results"
        return self.fetch_whole(ToolResultList, "results", path).results

    def whoami(self) -> Key:
        """The key that this client presents. Raises unless it is an `admin` key."""
        return self.fetch(Key, "/api/v1/operator")

    def sign_in(self) -> SignIn:
        return self.post(SignIn, "/api/v1/operator/sign-in")

    def sign_out(self) -> None:
        self.request("POST", "/api/v1/operator/sign-out")


def _suite_name(name: str) -> str:
    if not re.fullmatch(SUITE_NAME_PATTERN, name):
        raise NotFound(f"There is no suite named {name[:80]!r}. `cubemark suites` lists them.")
    return name
