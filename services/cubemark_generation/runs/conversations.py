"""Working through one sample, replaying the replies that were already paid for."""

from collections.abc import Callable, Sequence

from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.tracks.base import SampleVerdict
from cubemark_runtime.storage.blobs import BlobStore
from cubemark_schema.models import Prompt, Reply, ToolOutput
from cubemark_schema.scene.runs import Abilities

Buy = Callable[[Prompt, int], Reply]
"""Gets a new reply, and stores it as the attempt with the given number."""


def explanation(reply: Reply) -> str:
    """What the server had to say about a reply that failed. Empty if it said nothing."""
    window = f"The context window is {reply.context_window:,} tokens. " if reply.context_window else ""
    return f"{window}The server said: {reply.detail.rstrip('.')}." if reply.detail else window.strip()


class StoredConversation:
    """The `Conversation` that tracks are given."""

    def __init__(self, ledger: Ledger, blobs: BlobStore, sample_id: str, buy: Buy, *, redo: bool = False) -> None:
        self.seed = int(sample_id[:7], 16)
        self.replies: list[Reply] = []
        """The replies that the track has been given so far."""
        self.standing: SampleVerdict | None = None
        """The verdict on the last reply that was rejected."""
        self._ledger = ledger
        self._sample_id = sample_id
        self._buy = buy
        self._paid = ledger.paid_replies(sample_id)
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
        asked = len(self.replies)
        self.replies.append(self._paid[asked] if asked < len(self._paid) else self._buy(prompt, asked + 1))
        return self.replies[-1]

    def reject(self, verdict: SampleVerdict, error: str) -> None:
        self.standing = verdict
        error = f"{error} {explanation(self.replies[-1])}".strip()
        self._ledger.mark(self._sample_id, len(self.replies), verdict.failure, error)

    def told(self, outputs: Sequence[ToolOutput]) -> None:
        """Tool outputs need no storing, since replaying gives them again."""

    def remember(self, work: Callable[[], bytes]) -> bytes:
        self._pieces += 1
        key = f"steps/{self._sample_id}/{self._pieces}"
        if self._redo or (result := self._blobs.get(key)) is None:
            result = work()
            self._blobs.put(key, result)
        return result

    def finish(self, track: str, verdict: SampleVerdict) -> bool:
        """Returns False if another process had finished the sample."""
        attempts = len(self.replies)
        if verdict.outcome == "succeeded" and attempts <= len(self._paid):
            # A replayed reply may have been rejected before, as when the sandbox had less time.
            self._ledger.mark(self._sample_id, attempts, None, None)
        return self._ledger.finish(self._sample_id, track, verdict, attempts, redo=self._redo)
