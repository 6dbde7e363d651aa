"""Submissions, imported answers and the faults of their files, in the terminal."""

from collections.abc import Sequence

from rich.table import Table

from cubemark.terminal import printable, table
from cubemark_schema.formats import counted, usd
from cubemark_schema.submissions import Submission, Validation
from cubemark_schema.tracks import TRACKS

MOST_NAMED = 20


def problems_text(name: object, found: Submission | Validation) -> str:
    unlisted = found.problem_count - len(found.problems)
    lines = [*map(str, found.problems), *[f"and {unlisted:,} more"] * bool(unlisted)]
    return "\n  ".join([f"{name} has {counted(found.problem_count, 'problem')}:", *lines])


def missing_text(found: Validation) -> str:
    named = found.missing_tasks[:MOST_NAMED]
    more = [f"and {found.missing - len(named):,} more"] * (found.missing > len(named))
    return "\n  ".join(
        [f"No answer for {counted(found.missing, 'task')}. A missing answer is a failure:", *named, *more]
    )


def result_text(submission: Submission) -> str:
    lines = [f"{submission.label} on {submission.suite}: {submission.provenance or submission.status}"]
    if totals := submission.totals:
        lines.append(f"Score: {_score(submission)}")
        if totals.failed is not None:
            lines.append(f"Tasks: {totals.succeeded:,} answered, {totals.failed:,} failed ({totals.missing:,} missing)")
    return "\n".join(lines)


def _score(submission: Submission) -> str:
    """Another server may have a track that this version lacks."""
    column = TRACKS[submission.track].score if submission.track in TRACKS else None
    if submission.score is None or column is None:
        return "by votes" if submission.score is None else f"{submission.score:g}"
    return column.format(submission.score) + " (partial)" * bool(submission.totals and submission.totals.partial)


def submissions_table(submissions: Sequence[Submission]) -> Table:
    listing = table("Answers", "Suite", "Model", "Provenance", ">Score", ">Cost")
    listing.columns[0].no_wrap = True
    for each in submissions:
        cost = usd(each.totals.cost_usd if each.totals else None)
        listing.add_row(each.id, each.suite, printable(each.label), each.provenance, _score(each), cost)
    return listing
