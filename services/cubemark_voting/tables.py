"""The voting service's tables."""

from sqlmodel import JSON, Field, Index, SQLModel, UniqueConstraint

from cubemark_schema.base import JsonObject
from cubemark_tracks.sources import RUNS


class ContenderRow(SQLModel, table=True):
    """A build or scene that has been in the arena. It is never changed or removed, since votes point to it."""

    __tablename__ = "contenders"
    __table_args__ = (UniqueConstraint("conditions_hash", "task_hash", "model", "repeat", "build_id"),)

    id: int | None = Field(default=None, primary_key=True)
    conditions_hash: str
    task_hash: str
    model: str
    repeat: int
    provenance: str
    build_id: str
    block_count: int


class EntryRow(SQLModel, table=True):
    """The latest sample in a slot, failed or not."""

    __tablename__ = "entries"

    conditions_hash: str = Field(primary_key=True)
    task_hash: str = Field(primary_key=True)
    model: str = Field(primary_key=True)
    repeat: int = Field(primary_key=True)
    source: str = Field(default=RUNS, primary_key=True)
    """Empty for a run's or an archive's sample. For a submission's, the suite that it was sent for."""
    sample_id: str
    provenance: str
    outcome: str
    attempts: int
    cost_usd: float | None
    contender_id: int | None = Field(foreign_key="contenders.id")
    finished_at: float


class RevisionRow(SQLModel, table=True):
    """Counts the changes to the entries under some conditions, so that a copy of them is cheap to check."""

    __tablename__ = "entry_revisions"

    conditions_hash: str = Field(primary_key=True)
    revision: int


class SourceRevisionRow(SQLModel, table=True):
    """The last `SubmittedSamples` that was entered for a model and suite, so that an earlier one cannot undo it."""

    __tablename__ = "source_revisions"

    conditions_hash: str = Field(primary_key=True)
    model: str = Field(primary_key=True)
    source: str = Field(primary_key=True)
    revision: int


class VoteRow(SQLModel, table=True):
    """The vote log. Triggers refuse to change or remove a row."""

    __tablename__ = "votes"
    __table_args__ = (Index("ix_votes_pool", "pool", "id"), Index("ix_votes_voter", "voter", "left_id", "right_id"))

    id: int | None = Field(default=None, primary_key=True)
    matchup: str = Field(unique=True)
    pool: str
    """A board counts the votes of one pool. See `pools.pool_of`."""
    suite: str
    source: str | None = None
    """Where an imported vote came from. Null for one that was cast here."""
    voter: int
    address: int
    """A keyed hash of the voter's address."""
    left_id: int = Field(foreign_key="contenders.id")
    right_id: int = Field(foreign_key="contenders.id")
    choice: str
    probability: float
    """The chance that the sampler drew these two models."""
    served_at: float
    cast_at: float
    seen_before: bool = False
    """The voter had voted on this pair before, so the vote was not blind and has no weight."""


class RulingRow(SQLModel, table=True):
    """An operator's decision. The latest on a subject stands, and triggers keep the earlier ones."""

    __tablename__ = "rulings"

    id: int | None = Field(default=None, primary_key=True)
    kind: str
    subject: str
    barred: bool
    reason: str
    operator: str
    made_at: float


class FitRow(SQLModel, table=True):
    """The latest fit of a suite's votes, for every replica to serve. It can always be made again."""

    __tablename__ = "fits"

    suite: str = Field(primary_key=True)
    pool: str = Field(primary_key=True)
    fitted_at: float | None = None
    content: bytes | None = None
    requested_until: float = 0
    """Until then, a job to refit it is taken to be under way."""


class JudgeRow(SQLModel, table=True):
    """A model judge that has worked on a suite."""

    __tablename__ = "arena_judges"

    conditions_hash: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    suite: str = Field(primary_key=True)
    name: str
    model: str
    settled: list[int] = Field(sa_type=JSON)
    """The contenders that were there when the ranks were last settled. Two of them are not compared again."""
    first_labels: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    """For each entrant that was renamed or came from a bundle, the label that it had when the judge first met it."""


class VerdictRow(SQLModel, table=True):
    """A model judge's verdict on two contenders. The left one has the lower id."""

    __tablename__ = "arena_verdicts"

    judge_id: str = Field(primary_key=True)
    conditions_hash: str = Field(primary_key=True)
    left_id: int = Field(primary_key=True, foreign_key="contenders.id")
    right_id: int = Field(primary_key=True, foreign_key="contenders.id")
    opinions: JsonObject = Field(sa_type=JSON)
    """A `PairOpinions`."""
    made_at: float
