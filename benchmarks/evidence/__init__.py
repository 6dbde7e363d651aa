"""The evidence in docs/voxel/rating.md: seeded simulations in which the true strengths are known."""

from benchmarks.evidence import coverage, placement, rigging
from benchmarks.measure import Result


def run() -> list[Result]:
    return [*coverage.run(), *placement.run(), *rigging.run()]
