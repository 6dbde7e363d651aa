"""Entering finished samples in the arena, and refitting large boards."""

import time
from collections.abc import Callable

from cubemark_runtime.jobs.queue import Handler
from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.votes import RefitRequested
from cubemark_schema.samples import SampleFinished
from cubemark_schema.submissions import SAMPLES_SUBMITTED, SubmittedSamples
from cubemark_schema.tracks import sample_jobs_of
from cubemark_voting.boards import RatedBoards
from cubemark_voting.entries import EntryStore
from cubemark_voting.snapshots import REFIT_JOB


def handlers(runtime: Runtime, clock: Callable[[], float] = time.time) -> dict[str, Handler]:
    store, boards = EntryStore(runtime.database), RatedBoards(runtime, clock)
    return {
        **dict.fromkeys(sample_jobs_of("voting"), lambda payload: store.enter(SampleFinished.model_validate(payload))),
        SAMPLES_SUBMITTED: lambda payload: store.replace(SubmittedSamples.model_validate(payload)),
        REFIT_JOB: lambda payload: boards.refit(RefitRequested.model_validate(payload)),
    }
