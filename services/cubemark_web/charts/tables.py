"""The scales and points that charts take from a leaderboard's `Table`."""

from cubemark_schema import formats
from cubemark_schema.display.boards import COST
from cubemark_schema.formats import Format
from cubemark_schema.tables import Column, Table
from cubemark_web.charts.cost import ChartPoint
from cubemark_web.charts.scales import Scale, linear_scale


def headline_scale(table: Table) -> Scale | None:
    """The axis of the column of intervals. Scores run from 0 to 1, and ratings over the range that they take."""
    cells = [row.cells[table.headline] for row in table.rows if table.headline]
    ends = [end for cell in cells for end in cell.ends]
    if not ends:
        return None
    return linear_scale([0, 1], steps=2) if 0 <= min(ends) <= max(ends) <= 1 else linear_scale(ends)


def tick_format(column: Column) -> Format:
    return formats.percent if column.format is formats.fine_percent else formats.plain_number


def cost_points(table: Table) -> list[ChartPoint]:
    """Take the first group's ranked models that have a cost. A chart needs two of them, and a cost above zero."""
    points = []
    for row in table.rows:
        score, cost = row.cells.get(table.headline or ""), row.cells[COST.key]
        if score and row.is_ranked and row.group == table.rows[0].group and cost.value is not None:
            model, value = str(row.cells["model"].value), float(score.value or 0)
            points.append(ChartPoint(model, float(cost.value), value, score.ends[0], score.ends[1], bool(cost.remark)))
    return points if len(points) > 1 and any(point.cost_usd for point in points) else []
