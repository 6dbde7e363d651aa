"""Batches that are waiting at a provider."""

import sqlalchemy as sa
from alembic import op

from cubemark_runtime.storage.database import INT64

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "batches",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("budget_id", sa.String, nullable=False),
        sa.Column("size", INT64, nullable=False),
        sa.Column("recorded_at", sa.Float, nullable=False),
        sa.Column("sent_at", sa.Float, nullable=False),
        sa.Column("held_until", sa.Float, nullable=False),
        sa.Column("ticket", sa.String),
        sa.Column("provider_id", sa.String),
    )
    op.create_table(
        "batch_lines",
        sa.Column("subject", sa.String, primary_key=True),
        sa.Column("batch", sa.String, sa.ForeignKey("batches.name"), nullable=False, index=True),
        sa.Column("position", INT64, nullable=False),
        sa.Column("number", INT64, nullable=False),
        sa.Column("worst_usd", sa.Float),
    )
