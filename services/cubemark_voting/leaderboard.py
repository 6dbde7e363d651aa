"""A suite's leaderboard, from its entries and counted votes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import get_args

from cubemark_schema.arena import Choice
from cubemark_schema.base import Provenance
from cubemark_schema.leaderboards import RatingRow, VoxelLeaderboard, VoxelRow
from cubemark_schema.samples import Outcome
from cubemark_schema.suites import SuiteWithTasks
from cubemark_tracks.frontier import Point, frontier
from cubemark_voting.bradley_terry import Estimate
from cubemark_voting.forfeits import forfeit_ratings
from cubemark_voting.ratings import rate
from cubemark_voting.records import Entry, VoteCount


def build_leaderboard(suite: SuiteWithTasks, entries: Sequence[Entry], votes: Sequence[VoteCount]) -> VoxelLeaderboard:
    """`entries` are those of the suite's tasks, and of the retired tasks that `votes` were cast on."""
    tally: Counter[tuple[str, str, Choice]] = Counter()
    for vote in votes:
        tally[vote.left.model, vote.right.model, vote.choice] += vote.votes
    ratings = rate(tally)
    forfeits = forfeit_ratings(entries, votes)

    tasks = {task.hash for task in suite.tasks}
    provenance = {entry.slot.model: entry.provenance for entry in entries}
    samples = defaultdict(list)
    for entry in entries:
        if entry.slot.task_hash in tasks:
            samples[entry.slot.model].append(entry)
    unrated = [RatingRow(model=model) for model in sorted(samples.keys() - {row.model for row in ratings.rows})]

    rows = [
        _row(row, forfeits[row.model] if row.votes else None, provenance[row.model], samples[row.model], len(tasks))
        for row in ratings.rows + unrated
    ]
    return VoxelLeaderboard(
        suite=suite.suite.name,
        description=suite.suite.description,
        fingerprint=suite.suite.fingerprint,
        demo=suite.suite.demo,
        task_count=len(tasks),
        rows=_with_frontier(rows),
        vote_count=ratings.vote_count,
        group_count=ratings.group_count,
    )


def _row(
    rating: RatingRow, forfeit: Estimate | None, provenance: Provenance, samples: Sequence[Entry], task_count: int
) -> VoxelRow:
    outcomes = Counter(sample.outcome for sample in samples)
    passed_at_once = sum(sample.outcome == "succeeded" and sample.attempts == 1 for sample in samples)
    costs = [sample.cost_usd for sample in samples if sample.cost_usd is not None]
    return VoxelRow(
        **rating.model_dump(),
        provenance=provenance,
        samples=len(samples),
        coverage=len({sample.slot.task_hash for sample in samples}) / task_count if samples else 0,
        failure_rate=(len(samples) - outcomes["succeeded"]) / len(samples) if samples else None,
        outcomes={outcome: outcomes[outcome] for outcome in get_args(Outcome)},
        first_attempt_pass_rate=passed_at_once / len(samples) if samples else None,
        forfeit_rating=forfeit.rating if forfeit else None,
        forfeit_lower=forfeit.lower if forfeit else None,
        forfeit_upper=forfeit.upper if forfeit else None,
        cost_per_task_usd=fmean(costs) if samples and len(costs) == len(samples) else None,
        on_frontier=False,
    )


def _with_frontier(rows: Sequence[VoxelRow]) -> list[VoxelRow]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.group].append(Point(row.model, row.rating, row.cost_per_task_usd))
    best_value = {model for points in groups.values() for model in frontier(points)}
    return [row.model_copy(update={"on_frontier": row.model in best_value}) for row in rows]
