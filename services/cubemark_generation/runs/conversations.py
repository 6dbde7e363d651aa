"""Working through one sample, replaying the replies that were already paid for."""

from collections.abc import Callable

from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.tracks.base import Verdict
from cubemark_runtime.storage.blobs import BlobStore
from cubemark_schema.models import Prompt, Reply
from cubemark_schema.scene.runs import Abilities

Buy = Callable[[Prompt], tuple[int, Reply]]
"""Gets a new reply and stores it. Returns it with its attempt's number."""


class StoredConversation:
    """The `Conversation` that tracks are given."""

    def __init__(self, ledger: Ledger, blobs: BlobStore, sample_id: str, buy: Buy, *, redo: bool = False) -> None:
        self.seed = int(sample_id[:7], 16)
        self.attempts = 0
        self.standing: Verdict | None = None
        """The verdict on the last reply that was rejected."""
        self._ledger = ledger
        self._sample_id = sample_id
        self._buy = buy
        self._paid = ledger.paid_replies(sample_id)
        self._number = 0
        self._blobs = blobs
        self._redo = redo
        self._pieces = 0

    @property
    def abilities(self) -> Abilities:
        return self._ledger.abilities(self._sample_id)

    @property
    def is_new(self) -> bool:
        return not self._paid

    def ask(self, prompt: Prompt) -> Reply:
        if self.attempts < len(self._paid):
            self._number, reply = self._paid[self.attempts]
        else:
            self._number, reply = self._buy(prompt)
        self.attempts += 1
        return reply

    def reject(self, verdict: Verdict, error: str) -> None:
        self.standing = verdict
        self._ledger.mark(self._sample_id, self._number, verdict.failure, error)

    def remember(self, work: Callable[[], bytes]) -> bytes:
        self._pieces += 1
        key = f"steps/{self._sample_id}/{self._pieces}"
        if self._redo or (result := self._blobs.get(key)) is None:
            result = work()
            self._blobs.put(key, result)
        return result

    def finish(self, track: str, verdict: Verdict) -> None:
        if verdict.outcome == "succeeded" and self.attempts <= len(self._paid):
            # A replayed reply may have been rejected before, as when the sandbox had less time.
            self._ledger.mark(self._sample_id, self._number, None, None)
        self._ledger.finish(self._sample_id, track, verdict, self.attempts)
