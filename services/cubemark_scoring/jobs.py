"""Entering finished samples in the results, and scoring submissions."""

from cubemark_runtime.jobs.queue import Handler
from cubemark_runtime.runtime import Runtime
from cubemark_schema.samples import SampleFinished, sample_finished_job
from cubemark_scoring.store import Store
from cubemark_scoring.submissions import jobs as submission_jobs

TRACKS = ("grid", "scene")


def handlers(runtime: Runtime) -> dict[str, Handler]:
    store = Store(runtime.database)
    return submission_jobs.handlers(runtime) | {
        sample_finished_job(track): lambda payload: store.enter(SampleFinished.model_validate(payload))
        for track in TRACKS
    }
