"""Entering finished samples in the results, and scoring submissions."""

from cubemark_runtime.jobs.queue import Handler
from cubemark_runtime.runtime import Runtime
from cubemark_schema.samples import SampleFinished
from cubemark_schema.tracks import sample_jobs_of
from cubemark_scoring.store import Store
from cubemark_scoring.submissions import jobs as submission_jobs


def handlers(runtime: Runtime) -> dict[str, Handler]:
    store = Store(runtime.database)
    return submission_jobs.handlers(runtime) | {
        kind: lambda payload: store.enter(SampleFinished.model_validate(payload)) for kind in sample_jobs_of("scoring")
    }
