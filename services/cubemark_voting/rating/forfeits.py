"""A second rating, which failing a prompt can never raise.

On each task, every two models play one game. Voters decide it if both built something, a failure loses to a build, and
two failures tie. A game that voters have yet to decide is left out.

A game's weight does not grow past that of one vote, so a failure can only lower the model's score in a game, or add a
game that it loses. Either lowers its Bradley-Terry strength by at least as much as any other model's.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from cubemark_voting.entries import ArenaEntry
from cubemark_voting.rating.bradley_terry import Comparisons, Fit, expected_score, fit
from cubemark_voting.rating.clusters import Clusters
from cubemark_voting.rating.intervals import Z_95, RatingEstimate, Sandwich, estimates, residuals_of
from cubemark_voting.rating.log import Floats, Integers, VoteLog
from cubemark_voting.rating.ratings import FittedVotes


def forfeit_ratings(entries: Sequence[ArenaEntry], votes: FittedVotes) -> dict[str, RatingEstimate]:
    """Ratings by model. A vote on a slot that no entry fills is left out."""
    if not entries:
        return {}
    log = votes.log
    models = [*log.models, *sorted({entry.slot.model for entry in entries} - set(log.models))]
    numbers = {model: number for number, model in enumerate(models)}
    rows_by_task = {task: votes.prompts.rows(number) for number, task in enumerate(log.prompts) if votes.prompts}
    entries_by_task = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.slot):
        entries_by_task[entry.slot.task_hash].append(entry)

    strengths = np.pad(votes.fit.strengths[:-1], (0, len(models) - len(log.models)))
    games, unvoted = [], np.zeros((len(models), len(models)))
    part_in_game = np.zeros(len(log))
    for number, (task, samples) in enumerate(entries_by_task.items()):
        owners = np.array([numbers[sample.slot.model] for sample in samples])
        rows, left, right = _votes_on(samples, owners, log, rows_by_task.get(task, np.zeros(0, dtype=np.intp)))
        score, weight = votes.comparisons.score[rows], votes.comparisons.weight[rows]
        between = Comparisons(len(samples), left, right, score, weight)
        won = between.by_pair(weight * score) + between.by_pair(weight * (1 - score)).T
        voted = np.maximum(won + won.T, 1)
        built = np.array([sample.outcome == "succeeded" for sample in samples], dtype=float)
        points = np.where(np.outer(built, built), won / voted, (1 + built[:, None] - built[None, :]) / 2)

        # With repeats, each pair of samples plays an equal share of its two models' game.
        share = 1 / np.bincount(owners)[owners]
        games.append(_games(number, owners, share, points))
        for_voters = np.outer(share * built, share * built)
        part_in_game[rows] = (for_voters / voted)[left, right]
        np.add.at(unvoted, np.ix_(owners, owners), for_voters * (1 - (won + won.T) / voted))

    task_numbers, a, b, score, weight = (np.concatenate(column) for column in zip(*games, strict=True))
    comparisons = Comparisons(len(models), a, b, score, weight)
    fitted = fit(comparisons)
    squared_margins = Sandwich(fitted, comparisons).squared_margins([Clusters(task_numbers)])
    squared_margins += (Z_95 * _drift(fitted, comparisons, unvoted, strengths)) ** 2
    if votes.voters:
        # A voter's taste runs through every game that they voted in.
        parts = votes.comparisons._replace(size=len(models), weight=votes.comparisons.weight * part_in_game)
        residuals = residuals_of(votes.fit, votes.comparisons) * part_in_game
        squared_margins += Sandwich(fitted, parts, residuals).widening(votes.voters)
    return {model: each for group in estimates(models, fitted, squared_margins) for model, each in group.items()}


def _drift(fitted: Fit, games: Comparisons, unvoted: Floats, strengths: Floats) -> Floats:
    """How far each model would move if the games that await votes went as the plain `strengths` predict.

    Until those are decided, forfeits weigh more than their share, and the interval has to allow for it.
    """
    a, b = np.nonzero(np.triu(unvoted, k=1))
    score = np.append(games.score, expected_score(strengths[a] - strengths[b]))
    weight = np.append(games.weight, unvoted[a, b])
    completed = Comparisons(games.size, np.append(games.a, a), np.append(games.b, b), score, weight)
    return fit(completed, start=fitted.strengths).strengths - fitted.strengths


def _votes_on(
    samples: Sequence[ArenaEntry], owners: Integers, log: VoteLog, rows: Integers
) -> tuple[Integers, Integers, Integers]:
    """Those of a task's rows that set two of its samples against each other, and the places of the two."""
    repeats = np.array([sample.slot.repeat for sample in samples])
    beyond = repeats.max() + 1
    places = np.full((max(owners.max() + 1, len(log.models)), beyond + 1), -1)
    places[owners, repeats] = np.arange(len(samples))
    left, right = (
        places[side[rows], 0 if repeat is None else np.minimum(repeat[rows], beyond)]
        for side, repeat in ((log.left, log.left_repeat), (log.right, log.right_repeat))
    )
    filled = (left >= 0) & (right >= 0)
    return rows[filled], left[filled], right[filled]


def _games(
    task: int, owners: Integers, share: Floats, points: Floats
) -> tuple[Integers, Integers, Integers, Floats, Floats]:
    """One task's games, from what each sample (row) takes from each other (column). A model's samples are adjacent."""
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    points = np.add.reduceat(np.add.reduceat(points * np.outer(share, share), firsts, axis=0), firsts, axis=1)
    played = points + points.T
    a, b = np.nonzero(np.triu(played, k=1))
    return np.full(len(a), task), owners[firsts[a]], owners[firsts[b]], points[a, b] / played[a, b], played[a, b]
