"""A model judge's replies, requests and verdicts."""

import sqlalchemy as sa
from alembic import op

from cubemark_runtime.storage.database import INT64

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "arena_judge_replies",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("question", sa.String, nullable=False, index=True),
        sa.Column("answered_at", sa.Float, nullable=False),
        sa.Column("reply", sa.JSON, nullable=False),
    )
    op.create_table(
        "arena_judge_requests",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("report", sa.JSON, nullable=False),
    )
    op.create_table(
        "arena_judges",
        sa.Column("conditions_hash", sa.String, primary_key=True),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("suite", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("settled", sa.JSON, nullable=False),
    )
    op.create_table(
        "arena_verdicts",
        sa.Column("judge_id", sa.String, primary_key=True),
        sa.Column("conditions_hash", sa.String, primary_key=True),
        sa.Column("left_id", INT64, sa.ForeignKey("contenders.id"), primary_key=True),
        sa.Column("right_id", INT64, sa.ForeignKey("contenders.id"), primary_key=True),
        sa.Column("opinions", sa.JSON, nullable=False),
        sa.Column("made_at", sa.Float, nullable=False),
    )
