"""From a log of votes to ranked rows."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from cubemark_schema.arena.leaderboards import RatingRow, Ratings
from cubemark_voting.rating.bradley_terry import POINTS_PER_LOGIT, Comparisons, Fit, fit
from cubemark_voting.rating.clusters import Clusters
from cubemark_voting.rating.intervals import RatingEstimate, Sandwich, estimates
from cubemark_voting.rating.log import BOTH_BAD, CHOICES, LEFT, LEFT_SCORES, RIGHT, TIE, Floats, VoteLog
from cubemark_voting.rating.weights import capped_weights


class FittedVotes(NamedTuple):
    """What every statistic of one log starts from."""

    log: VoteLog
    comparisons: Comparisons
    """A row for each vote. `comparisons.weight` is its weight after the cap."""
    fit: Fit
    voters: Clusters | None
    addresses: Clusters | None
    prompts: Clusters | None

    @property
    def clusterings(self) -> list[Clusters]:
        return [clusters for clusters in (self.voters, self.prompts) if clusters]


class EqualSize(NamedTuple):
    ratings: Ratings
    points_per_doubling: RatingEstimate
    """What a build gains by having twice the blocks of its rival."""


def fit_votes(log: VoteLog) -> FittedVotes:
    voters, addresses, prompts = (
        None if ids is None else Clusters(ids) for ids in (log.voter, log.address, log.prompt)
    )
    weights = capped_weights(log, [source for source in (voters, addresses) if source])
    comparisons = Comparisons(len(log.models), log.left, log.right, LEFT_SCORES.take(log.choice), weights)
    return FittedVotes(log, comparisons, fit(comparisons), voters, addresses, prompts)


def rank(votes: FittedVotes) -> Ratings:
    """The models of each linked group, best first."""
    return _ranked(votes.log, votes.fit, Sandwich(votes.fit, votes.comparisons).squared_margins(votes.clusterings))


def rank_at_equal_size(votes: FittedVotes) -> EqualSize | None:
    """The ranking if every two builds had had as many blocks as each other. None without block counts."""
    left, right = votes.log.left_blocks, votes.log.right_blocks
    if left is None or right is None or not (known := (left > 0) & (right > 0)).any():
        return None
    advantage = np.subtract(left, right, dtype=float) * known
    advantage /= np.maximum(np.add(left, right, dtype=float), 1)
    comparisons = votes.comparisons._replace(covariate=advantage)
    controlled = fit(comparisons, start=votes.fit.strengths)
    squared_margins = Sandwich(controlled, comparisons).squared_margins(votes.clusterings)
    # Twice the blocks is an advantage of (2 - 1) / (2 + 1).
    effect, margin = POINTS_PER_LOGIT / 3 * np.array([controlled.strengths[-1], np.sqrt(squared_margins[-1])])
    doubling = RatingEstimate(*(round(float(effect + offset), 4) for offset in (0, -margin, margin)))
    return EqualSize(_ranked(votes.log, controlled, squared_margins), doubling)


def _ranked(log: VoteLog, fitted: Fit, squared_margins: Floats) -> Ratings:
    groups, records = estimates(log.models, fitted, squared_margins), _records(log)
    rows = []
    for number, group in enumerate(groups, start=1):
        for model in sorted(group, key=lambda model: (-group[model].rating, model)):
            best_rank, worst_rank = _rank_range(group[model], group.values())
            place = {"best_rank": best_rank, "worst_rank": worst_rank, "group": number}
            rows.append(records[model].model_copy(update=group[model]._asdict() | place))
    return Ratings(rows=rows, vote_count=len(log), group_count=len(groups))


def _records(log: VoteLog) -> dict[str, RatingRow]:
    as_left, as_right = (
        np.bincount(side.astype(np.intp) * len(CHOICES) + log.choice, minlength=len(log.models) * len(CHOICES))
        for side in (log.left, log.right)
    )
    counts = as_left.reshape(-1, len(CHOICES)) + as_right.reshape(-1, len(CHOICES))[:, [RIGHT, LEFT, TIE, BOTH_BAD]]
    return {
        model: RatingRow(
            model=model, votes=votes, wins=wins, losses=losses, ties=ties, both_bad=bad, both_bad_rate=bad / votes
        )
        for model, (wins, losses, ties, bad) in zip(log.models, counts.tolist(), strict=True)
        if (votes := wins + losses + ties + bad)
    }


def _rank_range(own: RatingEstimate, group: Collection[RatingEstimate]) -> tuple[int, int]:
    surely_above = sum(other.lower > own.upper for other in group)
    surely_below = sum(other.upper < own.lower for other in group)
    return 1 + surely_above, len(group) - surely_below
