"""The job queue, rate limits and API keys."""

import sqlalchemy as sa
from alembic import op

from cubemark_runtime.storage.database import INT64

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("payload", sa.JSON, nullable=False),
        sa.Column("schema_version", INT64, nullable=False),
        sa.Column("request_id", sa.String),
        sa.Column("due_at", sa.Float),
        sa.Column("lease", sa.String),
        sa.Column("deliveries", INT64, nullable=False),
        sa.Column("last_error", sa.String),
        sa.Column("relay_at", sa.Float),
    )
    op.create_index("ix_jobs_due", "jobs", ["kind", "due_at"])
    op.create_table(
        "allowances",
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("whole_at", sa.Float, nullable=False),
    )
    op.create_table(
        "keys",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("hash", sa.String, nullable=False, unique=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("scope", sa.String, nullable=False),
        sa.Column("created_at", sa.Float, nullable=False),
        sa.Column("revoked_at", sa.Float),
    )
