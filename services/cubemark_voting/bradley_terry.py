"""The Bradley-Terry fit and its intervals.

Model a is expected to score p = 1 / (1 + exp(θ_b - θ_a)) against model b. The strengths θ minimise

    -Σ w [y ln p + (1 - y) ln(1 - p)] + λ ‖θ‖² / 2

over comparisons with score y and weight w. Their covariance is the sandwich C H⁻¹ (G + λI) H⁻¹ C, in which H is the
Hessian, G = Σ w² (y - p)² xxᵀ with x = e_a - e_b, and C centres on the mean.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

PRIOR_PRECISION = 0.25
"""λ. An unbeaten model has no finite maximum-likelihood strength, so a weak prior pulls it toward the mean."""
MEAN_RATING = 1000
POINTS_PER_LOGIT = 400 / math.log(10)
Z_95 = 1.96

_SETTLED_STEP = 1e-6
_SAFE_STEP = 0.1
"""The curvature changes so little over a Newton step this short that the step always lowers the loss."""
_DECIMALS = 4
"""Far below any interval and far above rounding error, so that models with equal records get equal ratings."""


@dataclass(frozen=True)
class Comparisons:
    """Row k says that `count[k]` times, model `a[k]` scored `score[k]`, from 0 to 1, against model `b[k]`."""

    a: Indices
    b: Indices
    score: Floats
    weight: Floats
    count: Floats


class Estimate(NamedTuple):
    rating: float
    lower: float
    upper: float


def fit_groups(models: Sequence[str], comparisons: Comparisons) -> list[dict[str, Estimate]]:
    """Rate each group of models that comparisons link, largest group first. A model that met no other is in none."""
    groups = []
    for members in _linked_groups(len(models), comparisons):
        strengths, errors = _fit(len(members), _among(members, comparisons))
        ratings, margins = MEAN_RATING + POINTS_PER_LOGIT * strengths, Z_95 * POINTS_PER_LOGIT * errors
        rows = np.column_stack([ratings, ratings - margins, ratings + margins]).round(_DECIMALS).tolist()
        groups.append({models[member]: Estimate(*row) for member, row in zip(members, rows, strict=True)})
    return sorted(groups, key=len, reverse=True)


def _linked_groups(size: int, comparisons: Comparisons) -> Iterator[Indices]:
    met = np.zeros((size, size), dtype=bool)
    met[comparisons.a, comparisons.b] = met[comparisons.b, comparisons.a] = True
    unplaced = met.any(axis=1)
    while unplaced.any():
        group = newcomers = np.arange(size) == unplaced.argmax()
        while newcomers.any():
            newcomers = met[newcomers].any(axis=0) & ~group
            group = group | newcomers
        unplaced &= ~group
        yield np.flatnonzero(group)


def _among(members: Indices, comparisons: Comparisons) -> Comparisons:
    """One group's comparisons, with its members numbered from 0."""
    rows = np.isin(comparisons.a, members)
    a, b = np.searchsorted(members, comparisons.a[rows]), np.searchsorted(members, comparisons.b[rows])
    return Comparisons(a, b, comparisons.score[rows], comparisons.weight[rows], comparisons.count[rows])


def _fit(size: int, comparisons: Comparisons) -> tuple[Floats, Floats]:
    """Strengths, by Newton's method, and their standard errors."""
    a, b, score = comparisons.a, comparisons.b, comparisons.score
    mass = comparisons.count * comparisons.weight

    def loss(strengths: Floats) -> float:
        lead = strengths[a] - strengths[b]
        surprise = score * np.logaddexp(0, -lead) + (1 - score) * np.logaddexp(0, lead)
        return float(np.sum(mass * surprise) + PRIOR_PRECISION * np.sum(strengths**2) / 2)

    def spread(values: Floats) -> Floats:
        """Σ value xxᵀ + λI."""
        pairs = np.bincount(a * size + b, values, size * size).reshape(size, size)
        pairs = pairs + pairs.T
        matrix: Floats = np.diag(pairs.sum(axis=1) + PRIOR_PRECISION) - pairs
        return matrix

    strengths = np.zeros(size)
    while True:
        expected = (1 + np.tanh((strengths[a] - strengths[b]) / 2)) / 2
        excess = mass * (expected - score)
        gradient = np.bincount(a, excess, size) - np.bincount(b, excess, size) + PRIOR_PRECISION * strengths
        hessian = spread(mass * expected * (1 - expected))
        step = np.linalg.solve(hessian, gradient)
        # A full step can overshoot on lopsided records.
        while np.abs(step).max() > _SAFE_STEP and loss(strengths - step) >= loss(strengths):
            step /= 2
        strengths = strengths - step
        if np.abs(step).max() <= _SETTLED_STEP:
            break

    inverse = np.linalg.inv(hessian)
    centred = inverse - inverse.mean(axis=0)
    scatter = spread(comparisons.count * (comparisons.weight * (score - expected)) ** 2)
    return strengths, np.sqrt(np.sum((centred @ scatter) * centred, axis=1))
