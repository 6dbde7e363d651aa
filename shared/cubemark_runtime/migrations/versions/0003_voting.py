"""Contenders, entries, the vote log, rulings and fits."""

import sqlalchemy as sa
from alembic import op

from cubemark_runtime.migrations.triggers import make_append_only
from cubemark_runtime.storage.database import INT64

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "contenders",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("conditions_hash", sa.String, nullable=False),
        sa.Column("task_hash", sa.String, nullable=False),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("repeat", INT64, nullable=False),
        sa.Column("provenance", sa.String, nullable=False),
        sa.Column("build_id", sa.String, nullable=False),
        sa.Column("block_count", INT64, nullable=False),
        sa.UniqueConstraint("conditions_hash", "task_hash", "model", "repeat", "build_id"),
    )
    op.create_table(
        "entries",
        sa.Column("conditions_hash", sa.String, primary_key=True),
        sa.Column("task_hash", sa.String, primary_key=True),
        sa.Column("model", sa.String, primary_key=True),
        sa.Column("repeat", INT64, primary_key=True),
        sa.Column("sample_id", sa.String, nullable=False),
        sa.Column("provenance", sa.String, nullable=False),
        sa.Column("outcome", sa.String, nullable=False),
        sa.Column("attempts", INT64, nullable=False),
        sa.Column("cost_usd", sa.Float),
        sa.Column("contender_id", INT64, sa.ForeignKey("contenders.id")),
        sa.Column("finished_at", sa.Float, nullable=False),
    )
    op.create_table(
        "entry_revisions",
        sa.Column("conditions_hash", sa.String, primary_key=True),
        sa.Column("revision", INT64, nullable=False),
    )
    op.create_table(
        "votes",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("matchup", sa.String, nullable=False, unique=True),
        sa.Column("pool", sa.String, nullable=False),
        sa.Column("suite", sa.String, nullable=False),
        sa.Column("source", sa.String),
        sa.Column("voter", INT64, nullable=False),
        sa.Column("address", INT64, nullable=False),
        sa.Column("left_id", INT64, sa.ForeignKey("contenders.id"), nullable=False),
        sa.Column("right_id", INT64, sa.ForeignKey("contenders.id"), nullable=False),
        sa.Column("choice", sa.String, nullable=False),
        sa.Column("probability", sa.Float, nullable=False),
        sa.Column("served_at", sa.Float, nullable=False),
        sa.Column("cast_at", sa.Float, nullable=False),
    )
    op.create_index("ix_votes_pool", "votes", ["pool", "id"])
    op.create_table(
        "rulings",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("subject", sa.String, nullable=False),
        sa.Column("barred", sa.Boolean, nullable=False),
        sa.Column("reason", sa.String, nullable=False),
        sa.Column("operator", sa.String, nullable=False),
        sa.Column("made_at", sa.Float, nullable=False),
    )
    op.create_table(
        "fits",
        sa.Column("suite", sa.String, primary_key=True),
        sa.Column("pool", sa.String, primary_key=True),
        sa.Column("fitted_at", sa.Float),
        sa.Column("content", sa.LargeBinary),
        sa.Column("requested_until", sa.Float, nullable=False),
    )
    make_append_only("votes", "The vote log is append-only.")
    make_append_only("rulings", "The log of rulings is append-only.")
