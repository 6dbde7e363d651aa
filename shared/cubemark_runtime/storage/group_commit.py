"""Many threads' writes in one transaction, so that they share one wait for the disk."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

from cubemark_schema.errors import Unavailable

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")

PATIENCE_SECONDS = 3.0


class GroupCommit(Generic[ItemT, ResultT]):
    """`write` stores a batch durably, and gives a result for each of its items.

    There is no timer and no thread of its own. A caller who finds no write under way writes all that has gathered, so
    a lone item waits for nothing, and batches grow with the load.
    """

    def __init__(
        self, write: Callable[[Sequence[ItemT]], Sequence[ResultT]], patience_seconds: float = PATIENCE_SECONDS
    ) -> None:
        self._write = write
        self._patience_seconds = patience_seconds
        self._turn = threading.Condition(threading.Lock())
        self._gathered: dict[Future[ResultT], ItemT] = {}
        self._writing_since: float | None = None

    def submit(self, item: ItemT) -> ResultT:
        """The item's result, once it is stored.

        When a write stalls, only its own thread stays with it. The others are refused, and so stay free to serve
        requests that need no write. A refused item may yet be stored, so submitting it again must be harmless.
        """
        result: Future[ResultT] = Future()
        with self._turn:
            self._gathered[result] = item
            while self._writing_since is not None and not result.done():
                patience = self._writing_since + self._patience_seconds - time.monotonic()
                if patience <= 0:
                    self._gathered.pop(result, None)
                    raise Unavailable("The database is not keeping up. Send the same request again shortly.")
                self._turn.wait(patience)
            if result.done():
                return result.result()
            batch, self._gathered, self._writing_since = self._gathered, {}, time.monotonic()
        self._write_for_all(batch)
        return result.result()

    def _write_for_all(self, batch: dict[Future[ResultT], ItemT]) -> None:
        try:
            stored = list(zip(batch, self._write(list(batch.values())), strict=True))
            for result, value in stored:
                result.set_result(value)
        except Exception as error:
            for result in batch:
                result.set_exception(error)
        finally:
            # Ctrl-C or an exit may have ended this thread's write, and the other threads must not wait for ever.
            for result in batch:
                if not result.done():
                    result.set_exception(Unavailable("The write was interrupted. Send the same request again."))
            with self._turn:
                self._writing_since = None
                self._turn.notify_all()
