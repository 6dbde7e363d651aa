"""The voting service's tables."""

from sqlmodel import Field, Index, SQLModel, UniqueConstraint


class ContenderRow(SQLModel, table=True):
    """A build that has been entered in the arena. Never changed or removed, since tokens and votes point to it."""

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
    sample_id: str
    provenance: str
    outcome: str
    attempts: int
    cost_usd: float | None
    contender_id: int | None = Field(foreign_key="contenders.id")
    finished_at: float


class VoteRow(SQLModel, table=True):
    """The vote log. Triggers refuse to change or remove a row."""

    __tablename__ = "votes"
    __table_args__ = (Index("ix_votes_tally", "left_id", "right_id", "suite", "choice"),)

    id: int | None = Field(default=None, primary_key=True)
    matchup: str = Field(unique=True)
    voter: str
    suite: str
    left_id: int = Field(foreign_key="contenders.id")
    right_id: int = Field(foreign_key="contenders.id")
    choice: str
    probability: float
    """The chance that the sampler drew these two models."""
    served_at: float
    cast_at: float
