"""Capping what one voter, or one address, can do to any model."""

from collections.abc import Iterable

import numpy as np

from cubemark_voting.rating.clusters import Clusters
from cubemark_voting.rating.log import Floats, VoteLog

MIN_CAP = 10
"""So many votes on one model always count in full."""
CAP_OVER_MEDIAN = 2
"""Where most voters vote a lot, the cap rises with them. So it never binds a lone researcher, or a class as a whole."""
QUORUM = 20
"""Until all but the busiest source have this many votes, the cap is looser: a stray vote must not void a board."""


def capped_weights(log: VoteLog, sources: Iterable[Clusters]) -> Floats:
    """Each vote's weight, after capping each kind of source in turn."""
    weights = np.ones(len(log))
    for source in sources:
        _cap(log, source, weights)
    # Only ratios matter to the cap. This scale makes the weights add up to the effective number of votes, so that
    # the prior pulls no harder than the evidence warrants.
    return weights * (weights.sum() / np.square(weights).sum()) if len(log) else weights


def _cap(log: VoteLog, source: Clusters, weights: Floats) -> None:
    """Scale down each source's votes on a model, all alike, until they weigh no more than the cap."""
    heaviest = np.zeros(len(source.sizes))
    heavy, untouched = [], bool((weights == 1).all())
    # A source with fewer votes than this can neither reach the cap nor raise it.
    for block in source.blocks(log.left, log.right, len(log.models), min_size=MIN_CAP // CAP_OVER_MEDIAN + 1):
        own = 1.0 if untouched else weights.take(block.rows)
        on_model = block.sums(own, own)
        heaviest[block.labels] = most = on_model.max(axis=1)
        if most.max() > MIN_CAP:
            load = np.maximum(on_model.take(block.cells_a), on_model.take(block.cells_b))
            heavy.append((block.rows[load > MIN_CAP], load[load > MIN_CAP]))
    if heavy:
        median = np.quantile(heaviest[source.sizes > 0], 0.5, method="lower")
        others = max(len(log) - int(source.sizes.max()), 1)
        cap = max(MIN_CAP, CAP_OVER_MEDIAN * float(median), MIN_CAP * (QUORUM / others) ** 2)
        for rows, load in heavy:
            weights[rows] *= cap / np.maximum(load, cap)
