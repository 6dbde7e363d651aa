"""Adding up what calls took. One unknown part makes the total unknown: it is never counted as 0."""

import math
from collections.abc import Iterable, Sequence

from cubemark_schema.models import Usage
from cubemark_schema.runs import Spending


def total_usd(costs: Iterable[float | None]) -> float | None:
    known = []
    for cost in costs:
        if cost is None:
            return None
        known.append(cost)
    return round(math.fsum(known), 10)


def total_spending(parts: Sequence[Spending]) -> Spending:
    usages = [part.usage for part in parts if part.usage]
    usage = Usage(**{kind: sum(getattr(usage, kind) for usage in usages) for kind in Usage.model_fields})
    return Spending(
        calls=sum(part.calls for part in parts),
        usage=usage if len(usages) == len(parts) else None,
        seconds=round(sum(part.seconds for part in parts), 3),
        cost_usd=total_usd(part.cost_usd for part in parts),
    )
