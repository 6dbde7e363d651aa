"""The difference of two ratings. Their errors are not independent, so it has an interval of its own."""

import numpy as np

from cubemark_schema.comparisons import Measure
from cubemark_tracks.paired import MIN_CLUSTERS, verdict_of
from cubemark_voting.rating.bradley_terry import MEAN_RATING, POINTS_PER_LOGIT
from cubemark_voting.rating.intervals import Sandwich
from cubemark_voting.rating.ratings import FittedVotes


def rating_difference(votes: FittedVotes, first: str, second: str) -> Measure | None:
    """None unless a chain of votes links the two models. The votes' prompts must be known."""
    log = votes.log
    if not {first, second} <= set(log.models) or log.prompt is None:
        return None
    a, b = log.models.index(first), log.models.index(second)
    if not any(a in group and b in group for group in votes.fit.groups):
        return None
    # A margin allows for the clusters that its own model has votes in, so the wider of the two is taken.
    squared_margin = max(
        Sandwich(votes.fit, votes.comparisons, against=other).squared_margins(votes.clusterings)[own]
        for own, other in ((a, b), (b, a))
    )
    margin = POINTS_PER_LOGIT * float(np.sqrt(squared_margin))
    rating_a, rating_b = (MEAN_RATING + POINTS_PER_LOGIT * float(votes.fit.strengths[model]) for model in (a, b))
    difference = rating_a - rating_b
    prompts = min(len(np.unique(log.prompt[(log.left == model) | (log.right == model)])) for model in (a, b))
    reason = None
    if prompts < MIN_CLUSTERS:
        reason = f"it takes votes on at least {MIN_CLUSTERS} prompts for each model, and one has them on {prompts}"
    elif abs(difference) <= margin:
        reason = "the interval includes 0"
    return Measure(
        name="arena rating",
        a=rating_a,
        b=rating_b,
        difference=difference,
        lower=difference - margin,
        upper=difference + margin,
        unit="rating",
        tasks=prompts,
        clusters=prompts,
        verdict=verdict_of(difference, reason),
        reason=reason,
    )
