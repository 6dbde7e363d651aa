"""The generation service's tables."""

from sqlmodel import JSON, BigInteger, Field, SQLModel, UniqueConstraint

from cubemark_schema.base import JsonObject


class SuiteRow(SQLModel, table=True):
    __tablename__ = "suites"

    name: str = Field(primary_key=True)
    track: str
    description: str
    conditions: JsonObject = Field(sa_type=JSON)
    conditions_hash: str
    fingerprint: str
    task_count: int
    private: bool
    demo: bool


class TaskRow(SQLModel, table=True):
    """Kept after it leaves every suite, since samples refer to it."""

    __tablename__ = "tasks"

    hash: str = Field(primary_key=True)
    prompt: str
    reference: JsonObject = Field(sa_type=JSON)


class SuiteTaskRow(SQLModel, table=True):
    __tablename__ = "suite_tasks"

    suite: str = Field(primary_key=True, foreign_key="suites.name")
    position: int = Field(primary_key=True)
    task_id: str
    task_hash: str = Field(foreign_key="tasks.hash")
    stratum: str


class ModelRow(SQLModel, table=True):
    __tablename__ = "models"

    id: str = Field(primary_key=True)
    """The hash of `settings`."""
    label: str = Field(unique=True)
    settings: JsonObject = Field(sa_type=JSON)
    public_settings: JsonObject = Field(sa_type=JSON)
    spec: JsonObject = Field(sa_type=JSON)
    """How to call it again."""
    provenance: str


class RunRow(SQLModel, table=True):
    __tablename__ = "runs"
    __table_args__ = (UniqueConstraint("suite", "model_id", "conditions_hash", "draw"),)

    id: str = Field(primary_key=True)
    suite: str = Field(foreign_key="suites.name")
    model_id: str = Field(foreign_key="models.id")
    conditions_hash: str
    draw: int
    """0, then one more for each fresh start."""
    track: str
    conditions: JsonObject = Field(sa_type=JSON)
    fingerprint: str
    version: str
    started_at: float
    active_until: float
    stop_reason: str | None = None
    stop_detail: str | None = None
    cancelled_at: float | None = None
    withdrawn_at: float | None = None
    drawing_afresh: bool = False
    """A command with --fresh started it and has not reached its end, so repeating that command continues it."""
    warnings: list[str] = Field(default_factory=list, sa_type=JSON)


class SampleRow(SQLModel, table=True):
    """Belongs to no suite, so suites that share a task and conditions share its samples."""

    __tablename__ = "samples"

    id: str = Field(primary_key=True)
    """The hash of the next five fields."""
    model_id: str = Field(foreign_key="models.id", index=True)
    conditions_hash: str
    task_hash: str = Field(foreign_key="tasks.hash")
    repeat: int
    draw: int
    holder: str | None = Field(default=None, index=True)
    held_until: float = 0
    outcome: str | None = None
    failure: str | None = None
    result: JsonObject | None = Field(default=None, sa_type=JSON)
    finished_at: float | None = None


class RunSampleRow(SQLModel, table=True):
    __tablename__ = "run_samples"

    run_id: str = Field(primary_key=True, foreign_key="runs.id")
    sample_id: str = Field(primary_key=True, foreign_key="samples.id")
    task_id: str
    position: int


class AttemptRow(SQLModel, table=True):
    """A paid reply. Its figures stand beside it so that totals need not read its text."""

    __tablename__ = "attempts"

    sample_id: str = Field(primary_key=True, foreign_key="samples.id")
    number: int = Field(primary_key=True)
    batch_id: str = Field(index=True)
    """The budget that paid for it."""
    usage: JsonObject | None = Field(sa_type=JSON)
    cost_usd: float | None
    charged_usd: float
    """What counted against the budget: the worst case, if the cost is unknown."""
    seconds: float
    answered_at: float
    failure: str | None = None
    error: str | None = None
    prompt: JsonObject = Field(sa_type=JSON)
    reply: JsonObject = Field(sa_type=JSON)


class SideCallRow(SQLModel, table=True):
    """A probe of a model."""

    __tablename__ = "side_calls"

    id: int | None = Field(default=None, primary_key=True)
    batch_id: str = Field(index=True)
    purpose: str
    charged_usd: float = 0
    model_id: str | None = Field(default=None, index=True)
    draw: int = 0
    passed: bool | None = None
    reply: JsonObject | None = Field(default=None, sa_type=JSON)
    """Null only where an earlier release stored a probe that the server turned away."""


class ImportRow(SQLModel, table=True):
    """The room that a stored import takes."""

    __tablename__ = "imports"

    build_id: str = Field(primary_key=True)
    expires_at: int = Field(primary_key=True, sa_type=BigInteger)
    byte_count: int


class JudgeReplyRow(SQLModel, table=True):
    """A paid reply of the arena's judge."""

    __tablename__ = "arena_judge_replies"

    id: str = Field(primary_key=True)
    question: str = Field(index=True)
    """The hash of the judge, the prompt, the two sides and their order."""
    answered_at: float
    reply: JsonObject = Field(sa_type=JSON)


class JudgeRequestRow(SQLModel, table=True):
    """How far the arena's judge has got with a request that came over HTTP."""

    __tablename__ = "arena_judge_requests"

    id: str = Field(primary_key=True)
    report: JsonObject = Field(sa_type=JSON)
