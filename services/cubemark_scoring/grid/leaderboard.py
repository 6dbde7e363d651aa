"""A grid suite's leaderboard, from its entrants' results."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from cubemark_schema.grid.boards import GridLeaderboard, GridResult, GridRow
from cubemark_schema.grid.scores import Figures, GridSummary
from cubemark_schema.samples import count_outcomes
from cubemark_schema.suites import Suite
from cubemark_scoring.boards import Rules
from cubemark_scoring.grid.published import PUBLISHED
from cubemark_scoring.grid.tasks import GridTask
from cubemark_scoring.ranks import ranked
from cubemark_scoring.store import Result
from cubemark_tracks.grid.summaries import POOLED_LENGTHS, summarise

Tasks = Mapping[str, GridTask]


def make_row(tasks: Tasks, results: Sequence[Result]) -> GridRow:
    answered = equal_repeats(tasks, results)
    counted = [result for repeats in answered for result in repeats]
    scores = [tasks[result.task_hash].place(GridResult.model_validate(result.result).score) for result in counted]
    summary = summarise(scores)
    if (repeats := len(answered[0])) > 1:
        # With several tries at each prefix, one failure and one success would nearly always be found.
        summary = summary.model_copy(update={"recovery": summarise(scores[::repeats]).recovery})
    headline = _headline(tasks, summary)
    outcomes = count_outcomes(result.outcome for result in counted)
    costs = [result.cost_usd for result in counted if result.cost_usd is not None]
    return GridRow(
        **counted[0].entrant._asdict(),
        rank=None,
        score=headline.em if headline else None,
        lower=headline.lower if headline else None,
        upper=headline.upper if headline else None,
        forgiving_score=headline.forgiving_em if headline else None,
        samples=len(counted),
        repeats=repeats,
        coverage=len(answered) / len(tasks),
        outcomes=outcomes,
        cost_per_task_usd=fmean(costs) if len(costs) == len(counted) else None,
        on_frontier=False,
        summary=summary,
    )


def make_board(suite: Suite, tasks: Tasks, rows: Sequence[GridRow]) -> GridLeaderboard:
    lengths = sorted({task.history_length for task in tasks.values()})
    ordered = sorted(rows, key=lambda row: (row.coverage < 1, -(row.score or 0), row.model, row.provenance))
    return GridLeaderboard(
        suite=suite.name,
        description=suite.description,
        fingerprint=suite.fingerprint,
        private=suite.private,
        task_count=len(tasks),
        history_lengths=lengths,
        pooled_lengths=[length for length in lengths if length in POOLED_LENGTHS] or lengths,
        rows=ranked(ordered),
        published=PUBLISHED,
    )


def equal_repeats(tasks: Tasks, results: Sequence[Result]) -> list[list[Result]]:
    """For each answered task, its first samples: as many as every such task has, so that all weigh the same."""
    by_task = defaultdict(list)
    for result in sorted(results, key=lambda result: result.repeat):
        by_task[result.task_hash].append(result)
    repeats = min(map(len, by_task.values()))
    return [by_task[task_hash][:repeats] for task_hash in tasks if task_hash in by_task]


def _headline(tasks: Tasks, summary: GridSummary) -> Figures | None:
    can_pool = any(task.history_length in POOLED_LENGTHS for task in tasks.values())
    return summary.pooled if can_pool else summary.overall


RULES = Rules("grid", GridTask.read, make_row, make_board)
