"""A suite's leaderboard, from its entries and fitted votes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import fmean

from cubemark_schema.arena.leaderboards import Interval, PromptRow, RatingRow, VoxelLeaderboard, VoxelRow
from cubemark_schema.base import Provenance
from cubemark_schema.samples import count_outcomes
from cubemark_schema.suites import SuiteWithTasks
from cubemark_tracks.standings import Point, frontier
from cubemark_voting.rating.forfeits import forfeit_ratings
from cubemark_voting.rating.intervals import Estimate
from cubemark_voting.rating.prompts import prompt_separation
from cubemark_voting.rating.ratings import FittedVotes, rank, rank_at_equal_size
from cubemark_voting.records import Entry


def build_leaderboard(
    suite: SuiteWithTasks, entries: Sequence[Entry], votes: FittedVotes, retired: Collection[str]
) -> VoxelLeaderboard:
    """`entries` are those of the suite's tasks, and of the retired tasks that `votes` were cast on."""
    ratings, forfeits, equal_size = rank(votes), forfeit_ratings(entries, votes), rank_at_equal_size(votes)
    at_equal_size = {row.model: row for row in equal_size.ratings.rows} if equal_size else {}

    tasks = {task.hash for task in suite.tasks}
    provenance = {entry.slot.model: entry.provenance for entry in entries}
    samples = defaultdict(list)
    for entry in entries:
        if entry.slot.task_hash in tasks:
            samples[entry.slot.model].append(entry)
    unrated = [RatingRow(model=model) for model in sorted(samples.keys() - {row.model for row in ratings.rows})]

    rows = [
        _row(
            row, forfeits.get(row.model) if row.votes else None, provenance[row.model], samples[row.model], len(tasks)
        ).model_copy(update={"retired": row.model in retired, "at_equal_size": at_equal_size.get(row.model)})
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
        points_per_doubling=Interval(**equal_size.points_per_doubling._asdict()) if equal_size else None,
        prompts=[] if suite.suite.private else _prompt_rows(suite, votes),
    )


def _row(
    rating: RatingRow, forfeit: Estimate | None, provenance: Provenance, samples: Sequence[Entry], task_count: int
) -> VoxelRow:
    outcomes = count_outcomes(sample.outcome for sample in samples)
    passed_at_once = sum(sample.outcome == "succeeded" and sample.attempts == 1 for sample in samples)
    costs = [sample.cost_usd for sample in samples if sample.cost_usd is not None]
    # An archive holds only what succeeded, and does not say at which attempt.
    tried = 0 if provenance == "reported" else len(samples)
    return VoxelRow(
        **rating.model_dump(),
        provenance=provenance,
        samples=len(samples),
        coverage=len({sample.slot.task_hash for sample in samples}) / task_count if samples else 0,
        failure_rate=(tried - outcomes["succeeded"]) / tried if tried else None,
        outcomes=outcomes,
        first_attempt_pass_rate=passed_at_once / tried if tried else None,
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


def _prompt_rows(suite: SuiteWithTasks, votes: FittedVotes) -> list[PromptRow]:
    tasks = {task.hash: task for task in suite.tasks}
    return [
        PromptRow(**found._asdict() | {"task_id": task.id, "prompt": task.prompt})
        for found in prompt_separation(votes)
        if (task := tasks.get(found.prompt))
    ]
