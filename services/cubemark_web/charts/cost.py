"""Score against cost, with the frontier of models that no other beats on both."""

from collections.abc import Sequence
from dataclasses import dataclass

from cubemark_web.charts.labels import Box, Label, place_labels
from cubemark_web.charts.scales import Scale, linear_scale, logarithmic_scale

FREE_COLUMN_WIDTH = 64
TICK_SPACING = 70


@dataclass(frozen=True)
class ChartPoint:
    model: str
    cost_usd: float
    score: float
    lower: float
    upper: float
    on_frontier: bool


@dataclass(frozen=True)
class Mark:
    point: ChartPoint
    x: float
    y: float
    label: Label | None


@dataclass(frozen=True)
class CostChart:
    width: int
    height: int
    plot: Box
    scores: Scale
    costs: Scale | None
    """Logarithmic. None if every model is free."""
    free_x: float | None
    """A logarithmic axis has no zero, so free models stand in a column before it. None if there are none."""
    marks: list[Mark]
    frontier: list[Mark]
    """Cheapest first."""


def lay_out(points: Sequence[ChartPoint], width: int, height: int) -> CostChart:
    """Takes one point or more. A model whose cost is unknown has no place here: leave it out, and say so."""
    plot = Box(44, 28, width - 24, height - 48)
    bounds = [value for point in points for value in (point.lower, point.upper)]
    scores = linear_scale(bounds, plot.bottom, plot.top, steps=6)
    costs, free_x = _cost_axis([point.cost_usd for point in points], plot)

    ordered = sorted(points, key=lambda point: (not point.on_frontier, -point.score))
    dots = [
        (point.model, costs.at(point.cost_usd) if costs and point.cost_usd else free_x, scores.at(point.score))
        for point in ordered
    ]
    labels = place_labels(dots, Box(plot.left, plot.top - 8, width, plot.bottom))
    marks = [Mark(point, x, y, label) for point, (_, x, y), label in zip(ordered, dots, labels, strict=True)]
    return CostChart(
        width=width,
        height=height,
        plot=plot,
        scores=scores,
        costs=costs,
        free_x=free_x if any(point.cost_usd == 0 for point in points) else None,
        marks=marks,
        frontier=sorted((mark for mark in marks if mark.point.on_frontier), key=lambda mark: mark.x),
    )


def _cost_axis(costs: Sequence[float], plot: Box) -> tuple[Scale | None, float]:
    paid = [cost for cost in costs if cost > 0]
    if not paid:
        return None, (plot.left + plot.right) / 2
    start = plot.left if len(paid) == len(costs) else plot.left + FREE_COLUMN_WIDTH
    steps = max(3, int((plot.right - start) / TICK_SPACING))
    return logarithmic_scale(paid, start, plot.right, steps), plot.left + FREE_COLUMN_WIDTH / 4
