"""Submissions, the names that they claim, what their judging has cost, and the terms of keys."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("keys", sa.Column("terms", sa.JSON, nullable=False, server_default="{}"))
    op.create_table(
        "submissions",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("team", sa.String, nullable=False),
        sa.Column("key_id", sa.String, nullable=False, index=True),
        sa.Column("idempotency_key", sa.String),
        sa.Column("request_hash", sa.String, nullable=False),
        sa.Column("input_sha256", sa.String, nullable=False),
        sa.Column("input_bytes", sa.BigInteger, nullable=False),
        sa.Column("cover", sa.JSON, nullable=False),
        sa.Column("suite", sa.String, nullable=False, index=True),
        sa.Column("track", sa.String, nullable=False),
        sa.Column("conditions_hash", sa.String, nullable=False),
        sa.Column("label", sa.String, nullable=False),
        sa.Column("created_at", sa.Float, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("provenance", sa.String),
        sa.Column("findings", sa.JSON, nullable=False),
        sa.Column("publication", sa.String, nullable=False),
        sa.Column("review_note", sa.String),
        sa.Column("published_at", sa.Float),
        sa.UniqueConstraint("team", "idempotency_key"),
    )
    op.create_table(
        "submitted_names",
        sa.Column("skeleton", sa.String, primary_key=True),
        sa.Column("team", sa.String, nullable=False),
    )
    op.create_table(
        "judge_spending",
        sa.Column("key_id", sa.String, primary_key=True),
        sa.Column("usd", sa.Float, nullable=False),
    )
