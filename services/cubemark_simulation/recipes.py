"""How each family's trajectories are generated. The numbers are those that Grid-Bench publishes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from cubemark_simulation import candidates, edits, starts
from cubemark_simulation.situations import Situation
from cubemark_tracks.grid.families.mix import region

STANDARD_SHAPES = ((16, 16), (6, 6, 7), (4, 4, 4, 4))
_STANDARD_CELLS = 256


@dataclass(frozen=True, kw_only=True)
class Recipe:
    values: tuple[int, ...]
    density: tuple[float, float]
    """The band in which the share of occupied cells is kept."""
    start: starts.Start = starts.uniform
    set_rate: Fraction = Fraction(1, 5)
    edit: edits.Edit = edits.steady
    no_op_rate: Fraction = Fraction(1, 10)
    workload: int
    """The size of event to aim at in a standard shape."""
    extra_workloads: tuple[int, ...] = ()
    """Other sizes to try in 2D, for the `workload` view."""
    tolerance: float
    """How far from the workload, as a share of it, a size is still as good as any."""
    propose: candidates.Proposer
    candidate_count: int = 0
    """How many to weigh for each event, unless the family has so few that it offers them all."""
    region: Callable[..., int] | None = None
    """For a rule that rewrites a small region: the cells in it, which then are the event's size in place of `scan`."""
    forecaster: Callable[[Situation], candidates.Forecast] | None = None
    """For a slow rule that leaves the density as it is. It saves applying the candidates that cannot be the best."""

    def workload_in(self, shape: tuple[int, ...]) -> int:
        """In another shape an event covers the same share of the world, or the same region if that fits."""
        if shape in STANDARD_SHAPES:
            return self.workload
        cells = math.prod(shape)
        if self.region:
            return min(self.workload, max(3, cells // 5))
        return max(4, round(self.workload * cells / _STANDARD_CELLS))


def _ball_size(now: Situation, a: int, r: int) -> int:
    return len(now.world.geometry.ball(a, r))


def _mix_size(now: Situation, p: int, r: int) -> int:
    return len(region(now.world, now.cells, p, r))


RECIPES = {
    "metric_paint": Recipe(
        values=(0, 1, 2, 3),
        density=(0.45, 0.65),
        workload=100,
        extra_workloads=(25,),
        tolerance=0.15,
        propose=candidates.paint,
        candidate_count=64,
    ),
    "box_reflection": Recipe(
        values=(0, 1, 2, 3),
        density=(0.45, 0.65),
        workload=64,
        extra_workloads=(16, 256),
        tolerance=0.25,
        propose=candidates.reflect,
        candidate_count=32,
    ),
    "local_stencil": Recipe(
        values=(0, 1, 2, 3),
        density=(0.55, 0.85),
        no_op_rate=Fraction(0),
        workload=10,
        tolerance=0.3,
        propose=candidates.stencil,
        candidate_count=64,
        region=_ball_size,
    ),
    "occluded_mix": Recipe(
        values=(0, 1, 2, 3),
        density=(0.55, 0.70),
        no_op_rate=Fraction(0),
        workload=12,
        extra_workloads=(6, 30),
        tolerance=0.15,
        propose=candidates.mix,
        candidate_count=32,
        region=_mix_size,
    ),
    "component_relabel": Recipe(
        values=tuple(range(7)),
        density=(0.50, 0.65),
        start=starts.regions,
        edit=edits.distinct,
        no_op_rate=Fraction(0),
        workload=100,
        tolerance=0.25,
        propose=candidates.relabel,
        candidate_count=32,
    ),
    "boundary_layer": Recipe(
        values=tuple(range(7)),
        density=(0.45, 0.60),
        start=starts.regions,
        edit=edits.distinct,
        workload=60,
        extra_workloads=(15, 150),
        tolerance=0.25,
        propose=candidates.layer,
        candidate_count=32,
    ),
    "obstructed_motion": Recipe(
        values=tuple(range(5)),
        density=(0.35, 0.50),
        set_rate=Fraction(3, 10),
        workload=30,
        tolerance=0.25,
        propose=candidates.move,
        candidate_count=96,
        forecaster=candidates.move_forecaster,
    ),
    "aggregating_compression": Recipe(
        values=(0, *(2**power for power in range(13))),
        density=(0.15, 0.60),
        start=starts.tiles,
        set_rate=Fraction(1, 2),
        edit=edits.spawn,
        workload=256,
        tolerance=0,
        propose=candidates.compress,
    ),
}
