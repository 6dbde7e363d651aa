"""The actors of a snapshot that has passed the gate."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cubemark_tracks.scene.box_index import Floats
from cubemark_tracks.scene.formulas import Json, as_list


class Actors:
    """Their records, and their boxes as arrays of shape (count, 3)."""

    def __init__(self, records: Sequence[Json]) -> None:
        self.records = records
        self.labels: list[str] = [actor["label"] for actor in records]
        self.centres = self._vectors("bounds", "origin_cm")
        self.halves = self._vectors("bounds", "extent_cm")
        self.pivots = self._vectors("transform", "location_cm")
        self.low = self.centres - self.halves
        self.high = self.centres + self.halves

    def __len__(self) -> int:
        return len(self.records)

    def _vectors(self, part: str, name: str) -> Floats:
        vectors = np.array([actor[part][name] for actor in self.records], dtype=np.float64).reshape(-1, 3)
        # Far beyond any world, and near enough that no sum or product overflows.
        return vectors.clip(-1e100, 1e100)


def texts(*values: Any) -> list[str]:
    return [value for value in values if isinstance(value, str) and value]


def listed_texts(record: Json, key: str) -> list[str]:
    return texts(*as_list(record.get(key)))
