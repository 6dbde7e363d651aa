"""Sums by cluster (a voter, an address or a prompt) and model, without ever holding the whole table of them."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cubemark_voting.rating.log import Floats, Integers

_BLOCK_CELLS = 2**16
"""A block this large stays in the processor's cache."""


class Block(NamedTuple):
    """The rows of some clusters, and where each row's two models lie in a table of those clusters by `width`."""

    labels: Integers
    rows: Integers
    cells_a: Integers
    cells_b: Integers
    width: int

    def sums(self, for_a: Floats | float, for_b: Floats | float) -> Floats:
        """Add each row's values to the cells of its two models."""
        table = np.zeros(len(self.labels) * self.width)
        np.add.at(table, self.cells_a, for_a)
        np.add.at(table, self.cells_b, for_b)
        return table.reshape(-1, self.width)


class Clusters:
    """Rows, grouped by their label."""

    def __init__(self, labels: Integers) -> None:
        self.sizes = np.bincount(labels)
        """By label."""
        self._labels = labels
        self._starts = np.concatenate([[0], np.cumsum(self.sizes)])

    @cached_property
    def _order(self) -> Integers:
        # Sorting labels with their row numbers in the low bits is several times faster than argsort.
        packed = np.left_shift(self._labels, 32, dtype=np.int64)
        packed |= np.arange(len(packed), dtype=np.uint32)
        packed.sort()
        return packed.astype(np.uint32)

    def fit_one_block(self, width: int) -> bool:
        return len(self.sizes) * width <= _BLOCK_CELLS

    def runs(self, a: Integers, b: Integers, width: int) -> Iterator[Block]:
        """The rows as they lie, which needs no sorting. Each block has a part of every cluster."""
        for start in range(0, len(a), _BLOCK_CELLS):
            run = slice(start, min(start + _BLOCK_CELLS, len(a)))
            offsets = self._labels[run].astype(np.intp) * width
            rows = np.arange(run.start, run.stop)
            yield Block(np.arange(len(self.sizes)), rows, offsets + a[run], offsets + b[run], width)

    def rows(self, label: int) -> Integers:
        start, end = self._starts.take([label, label + 1], mode="clip")
        return self._order[start:end].astype(np.intp)

    def blocks(self, a: Integers, b: Integers, width: int, min_size: int = 1) -> Iterator[Block]:
        """Every cluster of at least `min_size` rows, each whole within one block."""
        wanted = self.sizes >= min_size
        labels = np.flatnonzero(wanted)
        order = self._order[np.repeat(wanted, self.sizes)] if min_size > 1 else self._order
        # Reading rows out of order is the main cost, so both models are fetched at once, from as few bytes as will do.
        pairs = np.empty((len(a), 2), dtype=np.min_scalar_type(width))
        pairs[:, 0], pairs[:, 1] = a, b
        sizes = self.sizes[labels]
        starts = np.concatenate([[0], np.cumsum(sizes)])
        first = 0
        while first < len(labels):
            filled = int(np.searchsorted(starts, starts[first] + _BLOCK_CELLS))
            last = min(first + max(_BLOCK_CELLS // width, 1), filled, len(labels))
            rows = order[starts[first] : starts[last]].astype(np.intp)
            offsets = np.repeat(np.arange(last - first) * width, sizes[first:last])
            models = pairs.take(rows, axis=0)
            yield Block(labels[first:last], rows, offsets + models[:, 0], offsets + models[:, 1], width)
            first = last
