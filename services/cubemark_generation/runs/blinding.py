"""Keeping a run from naming the author of a build or a scene that the arena still wants blind."""

from cubemark_runtime.clients.voting import VotingClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.runs import RunDetail
from cubemark_schema.tracks import track_named


def without_blind_builds(runtime: Runtime, detail: RunDetail) -> RunDetail:
    """Remove each such build's whole result, since a block count or a size identifies it as well as its id does."""
    track = track_named(detail.run.track)
    if not (runtime.settings.blind_votes and track.rated and detail.samples):
        return detail
    named = set(runtime.client(VotingClient).named_builds(detail.run.suite, detail.run.model))
    samples = [
        sample
        if sample.result and sample.result.get(f"{track.makes}_id") in named
        else sample.model_copy(update={"result": None})
        for sample in detail.samples
    ]
    return detail.model_copy(update={"samples": samples})
