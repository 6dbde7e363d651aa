"""Entering finished samples in the results, scoring submissions, and each track's own jobs."""

from cubemark_runtime.jobs.queue import GroupHandler, Handler
from cubemark_runtime.runtime import Runtime
from cubemark_schema.samples import SampleFinished
from cubemark_schema.tracks import TRACKS, sample_jobs_of
from cubemark_scoring.store import ResultStore
from cubemark_scoring.submissions import jobs as submission_jobs
from cubemark_scoring.track_parts import scoring_part


def handlers(runtime: Runtime) -> dict[str, Handler]:
    store = ResultStore(runtime.database)
    of_tracks = {kind: handler for track in TRACKS for kind, handler in scoring_part(track).handlers(runtime).items()}
    enter = GroupHandler(lambda payloads: store.enter(*map(SampleFinished.model_validate, payloads)))
    return submission_jobs.handlers(runtime) | of_tracks | dict.fromkeys(sample_jobs_of("scoring"), enter)
