"""Submissions, imported answers and the faults of their files, in the terminal."""

from collections.abc import Sequence

from rich.table import Table

from cubemark.terminal import printable, table
from cubemark_schema.formats import counted, decimal, usd
from cubemark_schema.submissions import Submission, Validation
from cubemark_schema.text.problem_lists import problem_list, short_list
from cubemark_schema.tracks import TRACKS


def problems_text(name: object, found: Submission | Validation) -> str:
    return problem_list(name, [(each.place, each.message) for each in found.problems], found.problem_count)


def missing_text(found: Validation) -> str:
    heading = f"No answer for {counted(found.missing, 'task')}. A missing answer is a failure:"
    return short_list(heading, found.missing_tasks, found.missing)


def result_text(submission: Submission) -> str:
    lines = [f"{submission.label} on {submission.suite}: {submission.provenance or submission.status}"]
    if totals := submission.totals:
        lines.append(f"Score: {_score(submission)}")
        if totals.failed is not None:
            lines.append(f"Tasks: {totals.succeeded:,} answered, {totals.failed:,} failed ({totals.missing:,} missing)")
    return "\n".join(lines)


def score_text(track: str, score: float | None, *, partial: bool) -> str:
    """A score as its leaderboard shows it. Another server may have a track that this version lacks."""
    if score is None:
        return "by votes"
    column = TRACKS[track].score if track in TRACKS else None
    return (column.format if column else decimal)(score) + " (partial)" * partial


def _score(submission: Submission) -> str:
    return score_text(submission.track, submission.score, partial=bool(submission.totals and submission.totals.partial))


def submissions_table(submissions: Sequence[Submission]) -> Table:
    listing = table("Answers", "Suite", "Model", "Provenance", ">Score", ">Cost")
    listing.columns[0].no_wrap = True
    for each in submissions:
        cost = usd(each.totals.cost_usd if each.totals else None)
        listing.add_row(each.id, each.suite, printable(each.label), each.provenance, _score(each), cost)
    return listing
