"""A provider's batch API, as the code that sends and collects batches sees it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from cubemark_schema.errors import CubemarkError
from cubemark_schema.models import FailedTry, Prompt, Reply


class QueueFull(CubemarkError):
    """The provider has no room for a batch of this size now. A smaller one may fit."""

    code = "provider_down"


class MaybeSent(CubemarkError):
    """The request to create a batch got no clear answer, so the batch may exist."""

    code = "provider_down"


class BatchMissing(CubemarkError):
    """The provider knows no such batch, or no longer has its results."""

    code = "model_unusable"


class Undecided(Exception):
    """A batch at the provider may be the one that is sought. That can be told only once it has ended."""


@dataclass(frozen=True)
class BatchStatus:
    ended: bool
    succeeded: int = 0
    """Lines that the provider has answered so far, if it says."""
    cancelled: bool = False
    failure: str | None = None
    """Why the batch as a whole failed or expired, in the provider's words."""
    queue_full: bool = False
    """It failed only because too many tokens were queued."""
    document: dict[str, Any] = field(default_factory=dict, repr=False)
    """The provider's own description of it."""


class BatchApi(Protocol):
    """One model's batches. Only `create` costs money."""

    @property
    def most_lines(self) -> int: ...

    @property
    def most_bytes(self) -> int: ...

    def encode(self, key: str, prompt: Prompt) -> bytes:
        """One line of a batch. Its key starts with the batch's name."""

    def prepare(self, name: str, lines: Sequence[bytes]) -> str:
        """Do what has to precede `create`. Returns a ticket, by which `find` can later recognise the batch."""

    def create(self, ticket: str, lines: Sequence[bytes]) -> str:
        """Returns the provider's id. After any error but `MaybeSent`, there is no batch."""

    def find(self, ticket: str, sent_at: float, size: int, known_ids: Collection[str]) -> str | None:
        """The id of a batch whose creation was never confirmed, or None if there is none. May raise `Undecided`."""

    def status(self, batch_id: str) -> BatchStatus: ...

    def results(self, status: BatchStatus) -> Iterator[tuple[str, Any]]:
        """The key and result of each line of a batch that has ended, in any order."""

    def read(self, result: Any, prompt: Prompt) -> Reply | FailedTry: ...

    def cancel(self, batch_id: str) -> None:
        """Ask for a batch to end early. Lines that were answered by then are billed, and have their results."""
