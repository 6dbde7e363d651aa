"""Sums by cluster (a voter, an address or a prompt) and model, without ever holding the whole table of them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cubemark_voting.rating.log import Floats, Integers

_BLOCK_CELLS = 2**17
"""A block this large stays in the processor's cache."""


class Block(NamedTuple):
    """The rows of some clusters, and where each row's two models lie in a table of those clusters by `width`."""

    labels: Integers
    rows: Integers
    cells_a: Integers
    cells_b: Integers
    width: int

    def sums(self, for_a: Floats, for_b: Floats) -> Floats:
        """Add each row's values to the cells of its two models."""
        size = len(self.labels) * self.width
        table = np.bincount(np.concatenate([self.cells_a, self.cells_b]), np.concatenate([for_a, for_b]), size)
        return table.reshape(-1, self.width).astype(float, copy=False)


class Clusters:
    """Rows, grouped by their label."""

    def __init__(self, labels: Integers) -> None:
        self.sizes = np.bincount(labels)
        """By label."""
        # Sorting labels with their row numbers in the low bits is several times faster than argsort.
        packed = labels.astype(np.int64) << 32
        packed |= np.arange(len(labels))
        packed.sort()
        self._order = packed.astype(np.uint32)
        self._starts = np.concatenate([[0], np.cumsum(self.sizes)])

    def rows(self, label: int) -> Integers:
        start, end = self._starts.take([label, label + 1], mode="clip")
        return self._order[start:end].astype(np.intp)

    def blocks(self, a: Integers, b: Integers, width: int, min_size: int = 1) -> Iterator[Block]:
        """Every cluster of at least `min_size` rows, each whole within one block."""
        wanted = self.sizes >= min_size
        labels, order = np.flatnonzero(wanted), self._order[np.repeat(wanted, self.sizes)]
        sizes = self.sizes[labels]
        starts = np.concatenate([[0], np.cumsum(sizes)])
        first = 0
        while first < len(labels):
            filled = int(np.searchsorted(starts, starts[first] + _BLOCK_CELLS))
            last = min(first + max(_BLOCK_CELLS // width, 1), filled, len(labels))
            rows = order[starts[first] : starts[last]].astype(np.intp)
            offsets = np.repeat(np.arange(last - first) * width, sizes[first:last])
            yield Block(labels[first:last], rows, offsets + a[rows], offsets + b[rows], width)
            first = last
