"""The 95% interval of a mean score, for scores from 0 to 1 that come in clusters.

It is Wilson's interval at the effective sample size, as Korn and Graubard (1998) do for surveys. The variance between
clusters says how many independent trials the scores are worth, and Student's t allows for that variance being an
estimate. Unlike a percentile bootstrap, it holds with few clusters and near 0 and 1.
"""

import math
from collections.abc import Hashable, Iterable
from statistics import NormalDist, fmean
from typing import NamedTuple

from cubemark_tracks.bootstrap import Observation

_Z = NormalDist().inv_cdf(0.975)
_CAUTION = 0.02
"""The weight, in clusters, given to the widest spread that the mean allows. A few scores can hide rare failures."""
_NO_VARIANCE = 1e-18
_SMALL_T = {1: 12.706, 2: 4.303, 3: 3.182}
"""Student's t where the series in `student_t` is not yet accurate."""


class _Spread(NamedTuple):
    mean: float
    variance: float
    """Of the mean."""
    clusters: int
    freedom: int


def score_interval(observations: Iterable[Observation]) -> tuple[float, float] | None:
    """None if there is only one cluster."""
    if (found := _spread(observations)) is None:
        return None
    mean, variance, clusters, freedom = found
    if variance < _NO_VARIANCE:
        # Scores that are all alike say nothing of their spread, so each cluster counts as one trial.
        return _wilson(mean, clusters)
    widest = mean * (1 - mean)
    variance = (freedom * variance + _CAUTION * widest / clusters) / (freedom + _CAUTION)
    return _wilson(mean, widest / variance * (_Z / student_t(freedom)) ** 2)


def difference_interval(differences: Iterable[Observation]) -> tuple[float, float] | None:
    """Student's interval for the mean of paired differences. None if there is only one cluster, or all are alike."""
    if (found := _spread(differences)) is None or found.variance < _NO_VARIANCE:
        return None
    margin = student_t(found.freedom) * math.sqrt(found.variance)
    return max(found.mean - margin, -1), min(found.mean + margin, 1)


def _spread(observations: Iterable[Observation]) -> _Spread | None:
    strata: dict[str, dict[Hashable, list[float]]] = {}
    for value, cluster, stratum in observations:
        strata.setdefault(stratum, {}).setdefault(cluster, []).append(value)
    groups = [list(clusters.values()) for clusters in strata.values()]
    clusters = [cluster for group in groups for cluster in group]
    if len(clusters) < 2:
        return None
    if min(map(len, groups)) < 2:
        groups = [clusters]  # A lone cluster shows no variance within its stratum.

    count = sum(map(len, clusters))
    mean = math.fsum(map(math.fsum, clusters)) / count
    variance = 0.0
    for group in groups:
        residuals = [math.fsum(cluster) - mean * len(cluster) for cluster in group]
        centre = fmean(residuals)
        variance += len(group) / (len(group) - 1) * sum((each - centre) ** 2 for each in residuals) / count**2
    return _Spread(mean, variance, len(clusters), len(clusters) - len(groups))


def student_t(freedom: int) -> float:
    """The 97.5th percentile of Student's t, by its Cornish-Fisher series."""
    if freedom in _SMALL_T:
        return _SMALL_T[freedom]
    return _Z + 2.372272 / freedom + 2.822499 / freedom**2 + 2.555850 / freedom**3 + 1.589534 / freedom**4


def _wilson(mean: float, trials: float) -> tuple[float, float]:
    pull = _Z**2 / trials
    centre, margin = mean + pull / 2, math.sqrt(pull * mean * (1 - mean) + pull**2 / 4)
    lower, upper = (centre - margin) / (1 + pull), (centre + margin) / (1 + pull)
    return (max(lower, 0.0) if mean > 0 else 0.0), (min(upper, 1.0) if mean < 1 else 1.0)
