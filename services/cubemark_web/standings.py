"""A voxel leaderboard, arranged for drawing."""

from dataclasses import dataclass
from itertools import groupby

from cubemark_schema.arena.leaderboards import RatedLeaderboard, RatedRow
from cubemark_web.charts.cost import Point
from cubemark_web.charts.scales import Scale, linear_scale


@dataclass(frozen=True)
class Group:
    """Models linked by votes. Ratings compare only within a group, so each has its own axis and chart."""

    rows: list[RatedRow]
    scale: Scale
    cost_points: list[Point]
    """The models whose cost is known."""


def rated_groups(board: RatedLeaderboard) -> list[Group]:
    """Largest first."""
    groups = groupby(board.rows, lambda row: row.group)
    return [_group(list(rows)) for number, rows in groups if number is not None]


def _group(rows: list[RatedRow]) -> Group:
    bounds, points = [], []
    for row in rows:
        if row.rating is None or row.lower is None or row.upper is None:
            continue
        bounds += [row.lower, row.upper]
        if row.cost_per_task_usd is not None:
            points.append(Point(row.model, row.cost_per_task_usd, row.rating, row.lower, row.upper, row.on_frontier))
    return Group(rows, linear_scale(bounds), points)
