"""Voters whose record an honest person would hardly ever have.

Each test asks how likely the record is for someone at the edge of honest behaviour. Hoeffding's bound, exp(-n KL), is
never below that chance, and the limit is shared out among all tests made. So the chance that a board lists any honest
voter at all is at most FALSE_ALARM_RATE, however large the crowd.
"""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cubemark_voting.rating.bradley_terry import expected_score
from cubemark_voting.rating.clusters import Clusters
from cubemark_voting.rating.log import LEFT, RIGHT, Floats, Integers
from cubemark_voting.rating.ratings import FittedVotes

Reason = Literal["too_fast", "one_side", "one_model"]

FALSE_ALARM_RATE = 0.05
MIN_VOTES = 8
FAST_SECONDS = 1.5
HONEST_FAST_SHARE = 0.25
HONEST_SIDE_SHARE = 0.6
HONEST_TASTE = 0.5
"""How much more or less than the crowd an honest voter may like a model, in logits: 87 points."""

_REASONS = 3


class Anomaly(NamedTuple):
    number: int
    """As in `VoteLog.voter`, or in `VoteLog.address`."""
    reason: Reason
    subject: str | None
    """The side or the model."""
    votes: int
    """The votes that the test looked at."""
    share: float
    """The share of them that were fast or for that side, or the model's score in them."""
    honest_share: float
    """The nearest share that an honest voter is expected to have."""


def find_anomalies(votes: FittedVotes, by: Literal["voter", "address"] = "voter") -> list[Anomaly]:
    """Every finding, the strongest first. Looking by address finds those who drop their cookie."""
    log = votes.log
    ids, clusters = (log.voter, votes.voters) if by == "voter" else (log.address, votes.addresses)
    if ids is None or clusters is None or not (tested := np.count_nonzero(clusters.sizes >= MIN_VOTES)):
        return []
    limit = math.log(_REASONS * tested / FALSE_ALARM_RATE)

    def count(rows: NDArray[np.bool_]) -> Integers:
        return np.bincount(ids[rows], minlength=len(clusters.sizes))

    found = list(_partial_to_a_model(votes, clusters, limit + math.log(2 * len(log.models))))
    left, right = count(log.choice == LEFT), count(log.choice == RIGHT)
    for side, chosen in (("left", left), ("right", right)):
        found += _too_often("one_side", side, chosen, left + right, HONEST_SIDE_SHARE, limit + math.log(2))
    if log.seconds is not None:
        fast, timed = count(log.seconds < FAST_SECONDS), count(~np.isnan(log.seconds))
        found += _too_often("too_fast", None, fast, timed, HONEST_FAST_SHARE, limit)
    # Always choosing one model also means always rejecting its rivals, which is the same finding.
    strongest: dict[tuple[int, Reason], Anomaly] = {}
    for _, anomaly in sorted(found, key=lambda each: (-each[0], each[1].number)):
        strongest.setdefault((anomaly.number, anomaly.reason), anomaly)
    return list(strongest.values())


def _too_often(
    reason: Reason, subject: str | None, hits: Integers, trials: Integers, honest: float, limit: float
) -> Iterator[tuple[float, Anomaly]]:
    numbers = np.flatnonzero((trials >= MIN_VOTES) & (hits > honest * trials))
    shares = hits[numbers] / trials[numbers]
    evidence = trials[numbers] * _divergence(shares, np.full(len(shares), honest))
    for place in np.flatnonzero(evidence > limit):
        number = int(numbers[place])
        yield evidence[place], Anomaly(number, reason, subject, int(trials[number]), float(shares[place]), honest)


def _partial_to_a_model(votes: FittedVotes, clusters: Clusters, limit: float) -> Iterator[tuple[float, Anomaly]]:
    log, strengths = votes.log, votes.fit.strengths
    for block in clusters.blocks(log.left, log.right, len(log.models), MIN_VOTES):
        seen = block.sums(1.0, 1.0).ravel()
        if not len(cells := np.flatnonzero(seen >= MIN_VOTES)):
            continue
        score = votes.comparisons.score[block.rows]
        lead = strengths[log.left[block.rows]] - strengths[log.right[block.rows]]
        shares = block.sums(score, 1 - score).take(cells) / seen[cells]
        least, most = (
            block.sums(expected_score(taste + lead), expected_score(taste - lead)).take(cells) / seen[cells]
            for taste in (-HONEST_TASTE, HONEST_TASTE)
        )
        honest = np.clip(shares, least, most)
        evidence = seen[cells] * _divergence(shares, honest)
        for place in np.flatnonzero(evidence > limit):
            row, model = divmod(int(cells[place]), block.width)
            figures = int(seen[cells[place]]), float(shares[place]), float(honest[place])
            yield evidence[place], Anomaly(int(block.labels[row]), "one_model", log.models[model], *figures)


def _divergence(share: Floats, expected: Floats) -> Floats:
    """Kullback-Leibler, between two coins."""
    share, expected = np.clip([share, expected], 1e-12, 1 - 1e-12)
    divergence: Floats = share * np.log(share / expected) + (1 - share) * np.log((1 - share) / (1 - expected))
    return divergence
