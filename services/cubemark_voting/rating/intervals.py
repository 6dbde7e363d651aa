"""95% intervals that allow for votes coming in clusters.

For independent votes the covariance is the sandwich B (G + λI) Bᵀ, in which G = Σ r² xxᵀ over residuals r = w (y - p),
and B is the inverse Hessian, centred on each group's mean. For clusters, r x is summed within each before squaring.
Whatever that adds to a model's variance widens its interval, by Student's t for the clusters that it has votes in.

With V for independent votes, the margin is √(1.96² V + W_voter + W_prompt), where for each kind of cluster

    W = max(0, t (t V_c (1 + 1/d) - 1.96 V_0))

V_c is the variance from the clusters' sums, and V_0 that from single votes. t is Student's 97.5% quantile for
d = max(n - 1, 2), and n = (Σ m)² / Σ m² over the clusters' weights m. With many clusters this is the usual two-way
clustered interval. Its form for few clusters was chosen by the simulations in benchmarks/evidence.md.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cubemark_voting.rating.bradley_terry import (
    MEAN_RATING,
    POINTS_PER_LOGIT,
    PRIOR_PRECISION,
    Comparisons,
    Fit,
    expected_score,
)
from cubemark_voting.rating.clusters import Block, Clusters
from cubemark_voting.rating.log import Floats

Z_95 = 1.96
MIN_DEGREES_OF_FREEDOM = 2
"""Below this, t grows without bound, and a second voter would make a board useless."""

_DECIMALS = 4
"""Far below any interval and far above rounding error, so that models with equal records get equal ratings."""


class RatingEstimate(NamedTuple):
    rating: float
    lower: float
    upper: float


class Sandwich:
    """How a fit's strengths answer to the residuals of some comparisons."""

    def __init__(
        self, fit: Fit, comparisons: Comparisons, residuals: Floats | None = None, against: int | None = None
    ) -> None:
        """With `against`, margins are of the lead over that model, and not over the group's mean."""
        self._comparisons = comparisons
        self._residuals = residuals_of(fit, comparisons) if residuals is None else residuals
        self._bread = np.linalg.inv(fit.hessian)
        for group in fit.groups:
            self._bread[group] -= self._bread[group].mean(axis=0)
        if against is not None:
            self._bread -= self._bread[against].copy()
        scatter = np.zeros_like(fit.hessian)
        self._total = np.zeros(len(scatter))
        for chunk in comparisons._replace(weight=self._residuals).chunks():
            scatter += chunk.spread(chunk.weight**2)
            self._total += chunk.total(chunk.weight)
        self._independent = self._variances(scatter)

    def squared_margins(self, clusterings: Iterable[Clusters]) -> Floats:
        prior = PRIOR_PRECISION * np.sum(self._bread**2, axis=1)
        squares: Floats = Z_95**2 * (self._independent + prior) + sum(map(self.widening, clusterings))
        return squares

    def widening(self, clusters: Clusters) -> Floats:
        """What these clusters add to each squared margin. It is never negative."""
        size = self._comparisons.size
        scatter = np.zeros_like(self._bread)
        mass, mass_squared = np.zeros((2, size + 1))
        for sums, masses in self._tables(clusters):
            scatter += sums.T @ sums
            mass += np.ones(len(masses)) @ masses
            mass_squared += np.einsum("ij,ij->j", masses, masses)
        # Unequal clusters count as fewer equal ones. The covariate has a part in as many as the best-known model.
        count = np.divide(mass**2, mass_squared, out=np.zeros(size + 1), where=mass_squared > 0)
        count[-1] = count.max()
        freedom = np.maximum(count - 1, MIN_DEGREES_OF_FREEDOM)
        # The sums balance the prior's pull, so their mean is not 0, and it is no sign of clustering.
        clustered = self._variances(scatter) - (self._bread @ self._total) ** 2 / np.maximum(count, 1)
        # Taking off t² times the independent variance covers too seldom with 3 clusters, and 1.96² times it too often
        # when the clusters are alike. Between the two, both hold.
        t = student_t(freedom)
        widening: Floats = t * np.maximum(t * clustered * (1 + 1 / freedom) - Z_95 * self._independent, 0)
        return widening

    def _tables(self, clusters: Clusters) -> Iterator[tuple[Floats, Floats]]:
        """Σ r x and Σ w by cluster and model, for some clusters at a time."""
        size, a, b, _, weight, covariate = self._comparisons

        def tables(block: Block) -> tuple[Floats, Floats]:
            residuals, weights = self._residuals.take(block.rows), weight.take(block.rows)
            sums = block.sums(residuals, -residuals)
            if covariate is not None:
                sums[:, -1] = np.bincount(block.cells_a // block.width, residuals * covariate[block.rows], len(sums))
            return sums, block.sums(weights, weights)

        if clusters.fit_one_block(size + 1):
            totals = np.zeros((2, len(clusters.sizes), size + 1))
            for run in clusters.runs(a, b, size + 1):
                totals += tables(run)
            yield totals[0], totals[1]
        else:
            yield from map(tables, clusters.blocks(a, b, size + 1))

    def _variances(self, scatter: Floats) -> Floats:
        variances: Floats = np.sum((self._bread @ scatter) * self._bread, axis=1)
        return variances


def residuals_of(fit: Fit, comparisons: Comparisons) -> Floats:
    parts = [each.weight * (each.score - expected_score(each.lead(fit.strengths))) for each in comparisons.chunks()]
    return np.concatenate([np.zeros(0), *parts])


def student_t(freedom: Floats) -> Floats:
    """The 97.5% quantile, by its series in 1 / freedom: within 1% from 2 degrees of freedom up."""
    return np.polyval([1.5896, 2.5559, 2.8225, 2.3723, Z_95], 1 / freedom).astype(float)


def estimates(models: Sequence[str], fit: Fit, squared_margins: Floats) -> list[dict[str, RatingEstimate]]:
    """The ratings of each linked group, largest group first."""
    ratings, margins = MEAN_RATING + POINTS_PER_LOGIT * fit.strengths, POINTS_PER_LOGIT * np.sqrt(squared_margins)
    rows = np.column_stack([ratings, ratings - margins, ratings + margins]).round(_DECIMALS).tolist()
    groups = [{models[member]: RatingEstimate(*rows[member]) for member in group} for group in fit.groups]
    return sorted(groups, key=lambda group: (-len(group), min(group)))
