"""A cache whose values expire after a few seconds."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

KeyT = TypeVar("KeyT")
ValueT = TypeVar("ValueT")


class TimedCache(Generic[KeyT, ValueT]):
    """Calls `load`, and keeps its value for `seconds` if the value is `worth_keeping`.

    If several threads ask at once, one loads. The others get the old value if it is less than twice that age.
    Errors are not remembered, so only keys that exist take up memory.
    """

    def __init__(
        self,
        load: Callable[[KeyT], ValueT],
        clock: Callable[[], float],
        seconds: float,
        worth_keeping: Callable[[ValueT], bool] = lambda _: True,
    ) -> None:
        self._load = load
        self._clock = clock
        self._seconds = seconds
        self._worth_keeping = worth_keeping
        self._kept: dict[KeyT, tuple[float, ValueT]] = {}
        self._loading = threading.Lock()

    def __call__(self, key: KeyT) -> ValueT:
        if (value := self._younger_than(self._seconds * (2 if self._loading.locked() else 1), key)) is not None:
            return value
        with self._loading:
            if (value := self._younger_than(self._seconds, key)) is None:
                value = self._load(key)
                if self._worth_keeping(value):
                    self._kept[key] = self._clock(), value
            return value

    def _younger_than(self, seconds: float, key: KeyT) -> ValueT | None:
        if (kept := self._kept.get(key)) is None:
            return None
        loaded_at, value = kept
        return value if 0 <= self._clock() - loaded_at < seconds else None

    def clear(self) -> None:
        with self._loading:
            self._kept = {}
