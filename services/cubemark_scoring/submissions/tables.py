"""The submissions' tables. What was sent, and the result of each task, are blobs."""

from sqlmodel import JSON, BigInteger, Field, SQLModel, UniqueConstraint

from cubemark_schema.base import JsonObject


class SubmissionRow(SQLModel, table=True):
    __tablename__ = "submissions"
    __table_args__ = (UniqueConstraint("team", "idempotency_key"),)

    id: str = Field(primary_key=True)
    team: str
    key_id: str = Field(index=True)
    idempotency_key: str | None
    request_hash: str
    """The hash of the upload and of the parameters that came with it."""
    input_sha256: str
    input_bytes: int = Field(sa_type=BigInteger)
    cover: JsonObject = Field(sa_type=JSON)
    suite: str = Field(index=True)
    track: str
    conditions_hash: str
    label: str
    created_at: float
    status: str = "accepted"
    provenance: str | None = None
    findings: JsonObject = Field(default_factory=dict, sa_type=JSON)
    """The fields of `Submission` that scoring fills in."""
    publication: str = "private"
    review_note: str | None = None
    published_at: float | None = None

    @property
    def is_on_trust(self) -> bool:
        """The same as `Submission.is_on_trust`."""
        totals = self.findings.get("totals")
        return self.provenance == "reported" or (isinstance(totals, dict) and bool(totals["reported_parts"]))

    @property
    def place(self) -> tuple[str, str, str, bool]:
        """Published submissions with the same place compete, and the leaderboard shows the one that was sent last."""
        return self.label, self.suite, self.conditions_hash, self.is_on_trust


class DecisionRow(SQLModel, table=True):
    """An operator's approval, refusal or withdrawal. Triggers refuse to change or remove a row."""

    __tablename__ = "submission_decisions"

    id: int | None = Field(default=None, primary_key=True)
    submission_id: str = Field(foreign_key="submissions.id", index=True)
    decision: str
    note: str | None
    operator: str
    made_at: float


class NameRow(SQLModel, table=True):
    """A model's name belongs to the first team that submits under it."""

    __tablename__ = "submitted_names"

    skeleton: str = Field(primary_key=True)
    team: str


class JudgeSpendingRow(SQLModel, table=True):
    """What a key spent on the judge under release 0.1.0. Later spending is in the key's budget."""

    __tablename__ = "judge_spending"

    key_id: str = Field(primary_key=True)
    usd: float
