"""Generating the private suites that were asked for over HTTP."""

from cubemark_runtime.jobs.queue import Handler
from cubemark_runtime.runtime import Runtime
from cubemark_schema.generated_suites import SUITE_REQUESTED
from cubemark_simulation.suites.requests import SuiteRequests


def handlers(runtime: Runtime) -> dict[str, Handler]:
    return {SUITE_REQUESTED: SuiteRequests(runtime).carry_out}
