"""The generation service's client."""

import re

from cubemark_runtime.clients.base import ServiceClient
from cubemark_schema.errors import NotFound
from cubemark_schema.suites import SUITE_NAME_PATTERN, Suite, SuiteList, SuiteWithTasks


class GenerationClient(ServiceClient):
    service = "generation"

    def suites(self) -> list[Suite]:
        return self.fetch(SuiteList, "/api/v1/suites").suites

    def suite(self, name: str) -> SuiteWithTasks:
        """A suite with its tasks' hashes and references. Internal: never pass it on to a visitor."""
        if not re.fullmatch(SUITE_NAME_PATTERN, name):
            raise NotFound(f"There is no suite named {name[:80]!r}. `cubemark suites` lists them.")
        return self.fetch(SuiteWithTasks, f"/internal/suites/{name}")
