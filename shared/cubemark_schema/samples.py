"""What became of one task of one run."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, get_args

from pydantic import AwareDatetime

from cubemark_schema.base import JsonObject, Message, Provenance

Outcome = Literal["succeeded", "invalid", "cut_off", "refused", "empty", "context_overflow"]
"""`succeeded` means a usable result, right or wrong. A provider's fault is never an outcome."""

OVERFLOW: Outcome = "context_overflow"
"""The one outcome that is the set-up's fault. A run does not score it, and asks again when it is continued."""


class SampleFinished(Message):
    """The job that tells a track's leaderboard about a sample.

    It may arrive twice, late or out of order. For one model, conditions, task and repeat, the latest `finished_at`
    stands: a fresh run or a rescoring replaces what came before.
    """

    sample_id: str
    track: str
    conditions_hash: str
    task_hash: str
    model: str
    """The entrant's label: unique, and safe to show."""
    provenance: Provenance
    repeat: int
    outcome: Outcome
    failure: str | None
    """The name of the last error, such as `timeout`. Never its text, which may quote the model."""
    attempts: int
    result: JsonObject | None
    """The track's own shape, such as `VoxelResult`."""
    cost_usd: float | None
    """Null when the price is unknown."""
    finished_at: AwareDatetime


def count_outcomes(outcomes: Iterable[Outcome]) -> dict[Outcome, int]:
    """With a count for every outcome, even if it is 0."""
    counts = Counter(outcomes)
    return {outcome: counts[outcome] for outcome in get_args(Outcome)}
