"""Keeping a run from naming the author of a build that the arena still wants blind."""

from cubemark_runtime.clients.voting import VotingClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.runs import RunDetail


def without_blind_builds(runtime: Runtime, detail: RunDetail) -> RunDetail:
    """The whole result goes, since a block count or a size identifies a build as well as its id does."""
    if not (runtime.settings.blind_votes and detail.run.track == "voxel" and detail.samples):
        return detail
    named = set(runtime.client(VotingClient).named_builds(detail.run.suite, detail.run.model))
    samples = [
        sample
        if sample.result and sample.result.get("build_id") in named
        else sample.model_copy(update={"result": None})
        for sample in detail.samples
    ]
    return detail.model_copy(update={"samples": samples})
