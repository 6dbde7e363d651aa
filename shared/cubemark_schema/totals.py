"""Adding up what calls took. One unknown part makes the total unknown: it is never counted as 0."""

import math
from collections.abc import Iterable, Sequence

from cubemark_schema.models import Usage


def total_usd(costs: Iterable[float | None]) -> float | None:
    known = []
    for cost in costs:
        if cost is None:
            return None
        known.append(cost)
    return round(math.fsum(known), 10)


def total_usage(usages: Sequence[Usage | None]) -> Usage | None:
    if None in usages:
        return None
    return Usage(**{kind: sum(getattr(usage, kind) for usage in usages) for kind in Usage.model_fields})
