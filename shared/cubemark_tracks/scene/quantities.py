"""How well a count meets a phrase such as "about a dozen"."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cubemark_tracks.scene.formulas import is_number


@dataclass(frozen=True)
class Quantity:
    least: float = 0
    most: float = math.inf
    exact: bool = False

    def holds(self, count: int) -> bool:
        return self.least <= count <= self.most

    def score(self, count: int) -> float:
        if self.exact:
            return round(1 - abs(count - self.least) / max(count, self.least, 1), 6)
        if count < self.least:
            return round(count / self.least, 6)
        return round(self.most / count, 6) if count > self.most else 1.0


_WORDS = {
    "none": Quantity(0, 0, exact=True),
    "almost_none": Quantity(0, 1),
    "few": Quantity(2, 4),
    "several": Quantity(3, 7),
    "many": Quantity(8),
}


def quantity_of(given: Mapping[str, Any]) -> Quantity | None:
    """From `mode` and `value`, `lower` and `upper`, or `qualitative`. None if it names no range of counts."""
    mode, value, lower, upper = (given.get(key) for key in ("mode", "value", "lower", "upper"))
    if mode == "qualitative":
        return _WORDS.get(str(given.get("qualitative")))
    if mode == "range":
        return Quantity(lower, upper) if is_number(lower) and is_number(upper) and 0 <= lower <= upper else None
    if not is_number(value) or value < 0:
        return None
    margin = max(1, math.ceil(0.15 * value))
    return {
        "exact": Quantity(value, value, exact=True),
        "approximately": Quantity(max(0, value - margin), value + margin),
        "at_least": Quantity(least=value),
        "at_most": Quantity(most=value),
        "more_than": Quantity(least=value + 1),
        "less_than": Quantity(most=max(0, value - 1)),
    }.get(str(mode))
