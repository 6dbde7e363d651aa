"""When a difference between two models on the same tasks can be believed.

A verdict needs both an interval that leaves out 0 and a sign-flip test, which keeps to its level at any size.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from cubemark_schema.comparisons import Measure, Verdict
from cubemark_tracks.bootstrap import BootstrapInterval, Observation
from cubemark_tracks.intervals import difference_interval

LEVEL = 0.05
MIN_CLUSTERS = 6
"""Five coins all fall alike one time in 16, which is more often than LEVEL."""

_Z_95 = 1.96
_Z_POWER = 0.84
_EXACT_CLUSTERS = 16
_FLIPS = 9999
_ROUNDING = 1e-9


class Pair(NamedTuple):
    """Both models' figures on one task."""

    a: float
    b: float
    cluster: Hashable
    stratum: str = ""


def paired_measure(
    name: str,
    unit: Literal["share", "score"],
    pairs: Sequence[Pair],
    clusters: str,
    interval: BootstrapInterval | None = None,
) -> Measure:
    """Takes at least one pair. `clusters` is what they are called, and `interval` is by default Student's."""
    if interval is None:
        found = difference_interval(Observation(pair.a - pair.b, pair.cluster, pair.stratum) for pair in pairs)
        interval = BootstrapInterval(*found) if found else BootstrapInterval(None, None)
    leads: dict[Hashable, float] = defaultdict(float)
    for pair in pairs:
        leads[pair.cluster] += pair.a - pair.b
    p_value = sign_flip_p(leads.values())
    a, b = fmean(pair.a for pair in pairs), fmean(pair.b for pair in pairs)
    reason = _doubt(interval, list(leads.values()), p_value, clusters)
    return Measure(
        name=name,
        a=a,
        b=b,
        difference=a - b,
        lower=interval.lower,
        upper=interval.upper,
        unit=unit,
        tasks=len(pairs),
        clusters=len(leads),
        p_value=p_value,
        verdict=verdict_of(a - b, reason),
        reason=reason,
        more_tasks=more_tasks(a - b, interval, len(pairs), len(leads)) if reason else None,
    )


def more_tasks(difference: float, interval: BootstrapInterval, tasks: int, clusters: int) -> int | None:
    """How many more would show this difference four times in five, to two significant digits. None if there is none."""
    if abs(difference) < _ROUNDING:
        return None
    growth = MIN_CLUSTERS / clusters
    if interval.lower is not None and interval.upper is not None:
        standard_error = (interval.upper - interval.lower) / (2 * _Z_95)
        growth = max(growth, ((_Z_95 + _Z_POWER) * standard_error / difference) ** 2)
    # It could not tell with the tasks that it has, so it needs some more, whatever the estimate says.
    return int(float(f"{math.ceil(max(growth - 1, 0.2) * tasks):.2g}"))


def verdict_of(difference: float, doubt: str | None) -> Verdict:
    if doubt:
        return "cannot_tell"
    return "a_better" if difference > 0 else "b_better"


def win_interval(wins: int, losses: int, count: int) -> BootstrapInterval:
    """Of the share won less the share lost, by Bonett and Price (2012). A clean sweep has one too."""
    won, lost = (wins + 1) / (count + 2), (losses + 1) / (count + 2)
    margin = _Z_95 * math.sqrt((won + lost - (won - lost) ** 2) / (count + 2))
    return BootstrapInterval(max(-1, won - lost - margin), min(1, won - lost + margin))


def sign_flip_p(leads: Iterable[float]) -> float:
    """The chance of a total this far from 0, if each cluster's lead could as well have been the other model's."""
    signed = [lead for lead in leads if abs(lead) > _ROUNDING]
    sizes, observed = np.sort(np.abs(signed)), abs(math.fsum(signed)) - _ROUNDING
    if len(sizes) <= _EXACT_CLUSTERS:
        totals = np.zeros(1)
        for size in sizes:
            totals = np.concatenate([totals - size, totals + size])
        return float(np.mean(np.abs(totals) >= observed))
    random, totals = np.random.default_rng(0), np.zeros(_FLIPS)
    for size, count in zip(*np.unique(sizes, return_counts=True), strict=True):
        totals += size * (2 * random.binomial(count, 0.5, _FLIPS) - count)
    return (1 + int(np.sum(np.abs(totals) >= observed))) / (1 + _FLIPS)


def _doubt(interval: BootstrapInterval, leads: Sequence[float], p_value: float, clusters: str) -> str | None:
    ahead, behind = sum(lead > _ROUNDING for lead in leads), sum(lead < -_ROUNDING for lead in leads)
    tally = f"A leads on {ahead:,} of {len(leads):,} {clusters}, and B on {behind:,}; p = {p_value:.2g}"
    if len(leads) < MIN_CLUSTERS:
        return f"it takes at least {MIN_CLUSTERS} {clusters}, and this has {len(leads)}"
    # Leads that are all alike give no interval. The test then decides.
    if interval.lower is not None and interval.upper is not None and interval.lower <= 0 <= interval.upper:
        return "the interval includes 0"
    if p_value > LEVEL:
        return f"chance gives such a lead too often ({tally})"
    return None
