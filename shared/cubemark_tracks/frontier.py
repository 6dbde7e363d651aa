"""The frontier of score against cost, for any track."""

import math
from collections.abc import Iterable
from typing import NamedTuple


class Point(NamedTuple):
    model: str
    score: float | None
    cost: float | None


def frontier(points: Iterable[Point]) -> list[str]:
    """The models that no other beats on score or cost without being worse on the other, cheapest first.

    A model whose score or cost is unknown is not on the frontier, and keeps no other off it.
    """
    known = [(cost, score, model) for model, score, cost in points if score is not None and cost is not None]
    models = []
    best_score, its_cost = -math.inf, math.inf
    for cost, score, model in sorted(known, key=lambda point: (point[0], -point[1], point[2])):
        if score > best_score or (score, cost) == (best_score, its_cost):
            models.append(model)
            best_score, its_cost = score, cost
    return models
