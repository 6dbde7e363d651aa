"""The rated board: a pure function of a suite's entries and some comparisons, whoever made the comparisons.

votes = fit_votes(comparison_log(contenders, left_ids, right_ids, choices))
board = rated_board(suite, entries, votes)
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cubemark_schema.arena.leaderboards import Interval, PromptRow, RatedLeaderboard, RatedRow, RatingRow
from cubemark_schema.base import Provenance
from cubemark_schema.suites import Suite, SuiteWithTasks
from cubemark_schema.tracks import TRACKS
from cubemark_tracks.standings import Point, frontier, tally
from cubemark_voting.entries import ArenaEntry, Contender
from cubemark_voting.rating.forfeits import forfeit_ratings
from cubemark_voting.rating.intervals import RatingEstimate
from cubemark_voting.rating.log import Integers, VoteLog
from cubemark_voting.rating.prompts import prompt_separation
from cubemark_voting.rating.ratings import FittedVotes, rank, rank_at_equal_size


def comparison_log(
    contenders: Mapping[int, Contender], left_ids: Integers, right_ids: Integers, choices: Integers
) -> VoteLog:
    """Turn comparisons of contenders into comparisons of their models. A choice is a place in `CHOICES`."""
    models = {model: place for place, model in enumerate(sorted({each.slot.model for each in contenders.values()}))}
    tasks = {task: place for place, task in enumerate(sorted({each.slot.task_hash for each in contenders.values()}))}
    model = lookup_table({number: models[each.slot.model] for number, each in contenders.items()}, "i4")
    task = lookup_table({number: tasks[each.slot.task_hash] for number, each in contenders.items()}, "i4")
    blocks = lookup_table({number: each.side.block_count for number, each in contenders.items()}, "i4")
    repeat = lookup_table({number: each.slot.repeat for number, each in contenders.items()}, "i2")
    return VoteLog(
        models=list(models),
        left=model[left_ids],
        right=model[right_ids],
        choice=choices,
        prompts=list(tasks),
        prompt=task[left_ids],
        left_blocks=blocks[left_ids],
        right_blocks=blocks[right_ids],
        left_repeat=repeat[left_ids] if repeat.any() else None,
        right_repeat=repeat[right_ids] if repeat.any() else None,
    )


def lookup_table(values: Mapping[int, int], dtype: str) -> NDArray[Any]:
    """An array that has each value at its key, and zero elsewhere."""
    table = np.zeros(max(values, default=0) + 1, dtype)
    table[list(values)] = list(values.values())
    return table


def rated_board(
    suite: SuiteWithTasks, entries: Sequence[ArenaEntry], votes: FittedVotes, retired: Collection[str] = ()
) -> RatedLeaderboard:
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
            row, forfeits.get(row.model) if row.votes else None, provenance[row.model], samples[row.model], suite.suite
        ).model_copy(update={"retired": row.model in retired, "at_equal_size": at_equal_size.get(row.model)})
        for row in ratings.rows + unrated
    ]
    return RatedLeaderboard(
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
    rating: RatingRow,
    forfeit: RatingEstimate | None,
    provenance: Provenance,
    samples: Sequence[ArenaEntry],
    suite: Suite,
) -> RatedRow:
    counts = tally(samples, suite.task_count)
    # An archive holds only what succeeded, and does not say at which attempt.
    failures_known = bool(samples) and provenance != "reported"
    if not failures_known:
        counts["failure_rate"] = None
    # An agent's replies are its steps, and not repairs.
    attempts_known = failures_known and not TRACKS[suite.track].uses_tools
    passed_at_once = sum(sample.outcome == "succeeded" and sample.attempts == 1 for sample in samples)
    return RatedRow(
        **rating.model_dump(),
        **counts,
        provenance=provenance,
        first_attempt_pass_rate=passed_at_once / len(samples) if attempts_known else None,
        forfeit_rating=forfeit.rating if forfeit else None,
        forfeit_lower=forfeit.lower if forfeit else None,
        forfeit_upper=forfeit.upper if forfeit else None,
        on_frontier=False,
    )


def _with_frontier(rows: Sequence[RatedRow]) -> list[RatedRow]:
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
