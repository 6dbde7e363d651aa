"""The 95% interval of a mean whose values come in clusters, by a stratified percentile bootstrap.

Values of one cluster, such as the prefixes of one trajectory, are not independent, so clusters are resampled whole.
The draws are those of `random.Random(0).randrange`, which makes the digits the same as Grid-Bench's.
"""

import functools
import math
import random
from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
_SEED = 0
_BLOCK = 1 << 15
"""Draws that are worked on at once. So many fit in a processor's cache."""


class Observation(NamedTuple):
    value: float
    cluster: Hashable
    stratum: str = ""


class BootstrapInterval(NamedTuple):
    """Both ends, or else a warning that says why there are none."""

    lower: float | None
    upper: float | None
    warning: Literal["insufficient_trajectory_clusters", "degenerate_bootstrap_not_certainty"] | None = None


def bootstrap_interval(observations: Iterable[Observation]) -> BootstrapInterval:
    """Strata are drawn in sorted order, and a stratum's clusters are numbered in order of first appearance.

    To compare two models, pass their differences on the same tasks.
    """
    strata: dict[str, dict[Hashable, list[float]]] = {}
    for value, cluster, stratum in observations:
        strata.setdefault(stratum, {}).setdefault(cluster, []).append(value)
    ordered = [strata[name] for name in sorted(strata)]
    sizes = tuple(map(len, ordered))
    if min(sizes, default=0) < 2:
        return BootstrapInterval(None, None, "insufficient_trajectory_clusters")

    clusters = [values for stratum in ordered for values in stratum.values()]
    totals = np.array([sum(values) for values in clusters], dtype=float)
    counts = np.array([len(values) for values in clusters], dtype=float)
    means, even = [], counts.min() == counts.max()
    for drawn in np.array_split(_resamples(sizes), 1 + RESAMPLES * len(clusters) // _BLOCK):
        means.append(totals.take(drawn).sum(axis=1) / (counts.sum() if even else counts.take(drawn).sum(axis=1)))
    ranked = np.sort(np.concatenate(means)).tolist()
    lower, upper = _quantile(ranked, 0.025), _quantile(ranked, 0.975)
    if math.isclose(lower, upper, rel_tol=1e-12):
        return BootstrapInterval(None, None, "degenerate_bootstrap_not_certainty")
    return BootstrapInterval(lower, upper)


def _quantile(ranked: list[float], share: float) -> float:
    """As `np.quantile`, to the last digit. That takes longer than the resampling, and imports `numpy.ma`."""
    place, part = divmod((len(ranked) - 1) * share, 1)
    below, above = ranked[int(place) : int(place) + 2]
    return below + (above - below) * part if part < 0.5 else above - (above - below) * (1 - part)


@functools.lru_cache(maxsize=16)
def _resamples(sizes: tuple[int, ...]) -> NDArray[np.unsignedinteger]:
    """Resamples × clusters: each draw's number among the clusters of all strata."""
    first_of_stratum = np.repeat(np.cumsum(sizes) - sizes, sizes).astype(np.min_scalar_type(sum(sizes)))
    return np.asarray(_draws(sizes) + first_of_stratum)


def _draws(sizes: tuple[int, ...]) -> NDArray[np.unsignedinteger]:
    """Resamples × clusters: each draw's number within its stratum."""
    generator = random.Random(_SEED)
    count, kind = RESAMPLES * sum(sizes), np.min_scalar_type(max(sizes))
    if len(set(sizes)) > 1:
        limits = [size for size in sizes for _ in range(size)]
        each = (generator.randrange(limit) for _ in range(RESAMPLES) for limit in limits)
        return np.fromiter(each, kind, count).reshape(RESAMPLES, -1)

    # `randrange(n)` takes the top bits of one 32-bit word after another until they are under n. So does this, in bulk.
    blocks, found = [], 0
    while found < count:
        words = np.frombuffer(generator.randbytes(4 * min(_BLOCK, 2 * count)), "<u4") >> 32 - sizes[0].bit_length()
        blocks.append(words[words < sizes[0]].astype(kind))
        found += len(blocks[-1])
    return np.concatenate(blocks)[:count].reshape(RESAMPLES, -1)
