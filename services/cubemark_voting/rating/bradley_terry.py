"""The Bradley-Terry fit.

Model a is expected to score p = 1 / (1 + exp(-x·θ)) against model b, where x = e_a - e_b. The strengths θ minimise

    -Σ w [y ln p + (1 - y) ln(1 - p)] + λ ‖θ‖² / 2

over comparisons with score y and weight w. θ has one last place for the effect of a covariate, which is then x's last.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cubemark_voting.rating.log import Floats, Integers

PRIOR_PRECISION = 0.25
"""λ. An unbeaten model has no finite maximum-likelihood strength, so a weak prior pulls it toward the mean."""
MEAN_RATING = 1000
POINTS_PER_LOGIT = 400 / math.log(10)

_SETTLED_STEP = 1e-6
_SAFE_STEP = 0.1
"""The curvature changes so little over a Newton step this short that the step always lowers the loss."""
_CHUNK_ROWS = 2**15


class Comparisons(NamedTuple):
    """Row k says that model `a[k]`, of `size` models, scored `score[k]`, from 0 to 1, against model `b[k]`."""

    size: int
    a: Integers
    b: Integers
    score: Floats
    weight: Floats
    covariate: Floats | None = None
    """Something besides strength that may favour a over b."""

    def chunks(self) -> Iterator["Comparisons"]:
        """The rows, in runs whose temporaries stay small."""
        step = max(_CHUNK_ROWS, self.size**2)
        for start in range(0, len(self.a), step):
            rows = slice(start, start + step)
            a, b = self.a[rows].astype(np.intp), self.b[rows].astype(np.intp)
            covariate = None if self.covariate is None else self.covariate[rows]
            yield Comparisons(self.size, a, b, self.score[rows], self.weight[rows], covariate)

    def lead(self, strengths: Floats) -> Floats:
        """x·θ."""
        lead = strengths.take(self.a) - strengths.take(self.b)
        return lead if self.covariate is None else lead + strengths[-1] * self.covariate

    def total(self, values: Floats) -> Floats:
        """Σ value x."""
        total = np.bincount(self.a, values, self.size) - np.bincount(self.b, values, self.size)
        return np.append(total, 0.0 if self.covariate is None else np.sum(values * self.covariate))

    def by_pair(self, values: Floats) -> Floats:
        """Σ value, by a and b."""
        sums = np.bincount(self.a * self.size + self.b, values, self.size**2)
        return sums.astype(float, copy=False).reshape(self.size, self.size)

    def spread(self, values: Floats) -> Floats:
        """Σ value xxᵀ."""
        pairs = self.by_pair(values)
        pairs = pairs + pairs.T
        matrix = np.zeros((self.size + 1, self.size + 1))
        matrix[:-1, :-1] = np.diag(pairs.sum(axis=1)) - pairs
        if self.covariate is not None:
            matrix[-1] = matrix[:, -1] = self.total(values * self.covariate)
        return matrix


class Fit(NamedTuple):
    strengths: Floats
    """θ, with the covariate's effect last."""
    hessian: Floats
    groups: list[Integers]
    """The sets of models that comparisons link. A model that met no other is in none."""


def expected_score(lead: Floats) -> Floats:
    score: Floats = (1 + np.tanh(lead / 2)) / 2
    return score


def fit(comparisons: Comparisons, start: Floats | None = None) -> Fit:
    """Minimise the loss by Newton's method."""
    pairs = _pooled(comparisons)
    chunks = [pairs] if comparisons.covariate is None else list(comparisons.chunks())

    def loss(strengths: Floats) -> float:
        total = PRIOR_PRECISION * np.sum(strengths**2) / 2
        for chunk in chunks:
            lead = chunk.lead(strengths)
            surprise = np.log1p(np.exp(-np.abs(lead))) + np.maximum(lead, 0) - chunk.score * lead
            total += np.sum(chunk.weight * surprise)
        return float(total)

    strengths = np.zeros(comparisons.size + 1) if start is None else start
    while True:
        gradient, hessian = PRIOR_PRECISION * strengths, PRIOR_PRECISION * np.eye(len(strengths))
        for chunk in chunks:
            expected = expected_score(chunk.lead(strengths))
            gradient += chunk.total(chunk.weight * (expected - chunk.score))
            hessian += chunk.spread(chunk.weight * expected * (1 - expected))
        step = np.linalg.solve(hessian, gradient)
        # A full step can overshoot on lopsided records.
        while np.abs(step).max() > _SAFE_STEP and loss(strengths - step) >= loss(strengths):
            step /= 2
        strengths = strengths - step
        if np.abs(step).max() <= _SETTLED_STEP:
            return Fit(strengths, hessian, list(_linked_groups(pairs)))


def _pooled(comparisons: Comparisons) -> Comparisons:
    """One row for each ordered pair of models that met."""
    weight, points = np.zeros((2, comparisons.size, comparisons.size))
    for chunk in comparisons.chunks():
        weight += chunk.by_pair(chunk.weight)
        points += chunk.by_pair(chunk.weight * chunk.score)
    a, b = np.nonzero(weight)
    return Comparisons(comparisons.size, a, b, points[a, b] / weight[a, b], weight[a, b])


def _linked_groups(pairs: Comparisons) -> Iterator[Integers]:
    met = np.zeros((pairs.size, pairs.size), dtype=bool)
    met[pairs.a, pairs.b] = met[pairs.b, pairs.a] = True
    unplaced = met.any(axis=1)
    while unplaced.any():
        group = newcomers = np.arange(pairs.size) == unplaced.argmax()
        while newcomers.any():
            newcomers = met[newcomers].any(axis=0) & ~group
            group = group | newcomers
        unplaced &= ~group
        yield np.flatnonzero(group)
