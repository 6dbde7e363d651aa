"""A second rating, which failing a prompt can never raise.

On each task, every two models play one game. Voters decide it if both built something, a failure loses to a build, and
two failures tie. A game that voters have yet to decide is left out.

A game's weight does not depend on its number of votes, so a failure can only lower the model's score in a game, or add
a game that it loses. Either lowers its Bradley-Terry strength by at least as much as any other model's.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from cubemark_voting.bradley_terry import Comparisons, Estimate, Floats, fit_groups
from cubemark_voting.ratings import LEFT_SCORE
from cubemark_voting.records import Entry, VoteCount


def forfeit_ratings(entries: Sequence[Entry], votes: Sequence[VoteCount]) -> dict[str, Estimate]:
    """Ratings by model. `entries` must fill every slot that `votes` names."""
    if not entries:
        return {}
    models = sorted({entry.slot.model for entry in entries})
    entries_by_task, votes_by_task = defaultdict(list), defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.slot):
        entries_by_task[entry.slot.task_hash].append(entry)
    for vote in votes:
        votes_by_task[vote.left.task_hash].append(vote)

    games = []
    for task, task_entries in entries_by_task.items():
        # With repeats, each pair of samples plays an equal share of its two models' game.
        owns = np.array([[entry.slot.model] for entry in task_entries]) == np.array(models)
        share = owns / np.maximum(owns.sum(axis=0), 1)
        points = share.T @ _points_between_samples(task_entries, votes_by_task[task]) @ share
        played = points + points.T
        a, b = np.nonzero(np.triu(played, k=1))
        games.append((a, b, points[a, b] / played[a, b], played[a, b]))

    a, b, score, weight = (np.concatenate(column) for column in zip(*games, strict=True))
    groups = fit_groups(models, Comparisons(a, b, score, weight, count=np.ones(len(a))))
    return {model: estimate for group in groups for model, estimate in group.items()}


def _points_between_samples(entries: Sequence[Entry], votes: Sequence[VoteCount]) -> Floats:
    """What each sample (row) of one task takes from each other (column): one point between them, or none yet."""
    numbers = {entry.slot: number for number, entry in enumerate(entries)}
    won = np.zeros((len(entries), len(entries)))
    for vote in votes:
        left, right, score = numbers[vote.left], numbers[vote.right], LEFT_SCORE[vote.choice]
        won[left, right] += vote.votes * score
        won[right, left] += vote.votes * (1 - score)
    by_vote = won / np.maximum(won + won.T, 1)

    built = np.array([entry.outcome == "succeeded" for entry in entries], dtype=float)
    by_forfeit = (1 + built[:, None] - built[None, :]) / 2
    return np.where(np.outer(built, built), by_vote, by_forfeit)
