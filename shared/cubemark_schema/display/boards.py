"""A leaderboard as tables, whether it is scored or rated."""

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cubemark_schema import formats
from cubemark_schema.arena.leaderboards import RatedLeaderboard, RatedRow, RatingRow, Ratings
from cubemark_schema.boards import Facets, ScoredBoard, ScoredRow
from cubemark_schema.display.judges import trust_notes
from cubemark_schema.tables import Cell, Column, Row, Table
from cubemark_schema.text.csv_text import write_csv
from cubemark_schema.tracks import Track, track_named

Leaderboard = ScoredBoard | RatedLeaderboard

FEW_TASKS = 10
_NESTED = {"measures", "slices", "summary"}
"""The fields of a row that a CSV leaves out. It has a column for each measure and each slice instead."""

RANK, MODEL = Column("rank", "Rank"), Column("model", "Model")
COST = Column("cost_per_task_usd", "Cost per task", formats.usd)
_COVERAGE = Column("coverage", "Coverage", formats.percent)
_FAILED = Column("failure_rate", "Failed", formats.percent)
_RATING = Column("rating", "Rating", formats.rating)
_VOTES = Column("votes", "Votes", formats.number)
_RATED_CSV_COLUMNS = (
    "model provenance rating lower upper best_rank worst_rank group votes wins losses ties both_bad both_bad_rate "
    "samples coverage failure_rate outcomes first_attempt_pass_rate forfeit_rating forfeit_lower forfeit_upper "
    "cost_per_task_usd on_frontier retired at_equal_size suite fingerprint"
)


@dataclass(frozen=True)
class BoardView:
    """A leaderboard's tables and sentences, as pages, reports and the terminal show them."""

    lead: str
    """One sentence on who leads, and how surely."""
    table: Table
    details: Sequence[Table] = ()
    """The score's breakdowns, and a table of the minor measures."""
    published: Table | None = None
    """Results that another project has published, for reference."""
    first_breakdown: Table | None = None
    """The first breakdown as a separate table. Its columns are also part of `table`."""


def describe(board: Leaderboard) -> BoardView:
    return _describe_scored(board) if isinstance(board, ScoredBoard) else _describe_rated(board)


def board_csv(board: Leaderboard) -> str:
    """Write figures in full precision. Each row names its suite, so that rows of several files can be mixed."""
    view = describe(board)
    fields = (board.csv_columns if isinstance(board, ScoredBoard) else _RATED_CSV_COLUMNS).split()
    if isinstance(board, RatedLeaderboard) and board.judge:
        fields.append("judge")
    shared = board.model_dump(mode="json", include={*fields, "suite", "fingerprint"})
    if "judge" in shared:
        shared["judge"] = shared["judge"] and shared["judge"]["name"]
    cells = {(row.cells["model"].value, row.provenance): row.cells for row in view.table.rows}
    rows = [
        {key: cell.value for key, cell in cells[row.model, row.provenance].items()}
        | row.model_dump(mode="json", exclude=_NESTED)
        | shared
        for row in board.rows
    ]
    file = io.StringIO()
    write_csv(file, list(dict.fromkeys([*fields, *(key for row in rows for key in row)])), rows)
    return file.getvalue()


def ratings_table(ratings: Ratings) -> Table:
    """Ratings that come from a file of votes, and belong to no suite."""
    counts = {"wins": "Wins", "losses": "Losses", "ties": "Ties", "both_bad": "Both bad"}
    columns = [RANK, MODEL, _RATING, _VOTES, *(Column(key, label, formats.number) for key, label in counts.items())]
    rows = [
        Row(_rating_cells(row) | {key: Cell(getattr(row, key)) for key in counts}, group=_group(row, ratings))
        for row in ratings.rows
    ]
    return Table("Ratings", columns, rows, _rating_notes(ratings), _RATING.key)


def _describe_scored(board: ScoredBoard) -> BoardView:
    track = track_named(board.track)
    assert track.score
    score = replace(track.score, label=board.score_name)
    in_groups = sorted(board.rows, key=lambda row: _first_position(board, row))
    rows = [_scored_row(row) for row in in_groups]
    rows += [replace(_scored_row(row), provenance=None) for row in board.baseline_rows()]
    measured = [
        column
        for column in track.measures
        if column.label != score.label and any(row.measures.get(column.key) is not None for row in board.rows)
    ]
    slices = [[each for each in _slices(board) if tuple(each) == keys] for keys in track.breakdowns]
    on_board = slices.pop(0) if slices and len(track.breakdowns[0]) == 1 else []
    columns = [RANK, MODEL, score, *(_slice_column(track, score, each) for each in on_board)]
    columns += [column for column in measured if not column.minor] + board.more_columns()
    columns += _tally_columns(board.rows)
    notes = [*board.notes(), f"Each interval is a 95% interval, taken over {track.clusters}."]
    if board.task_count < FEW_TASKS:
        notes.append(f"With only {formats.counted(board.task_count, track.task_noun)}, a rare failure may not show.")
    table = Table(score.label, columns, rows, notes, score.key)

    plain_rows = [replace(row, group="") for row in rows]
    details = [_breakdown(track, score, each, plain_rows) for each in slices if each]
    if minor := [column for column in measured if column.minor]:
        details.append(Table("More measures", [MODEL, *minor], plain_rows))
    first = _breakdown(track, score, on_board, plain_rows) if on_board else None
    return BoardView(_scored_lead(board, score), table, details, board.published_table(), first)


def _first_position(board: ScoredBoard, row: ScoredRow) -> int:
    """Ranked rows come first. The others are gathered by their reason for having no rank."""
    return next(at for at, other in enumerate(board.rows) if other.unranked == row.unranked) if row.unranked else -1


def _scored_row(row: ScoredRow) -> Row:
    cells = {
        "rank": Cell(str(row.rank or formats.BLANK)),
        "model": Cell(row.model),
        "score": Cell(row.score, row.lower, row.upper),
        **_tally_cells(row),
        **{key: Cell(value) for key, value in row.measures.items()},
        **{_slice_key(each.facets): Cell(each.score, each.lower, each.upper) for each in row.slices},
        **row.more_cells(),
    }
    return Row(cells, row.provenance, row.badges(), row.unranked or "")


def _scored_lead(board: ScoredBoard, score: Column) -> str:
    ranked = [row for row in board.rows if row.rank]
    if not ranked:
        return "No model is ranked yet."
    first = ranked[0]
    figure = f"{score.format(first.score)} ({score.label.lower()})"
    if first.rank != 1:  # The rows have been narrowed to one provenance.
        return f"{first.model} is the best of these, at {figure}. Its rank among all is {first.rank}."
    if len(ranked) == 1:
        return f"{first.model} is the only ranked model here, at {figure}."
    second = ranked[1]
    if second.rank == first.rank:
        return f"{first.model} and {second.model} share the lead, at {figure}."
    if first.lower is None or second.upper is None:
        return f"{first.model} leads at {figure}, but there are too few tasks to say how surely."
    if first.lower > second.upper:
        return f"{first.model} leads at {figure}, clearly ahead of {second.model}."
    return f"{first.model} leads at {figure}, but its interval overlaps that of {second.model}."


def _slices(board: ScoredBoard) -> list[Facets]:
    """List every slice that any row has. They come in the order of the row with the most slices."""
    rows = sorted(board.rows, key=lambda row: -len(row.slices))
    return list({_slice_key(each.facets): each.facets for row in rows for each in row.slices}.values())


def _slice_key(facets: Facets) -> str:
    return "_".join(f"{key}_{value}" for key, value in facets.items())


def _slice_name(track: Track, facets: Facets) -> str:
    return ", ".join(column.format(facets[column.key]) for column in track.facets if column.key in facets)


def _slice_column(track: Track, score: Column, facets: Facets) -> Column:
    return Column(_slice_key(facets), _slice_name(track, facets), score.format, shaded=True)


def _breakdown(track: Track, score: Column, slices: Sequence[Facets], rows: Sequence[Row]) -> Table:
    """The last facet gives the columns. Any facets before it divide the rows into groups."""
    *leading, last = slices[0]
    groups = defaultdict(list)
    for facets in slices:
        groups[_slice_name(track, {key: facets[key] for key in leading})].append(facets)
    columns = [_slice_column(track, score, {last: value}) for value in sorted({each[last] for each in slices})]
    drawn = []
    for group, members in groups.items():
        for row in rows:
            cells = {_slice_key({last: each[last]}): row.cells.get(_slice_key(each), Cell(None)) for each in members}
            drawn.append(replace(row, cells={"model": row.cells["model"], **cells}, group=group))
    label = next(column.label for column in track.facets if column.key == last)
    return Table(f"{score.label} by {label}", [MODEL, *columns], drawn)


def _describe_rated(board: RatedLeaderboard) -> BoardView:
    columns = [RANK, MODEL]
    if any(row.rating is not None for row in board.rows):
        votes = replace(_VOTES, label="Verdicts") if board.judge else _VOTES
        columns += [_RATING, votes, Column("both_bad_rate", "Both bad", formats.percent)]
        if not board.judge:  # A judge's ratings already count forfeits.
            columns.append(Column("forfeit_rating", "Forfeit rating", formats.rating))
    if any(row.first_attempt_pass_rate is not None for row in board.rows):
        columns.append(Column("first_attempt_pass_rate", "First-attempt pass rate", formats.percent))
    columns += _tally_columns(board.rows)
    rows = [
        Row(
            _rating_cells(row)
            | _tally_cells(row)
            | {
                "both_bad_rate": Cell(row.both_bad_rate),
                "forfeit_rating": Cell(row.forfeit_rating, row.forfeit_lower, row.forfeit_upper),
                "first_attempt_pass_rate": Cell(row.first_attempt_pass_rate),
            },
            row.provenance,
            ["retired"] * row.retired,
            _group(row, board),
        )
        for row in board.rows
    ]
    notes = _rating_notes(board) if board.vote_count else []
    if board.imported_votes:
        notes.append(f"Of the votes, {board.imported_votes:,} were imported from an archive.")
    if board.repeat_votes:
        notes.append(f"Of the votes, {board.repeat_votes:,} were on pairs that the voter had seen, and have no weight.")
    if board.excluded_votes:
        notes.append(f"The operator has excluded {formats.counted(board.excluded_votes, 'vote')}.")
    headline = _RATING.key if _RATING in columns else None
    if board.judge and board.trust:
        lead = f"These ratings are the opinion of {board.judge.name}, which is a model. {_rated_lead(board)}"
        title = f"Ratings in the opinion of {board.judge.name}"
        columns[columns.index(MODEL)] = replace(MODEL, label=f"Model, as judged by {board.judge.name}")
        return BoardView(lead, Table(title, columns, rows, notes + trust_notes(board.trust), headline))
    if board.judges:
        notes.append(f"Model judges have leaderboards of their own: {', '.join(judge.name for judge in board.judges)}.")
    return BoardView(_rated_lead(board), Table("Ratings", columns, rows, notes, headline))


def _rated_lead(board: RatedLeaderboard) -> str:
    rated = [row for row in board.rows if row.group == 1]
    if not rated:
        return "No model is rated yet. Ratings need votes from the arena, or a model judge’s verdicts."
    if len(rated) == 1 or rated[0].best_rank != 1:  # The rows have been narrowed to one provenance.
        return f"{rated[0].model} is the best of these, with a rating of {formats.rating(rated[0].rating)}."
    first, second = rated[:2]
    start = f"{first.model} leads with a rating of {formats.rating(first.rating)}"
    if first.worst_rank == 1:
        return f"{start}, clearly ahead of {second.model}."
    rival = next((row for row in rated[1:] if row.best_rank == 1), second)
    votes = formats.counted(board.vote_count, _vote_noun(board))
    return f"{start}, but {rival.model} is too close to rule out after {votes}."


def _rating_cells(row: RatingRow) -> dict[str, Cell]:
    ranks = "–".join(map(str, dict.fromkeys((row.best_rank, row.worst_rank)))) if row.best_rank else formats.BLANK
    return {
        "rank": Cell(ranks),
        "model": Cell(row.model),
        "rating": Cell(row.rating, row.lower, row.upper),
        "votes": Cell(row.votes),
    }


def _group(row: RatingRow, board: Ratings | RatedLeaderboard) -> str:
    if row.group is None:
        return "Not rated yet. A rating needs a vote, and a vote needs two models’ answers to one prompt."
    return f"Group {row.group}" if board.group_count > 1 else ""


def _vote_noun(board: Ratings | RatedLeaderboard) -> str:
    return "verdict" if isinstance(board, RatedLeaderboard) and board.judge else "vote"


def _rating_notes(board: Ratings | RatedLeaderboard) -> list[str]:
    count = f"{_vote_noun(board).capitalize()}s: {board.vote_count:,}"
    notes = [f"{count}. Each interval is a 95% interval, and a rank is the range of places that the intervals allow."]
    if board.group_count > 1:
        notes.append(f"No chain of votes links these {board.group_count} groups, so ratings compare only within one.")
    return notes


def _tally_columns(rows: Sequence[ScoredRow | RatedRow]) -> list[Column]:
    """Coverage and failures are left out where they would say the same of every row."""
    columns = [_COVERAGE] * any(row.coverage < 1 for row in rows) + [_FAILED] * any(row.failure_rate for row in rows)
    return [*columns, COST]


def _tally_cells(row: ScoredRow | RatedRow) -> dict[str, Cell]:
    return {
        _COVERAGE.key: Cell(row.coverage),
        _FAILED.key: Cell(row.failure_rate, remark=formats.failures(row.outcomes)),
        COST.key: Cell(row.cost_per_task_usd, remark="frontier" * row.on_frontier),
    }
