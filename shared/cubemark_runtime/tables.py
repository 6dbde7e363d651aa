"""The runtime's own tables."""

from sqlmodel import JSON, Field, Index, SQLModel

from cubemark_schema.base import JsonObject


class JobRow(SQLModel, table=True):
    """A job that is waiting, leased or dead. A finished one is deleted."""

    __tablename__ = "jobs"
    __table_args__ = (Index("ix_jobs_due", "kind", "due_at"),)

    id: int | None = Field(default=None, primary_key=True)
    kind: str
    payload: JsonObject = Field(sa_type=JSON)
    schema_version: int
    request_id: str | None
    due_at: float | None
    """When it may next be claimed, so also the end of its lease. Null for a dead letter."""
    lease: str | None = None
    deliveries: int = 0
    last_error: str | None = None
    relay_at: float | None = None
    """With SQS, when it may next be sent a message. Null if it has none."""


class AllowanceRow(SQLModel, table=True):
    """How much of one rate limit one caller has used. Once it is whole again, the row says nothing and is swept."""

    __tablename__ = "allowances"

    key: str = Field(primary_key=True)
    whole_at: float


class KeyRow(SQLModel, table=True):
    __tablename__ = "keys"

    id: str = Field(primary_key=True)
    hash: str = Field(unique=True)
    name: str
    scope: str
    created_at: float
    revoked_at: float | None = None
    terms: JsonObject = Field(default_factory=dict, sa_type=JSON)
    """Those of `Terms` that were set."""


class SignInRow(SQLModel, table=True):
    """A browser's sign-in. Its token acts as the key until the row expires or is deleted."""

    __tablename__ = "sign_ins"

    hash: str = Field(primary_key=True)
    key_id: str = Field(foreign_key="keys.id")
    expires_at: float


class BudgetRow(SQLModel, table=True):
    """What one command or request has been charged, with every request in flight at its worst case."""

    __tablename__ = "budgets"

    id: str = Field(primary_key=True)
    charged_usd: float


class UnansweredRow(SQLModel, table=True):
    """A request to a provider that has no stored reply, because it is in flight, it failed, or its process died."""

    __tablename__ = "unanswered_requests"

    id: str = Field(primary_key=True)
    subject: str = Field(index=True)
    budget_id: str | None = None
    """The budget in which it is reserved. Null once it has failed."""
    holder: str | None = Field(default=None, index=True)
    held_until: float
    """Until then, it is taken to be in flight."""
    recorded_at: float
    detail: str
    billed: bool
    charged_usd: float | None = None
    """Null if the price is unknown."""
    reported_usd: float | None = None
    """The price of the tokens that the provider reported."""


class BatchRow(SQLModel, table=True):
    """A batch that is at a provider, or is about to be sent. It is deleted once it has been collected."""

    __tablename__ = "batches"

    name: str = Field(primary_key=True)
    """Our own name for it, with which the key of each line starts."""
    model: str
    owner: str
    """What it can be cancelled by, such as a run's id."""
    budget_id: str
    size: int
    recorded_at: float
    sent_at: float
    held_until: float
    """Until then, its sender may still be sending it."""
    ticket: str | None = None
    """Set just before it is sent. The provider's list of batches can be searched by it."""
    provider_id: str | None = None


class BatchLineRow(SQLModel, table=True):
    """A request in a batch. Its worst case is reserved in the batch's budget."""

    __tablename__ = "batch_lines"

    subject: str = Field(primary_key=True)
    batch: str = Field(foreign_key="batches.name", index=True)
    position: int
    number: int
    worst_usd: float | None


class SummaryRow(SQLModel, table=True):
    """Figures that can always be worked out again. See `storage.summaries`."""

    __tablename__ = "summaries"

    key: str = Field(primary_key=True)
    subject: str = Field(index=True)
    token: str
    """The row is added before its subject is read. If it still has this token afterwards, the subject is unchanged."""
    version: str | None = None
    content: str | None = None
