"""The scoring service's tables. They know no track: a result is stored in its track's own shape."""

from sqlmodel import JSON, Field, SQLModel

from cubemark_schema.base import JsonObject


class EntrantRow(SQLModel, table=True):
    """A model under some conditions. Results of another provenance are another entrant's, and never replace these."""

    __tablename__ = "scored_entrants"

    conditions_hash: str = Field(primary_key=True)
    model: str = Field(primary_key=True)
    provenance: str = Field(primary_key=True)
    revision: int
    """Goes up whenever one of its results changes, so that figures can be kept until then."""


class ResultRow(SQLModel, table=True):
    """An entrant's latest sample of a task, failed or not."""

    __tablename__ = "scored_results"

    conditions_hash: str = Field(primary_key=True)
    model: str = Field(primary_key=True)
    provenance: str = Field(primary_key=True)
    task_hash: str = Field(primary_key=True, index=True)
    repeat: int = Field(primary_key=True)
    sample_id: str
    outcome: str
    cost_usd: float | None
    finished_at: float
    result: JsonObject | None = Field(sa_type=JSON)
