"""The folder that `cubemark report` writes: one page, with each of its tables and figures as files."""

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from itertools import pairwise
from typing import NamedTuple

from matplotlib.figure import Figure

from cubemark.reports import figures
from cubemark.reports.rendering import render
from cubemark_schema import formats
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.base import JsonObject
from cubemark_schema.boards import ScoredBoard
from cubemark_schema.comparisons import Comparison
from cubemark_schema.display.boards import MODEL, BoardView, Leaderboard, describe
from cubemark_schema.display.comparisons import comparisons_table
from cubemark_schema.runs import Run
from cubemark_schema.suites import Suite
from cubemark_schema.tables import Cell, Column, Row, Table
from cubemark_schema.text.table_text import as_csv, as_latex, latex_text
from cubemark_schema.tracks import track_named

_PROVENANCES = {
    "rescored": "Entrants marked rescored gave their answers elsewhere, and those answers were scored here.",
    "reported": "Entrants marked reported are taken on trust.",
    "demo": "Entrants marked demo are not language models.",
}
_FINGERPRINT = re.compile("[0-9a-f]{64}")


class ShownExample(NamedTuple):
    task_id: str
    model: str
    png: bytes


class SuiteResults(NamedTuple):
    """All that a report shows of one suite."""

    suite: Suite
    boards: Sequence[Leaderboard]
    runs: Sequence[Run]
    imported_revisions: Mapping[str, JsonObject]
    """The model and revision of imported answers, by label."""
    comparisons: Sequence[Comparison]
    examples: Sequence[ShownExample]


@dataclass(frozen=True)
class Exhibit:
    """A table, a figure or both, under one heading. Its files are named for `name`."""

    name: str
    title: str
    text: str = ""
    table: Table | None = None
    has_figure: bool = False


@dataclass
class _Folder:
    files: dict[str, str | bytes] = field(default_factory=dict)

    def add(
        self, prefix: str, title: str, text: str = "", table: Table | None = None, figure: Figure | None = None
    ) -> list[Exhibit]:
        """Nothing, if there is neither a table with rows nor a figure."""
        name, table = f"{prefix}-{_slug(title)}", table if table and table.rows else None
        if table:
            self.files |= {f"tables/{name}.csv": as_csv(table), f"tables/{name}.tex": as_latex(table)}
        if figure:
            self.files |= {f"figures/{name}.{suffix}": data for suffix, data in figures.as_files(figure).items()}
        return [Exhibit(name, title, text, table, figure is not None)] if table or figure else []


def report_files(results: Sequence[SuiteResults]) -> dict[str, str | bytes]:
    """By their paths in the folder."""
    folder, sections = _Folder(), []
    for found in results:
        with figures.drawing():
            exhibits = _exhibits(folder, found)
        examples = defaultdict(list)
        for number, example in enumerate(found.examples, 1):
            folder.files[path := f"pictures/{found.suite.name}-{number}.png"] = example.png
            examples[example.task_id].append((example.model, path))
        sections.append((found.suite, exhibits, examples))
    methods = [_methods(found) for found in results]
    folder.files["methods.txt"] = "\n\n".join(methods) + "\n"
    # A fingerprint is longer than a line, so it may break after every eight digits.
    folder.files["methods.tex"] = "".join(_FINGERPRINT.sub(_breakable, latex_text(each)) + "\n\n" for each in methods)
    return folder.files | {"index.html": render("paper.html", sections=sections, methods=methods)}


def leaders_in_pairs(board: Leaderboard) -> list[tuple[str, str]]:
    """Each model that has answered every task, with the next one down."""
    return list(pairwise(dict.fromkeys(row.model for row in board.rows if row.coverage == 1)))


def _exhibits(folder: _Folder, found: SuiteResults) -> list[Exhibit]:
    name, exhibits = found.suite.name, []
    settings = {**found.imported_revisions, **{run.model: run.settings for run in found.runs}}
    for number, board in enumerate(found.boards):
        view = describe(board)
        # Only a suite that is both scored and rated has more than one board.
        way = "" if not number else "judge" if board.judge else "votes"
        title, figure = f"Leaderboard by {way}" if way else "Leaderboard", figures.scores_figure(view.table)
        exhibits += folder.add(name, title, view.lead, view.table, figure)
        exhibits += _breakdowns(folder, f"{name}-{way}" if way else name, view, settings)
    text = "Each model against the next one down, on the tasks that both have. Many comparisons make a fluke likelier."
    exhibits += folder.add(name, "Paired comparisons", text, comparisons_table(found.comparisons))
    text = "Samples that gave no usable answer. They count against the model. Faults of the set-up are never scored."
    exhibits += folder.add(name, "Failures", text, _failures_table(found.boards[0]))
    return exhibits + folder.add(name, "Settings", table=_settings_table(found))


def _breakdowns(folder: _Folder, prefix: str, view: BoardView, settings: Mapping[str, JsonObject]) -> list[Exhibit]:
    table, score = view.table, view.table.headline_column
    if score is None:
        return []
    exhibits = []
    if series := _revisions(table, settings):
        order = sorted({revision for cells in series.values() for revision in cells}, key=_natural_order)
        rows = [
            Row({"model": Cell(model), "revision": Cell(revision), score.key: cells[revision]})
            for model, cells in series.items()
            for revision in order
            if revision in cells
        ]
        listed = Table("Revisions", [MODEL, Column("revision", "Revision"), score], rows)
        figure = figures.revisions_figure(series, order, score)
        exhibits += folder.add(prefix, f"{score.label} by revision", "Bands are 95% intervals.", listed, figure)
    text = "Points are numbered in the order of the leaderboard. Filled ones are on the frontier. Bars are intervals."
    exhibits += folder.add(prefix, f"{score.label} against cost", text, figure=figures.cost_figure(table))
    for each in (*filter(None, [view.first_breakdown]), *view.details):
        exhibits += folder.add(prefix, each.title, "", each, figures.breakdown_figure(each, score))
    return exhibits


def _revisions(table: Table, settings: Mapping[str, JsonObject]) -> dict[str, dict[str, Cell]]:
    """The headline cells, by revision, of each set of entrants whose settings differ in nothing else."""
    series: dict[str, dict[str, Cell]] = defaultdict(dict)
    for row in table.rows:
        own, cell = dict(settings.get(str(row.cells["model"].value), {})), row.cells[table.headline or ""]
        if (revision := own.pop("revision", None)) and cell.ends and row.cells["coverage"].value == 1:
            model, others = own.pop("model"), _settings_text(own)
            series[f"{model} ({others})" if others else str(model)][str(revision)] = cell
    return {name: cells for name, cells in series.items() if len(cells) > 1}


def _failures_table(board: Leaderboard) -> Table:
    kinds = dict.fromkeys(kind for row in board.rows for kind, n in row.outcomes.items() if n and kind != "succeeded")
    columns = [MODEL, Column("samples", "Samples", formats.number)]
    columns += [Column(kind, formats.words(kind).capitalize(), formats.number) for kind in kinds]
    rows = [
        replace(Row.of(model=row.model, samples=row.samples, **row.outcomes), provenance=row.provenance)
        for row in board.rows
    ]
    return Table("Failures", columns, rows if kinds else [])


def _settings_table(found: SuiteResults) -> Table:
    latest = {run.model: run for run in reversed(found.runs)}
    columns = [MODEL, Column("called", "Called as"), Column("settings", "Settings"), Column("version", "Cubemark")]
    rows = [
        Row.of(
            model=run.model,
            called=str(run.settings["model"]),
            settings=_settings_text({key: value for key, value in run.settings.items() if key != "model"})
            or "defaults",
            version=run.version,
        )
        for row in found.boards[0].rows
        if (run := latest.get(row.model)) and run.provenance == row.provenance
    ]
    return Table("Settings", columns, rows)


def _methods(found: SuiteResults) -> str:
    suite, track = found.suite, track_named(found.suite.track)
    sentences = [
        f"We evaluated {formats.counted(len(found.boards[0].rows), 'model')} on {suite.name}, a "
        f"{'private ' * suite.private}{track.name} suite of {formats.counted(suite.task_count, track.task_noun)} "
        f"(fingerprint {suite.fingerprint}), with Cubemark {version('cubemark')}.",
    ]
    for board in found.boards:
        if isinstance(board, RatedLeaderboard) and not board.vote_count:
            sentences.append("No comparisons have been made yet, so there are no ratings.")
        elif isinstance(board, RatedLeaderboard):
            count = formats.counted(board.vote_count - board.excluded_votes - board.repeat_votes, "blind comparison")
            voters = f"the model judge {board.judge.name} ({board.judge.id})" if board.judge else "people"
            sentences.append(f"Ratings are a Bradley-Terry fit to {count} by {voters}, with 95% intervals.")
        else:
            sentences.append(_scoring_method(board))
    sentences.append("Settings that the table of settings does not list were left at each provider's defaults.")
    kinds = {row.provenance for row in found.boards[0].rows}
    sentences += [sentence for kind, sentence in _PROVENANCES.items() if kind in kinds]
    return " ".join(sentences)


def _scoring_method(board: ScoredBoard) -> str:
    track, repeats = track_named(board.track), sorted(row.repeats for row in board.rows)
    judged = f", as judged by {board.judge.name} ({board.judge.id})" if board.judge else ""
    samples = f"{formats.span(repeats[0], repeats[-1])} sample{'s' * (repeats[-1] > 1)}"
    return (
        f"We report the mean score ({board.score_name.lower()}){judged}, with {samples} for each {track.task_noun}. "
        f"A failed reply scores 0. The 95% intervals are Wilson's, at the effective sample size over "
        f"{track.clusters}."
    )


def _breakable(fingerprint: re.Match[str]) -> str:
    return r"\allowbreak{}".join(textwrap.wrap(fingerprint[0], 8))


def _settings_text(settings: Mapping[str, object]) -> str:
    shown = {key: value for key, value in settings.items() if key not in ("label", "price")}
    return ", ".join(f"{key}={value if isinstance(value, str) else json.dumps(value)}" for key, value in shown.items())


def _natural_order(text: str) -> list[tuple[int, int, str]]:
    return [(0, int(part), "") if part.isdecimal() else (1, 0, part) for part in re.split(r"(\d+)", text) if part]


def _slug(title: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", title.lower()))
