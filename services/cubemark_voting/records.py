"""What the arena knows of samples and votes, as plain data."""

from typing import NamedTuple

from cubemark_schema.base import Provenance
from cubemark_schema.samples import Outcome


class Slot(NamedTuple):
    """One model's place on one task. A newer sample takes over the slot, and with it the slot's votes."""

    task_hash: str
    model: str
    repeat: int


class Entry(NamedTuple):
    """The sample that now fills a slot."""

    slot: Slot
    provenance: Provenance
    outcome: Outcome
    attempts: int
    cost_usd: float | None
    contender_id: int | None
    """Its build in the arena. Null when it failed."""
    build_id: str | None = None
    block_count: int | None = None
