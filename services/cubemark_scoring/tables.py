"""The scoring service's tables. A result is stored in its track's own shape."""

from sqlmodel import JSON, Field, Index, SQLModel

from cubemark_schema.base import JsonObject
from cubemark_tracks.sources import RUNS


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
    __table_args__ = (Index("ix_scored_results_task", "conditions_hash", "task_hash"),)

    conditions_hash: str = Field(primary_key=True)
    model: str = Field(primary_key=True)
    provenance: str = Field(primary_key=True)
    task_hash: str = Field(primary_key=True, index=True)
    repeat: int = Field(primary_key=True)
    source: str = Field(default=RUNS, primary_key=True)
    """Empty for a run's sample. For a submission's, the suite that it was sent for."""
    sample_id: str
    outcome: str
    cost_usd: float | None
    finished_at: float
    result: JsonObject | None = Field(sa_type=JSON)


class SceneScoreRow(SQLModel, table=True):
    """Belongs to no entrant, so one scene is scored once for a case, whoever built it."""

    __tablename__ = "scene_scores"

    task_hash: str = Field(primary_key=True)
    scene_id: str = Field(primary_key=True)
    rule_set: str = Field(primary_key=True)
    judge_id: str = Field(primary_key=True)
    """Empty for the score that geometry alone gives."""
    judge: str | None
    judge_cost_usd: float | None
    score: JsonObject = Field(sa_type=JSON)
    judgement: JsonObject | None = Field(sa_type=JSON)


class SceneJudgingRow(SQLModel, table=True):
    """One request to the scene judge. It stays as the record of what was paid for."""

    __tablename__ = "scene_judgings"

    id: str = Field(primary_key=True)
    subject: str = Field(index=True)
    """The scene's id, or the probe's occasion. Only one request at a time works on a subject."""
    held_until: float
    """Until then, a process is working on it."""
    stopped: bool
    charges: JsonObject = Field(sa_type=JSON)
    """Of the calls that were answered, each under a random key. The others are unanswered requests."""
    report: JsonObject | None = Field(sa_type=JSON)
    """Null until it has ended."""
