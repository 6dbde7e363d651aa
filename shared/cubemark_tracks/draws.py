"""Random draws that are the same on every platform and in every version of Python.

Python promises that of `random.Random.random` under an integer seed, and of none of the methods built on it.
"""

import hashlib
import json
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def digest(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest(), "big")


class Draws:
    """The stream that `name` identifies. Streams with different names are unrelated."""

    def __init__(self, *name: object) -> None:
        self.fraction = random.Random(digest(*name)).random

    def below(self, count: int) -> int:
        return int(self.fraction() * count)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.fraction()

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability

    def choice(self, options: Sequence[T]) -> T:
        return options[int(self.fraction() * len(options))]

    def take(self, options: list[T]) -> T:
        """Remove a random item from the list, and return it."""
        place = self.below(len(options))
        options[place], options[-1] = options[-1], options[place]
        return options.pop()

    def shuffled(self, options: Iterable[T]) -> Iterator[T]:
        """As if by `take`, again and again. Each draw is made only when its item is asked for."""
        remaining, fraction = list(options), self.fraction
        for count in range(len(remaining), 0, -1):
            place = int(fraction() * count)
            yield remaining[place]
            remaining[place] = remaining[count - 1]
