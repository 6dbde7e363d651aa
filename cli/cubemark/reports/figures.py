"""Figures for a paper, drawn from described tables. Shape and position carry the meaning, so they also read in grey."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle, pairwise

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter

from cubemark.terminal import printable
from cubemark_schema import formats
from cubemark_schema.display.boards import COST
from cubemark_schema.tables import Cell, Column, Row, Table

WIDTH = 6.5
"""Inches: the text width of most papers."""
MOST_CURVES = 8
MOST_BANDS = 3
"""More intervals than this would hide each other. The table beside the figure has them all."""
MOST_NAMED_POINTS = 15

_INK, _FAINT, _ACCENT = "#2b4c8c", "#8a8f98", "#b63f14"
_COLOURS = (_INK, "#d55e00", "#009e73", "#111111", "#cc79a7", "#e69f00", "#56b4e9", _FAINT)
_LINES = tuple(zip(_COLOURS, "osD^vPX*", cycle(("-", "--", "-.", ":")), strict=False))
_STYLE = {
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e3e3e3",
    "legend.frameon": False,
    "text.parse_math": False,  # A dollar sign in a model's name is only a dollar sign.
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "svg.hashsalt": "cubemark",  # The same results then give the same bytes.
}


@contextmanager
def drawing() -> Iterator[None]:
    """Figures are made and saved inside this."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def as_files(figure: Figure) -> dict[str, bytes]:
    """By suffix."""
    files = {}
    for suffix, date in (("svg", "Date"), ("pdf", "CreationDate")):
        figure.savefig(file := io.BytesIO(), format=suffix, metadata={date: None})
        files[suffix] = file.getvalue()
    return files


def scores_figure(table: Table) -> Figure | None:
    """Each model's headline figure with its interval. A model that has no rank is drawn hollow."""
    score = table.headline_column
    rows = [row for row in table.rows if score and row.cells[score.key].ends]
    if not score or not rows:
        return None
    figure = _figure(0.65 + 0.19 * len(rows))
    axes = figure.subplots()
    for at, row in enumerate(rows):
        cell, colour = row.cells[score.key], _INK if row.is_ranked else _FAINT
        axes.plot(cell.ends, [at, at], color=colour, alpha=0.55, linewidth=2.5, solid_capstyle="butt")
        face = colour if row.is_ranked else "white"
        axes.plot(_number(cell), at, "o", color=colour, markerfacecolor=face, markersize=5, clip_on=False)
        beside = {"xycoords": ("axes fraction", "data"), "xytext": (8, 0), "textcoords": "offset points"}
        axes.annotate(row.text(score), (1, at), va="center", **beside)  # type: ignore[arg-type]
    axes.set_yticks(range(len(rows)), [_name(row) for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    _score_axis(axes, "x", score)
    return figure


def cost_figure(table: Table) -> Figure | None:
    """Points are numbered as the table's rows are, since names would collide. None if there is no trade to show."""
    score = table.headline_column
    ranked = [row for row in table.rows if row.is_ranked and row.group == table.rows[0].group]
    priced = {n: row for n, row in enumerate(ranked, 1) if row.cells[COST.key].value is not None}
    paid = [cost for row in priced.values() if (cost := _number(row.cells[COST.key]))]
    if not score or len(priced) < 2 or not paid:
        return None
    figure = _figure(3.4)
    axes = figure.subplots()
    frontier = []
    for number, row in reversed(priced.items()):
        x, cell, is_best = _number(row.cells[COST.key]), row.cells[score.key], bool(row.cells[COST.key].remark)
        frontier += [(x, _number(cell))] * is_best
        axes.plot([x, x], cell.ends, color="#c4c8cf", linewidth=1, zorder=1)
        circle = {"boxstyle": "circle,pad=0.2", "facecolor": _ACCENT if is_best else "white", "linewidth": 0.7}
        circle["edgecolor"] = _ACCENT if is_best else _INK
        text = {"ha": "center", "va": "center", "fontsize": 6.5, "color": "white" if is_best else _INK}
        axes.text(x, _number(cell), str(number), text, bbox=circle, zorder=3 + is_best)
    if frontier:
        axes.step(*zip(*sorted(frontier), strict=True), where="post", color=_ACCENT, linewidth=1, zorder=2)
    axes.margins(x=0.08)
    _cost_axis(axes, paid, has_free=len(paid) < len(priced))
    _score_axis(axes, "y", score)
    named = [n for n, row in priced.items() if len(priced) <= MOST_NAMED_POINTS or row.cells[COST.key].remark]
    labels = [f"{n}  {_name(priced[n], 30)}" for n in named[:MOST_NAMED_POINTS]]
    blanks = [Line2D([], [], linestyle="none")] * len(labels)
    figure.legend(blanks, labels, loc="outside right upper", handlelength=0, handletextpad=0, fontsize=7)
    return figure


def breakdown_figure(table: Table, score: Column) -> Figure | None:
    """Curves over an ordered facet for a few models, and otherwise a shaded grid. Each group gets a panel."""
    columns, groups = [column for column in table.columns if column.shaded], table.groups()
    if not columns or not table.rows:
        return None
    is_ordered = len(columns) > 2 and all(re.search(r"_\d+$", column.key) for column in columns)
    if is_ordered and len(groups[0][1]) <= MOST_CURVES and len(groups) <= 3:
        figure = _figure(2.6 + 0.16 * math.ceil(len(groups[0][1]) / 2))
        panels = figure.subplots(1, len(groups), sharey=True, squeeze=False)[0]
        for axes, (title, rows) in zip(panels, groups, strict=True):
            cells = [(_name(row), [row.cells.get(column.key) for column in columns]) for row in rows]
            _curves(axes, range(len(columns)), cells)
            axes.set_xticks(range(len(columns)), [column.label for column in columns], rotation=45 * (len(groups) > 1))
            axes.set_title(title)
            _score_axis(axes, "y", score)
            axes.label_outer()
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
        return figure
    figure = _figure(sum(0.65 + 0.18 * len(rows) for _, rows in groups))
    for axes, (title, rows) in zip(figure.subplots(len(groups), squeeze=False)[:, 0], groups, strict=True):
        _shaded_grid(axes, rows, columns)
        axes.set_title(title, loc="left")
    return figure


def revisions_figure(series: Mapping[str, Mapping[str, Cell]], order: Sequence[str], score: Column) -> Figure:
    """`series` has each model's headline cell by revision. Revisions that differ by one number are spaced by it."""
    numbers = [re.findall(r"\d+", revision) for revision in order]
    is_numbered = all(len(found) == 1 for found in numbers) and len({int(found[0]) for found in numbers}) == len(order)
    places = [int(found[0]) for found in numbers] if is_numbered else list(range(len(order)))
    figure = _figure(2.8 + 0.16 * math.ceil(len(series) / 2))
    axes = figure.subplots()
    names = [textwrap.fill(_shortened(name, 132), 44) for name in series]
    cells = [[own.get(each) for each in order] for own in series.values()]
    _curves(axes, places, list(zip(names, cells, strict=True)))
    gaps = [after - before for before, after in pairwise(places)]
    if not is_numbered or min(gaps) * 14 >= places[-1] - places[0]:
        axes.set_xticks(places, [_shortened(each, 16) for each in order], rotation=45 * (len(order) > 7))
    axes.set_xlabel("Revision")
    _score_axis(axes, "y", score)
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def _figure(height: float) -> Figure:
    return Figure(figsize=(WIDTH, height), layout="constrained")


def _curves(axes: Axes, places: Sequence[float], curves: Sequence[tuple[str, Sequence[Cell | None]]]) -> None:
    for (name, cells), (colour, marker, line) in zip(curves, cycle(_LINES), strict=False):
        if known := [
            (x, _number(cell), *cell.ends) for x, cell in zip(places, cells, strict=True) if cell and cell.ends
        ]:
            xs, values, lowers, uppers = zip(*known, strict=True)
            if len(curves) <= MOST_BANDS:
                axes.fill_between(xs, lowers, uppers, color=colour, alpha=0.14, linewidth=0)
            axes.plot(xs, values, color=colour, marker=marker, linestyle=line, markersize=4, label=name, clip_on=False)


def _shaded_grid(axes: Axes, rows: Sequence[Row], columns: Sequence[Column]) -> None:
    values = [[_number(row.cells.get(column.key)) for column in columns] for row in rows]
    axes.pcolormesh(values, cmap="Blues", vmin=0, vmax=1.15, edgecolors="white", linewidth=0.5)
    for y, row in enumerate(rows):
        for x, column in enumerate(columns):
            colour = "white" if values[y][x] > 0.65 else "black"
            axes.text(x + 0.5, y + 0.5, row.text(column), ha="center", va="center", fontsize=6.5, color=colour)
    headings = [textwrap.fill(column.label, max(6, 70 // len(columns)), break_long_words=False) for column in columns]
    axes.set_xticks([x + 0.5 for x in range(len(columns))], headings, fontsize=6 if len(columns) > 6 else 8)
    axes.set_yticks([y + 0.5 for y in range(len(rows))], [_name(row, 32) for row in rows], fontsize=7)
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _score_axis(axes: Axes, which: str, score: Column) -> None:
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_label_text(score.label)
    axis.grid(True)
    if score.format is formats.fine_percent:
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:.0%}"))
    if score.format is not formats.rating:
        (axes.set_xlim if which == "x" else axes.set_ylim)(0, 1)


def _cost_axis(axes: Axes, paid: Sequence[float], *, has_free: bool) -> None:
    low, high = min(paid), max(paid)
    if has_free:  # A logarithmic axis has no zero, so it turns linear below the cheapest price.
        axes.set_xscale("symlog", linthresh=low / 2.6, linscale=0.4)
    else:
        axes.set_xscale("log")
    steps = (1, 2, 5) if high / low < 100 else (1,)
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 1)
    ticks = [step * 10.0**power for power in powers for step in steps]
    ticks = [tick for tick in ticks if low / 2.6 <= tick <= high * 2.6]
    axes.set_xticks([0] * has_free + ticks, [f"${formats.plain_number(tick)}" for tick in [0] * has_free + ticks])
    axes.minorticks_off()
    axes.set_xlabel("Cost per task (logarithmic)")


def _number(cell: Cell | None) -> float:
    return float(cell.value) if cell and isinstance(cell.value, int | float) else math.nan


def _name(row: Row, most: int = 44) -> str:
    name = str(row.cells["model"].value)
    return _shortened(f"{name} (demo)" if row.provenance == "demo" else name, most)


def _shortened(text: str, most: int) -> str:
    """Names tend to differ at their ends, so the middle goes. A leading underscore would keep one out of a legend."""
    text = re.sub("^_", " _", " ".join(printable(text).split()))
    return text if len(text) <= most else f"{text[: most // 2 - 1]}…{text[-(most // 2) :]}"
