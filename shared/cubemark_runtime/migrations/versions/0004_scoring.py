"""Scored entrants and their results."""

import sqlalchemy as sa
from alembic import op

from cubemark_runtime.storage.database import INT64

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "scored_entrants",
        sa.Column("conditions_hash", sa.String, primary_key=True),
        sa.Column("model", sa.String, primary_key=True),
        sa.Column("provenance", sa.String, primary_key=True),
        sa.Column("revision", INT64, nullable=False),
    )
    op.create_table(
        "scored_results",
        sa.Column("conditions_hash", sa.String, primary_key=True),
        sa.Column("model", sa.String, primary_key=True),
        sa.Column("provenance", sa.String, primary_key=True),
        sa.Column("task_hash", sa.String, primary_key=True, index=True),
        sa.Column("repeat", INT64, primary_key=True),
        sa.Column("sample_id", sa.String, nullable=False),
        sa.Column("outcome", sa.String, nullable=False),
        sa.Column("cost_usd", sa.Float),
        sa.Column("finished_at", sa.Float, nullable=False),
        sa.Column("result", sa.JSON),
    )
    op.create_table(
        "scene_scores",
        sa.Column("task_hash", sa.String, primary_key=True),
        sa.Column("scene_id", sa.String, primary_key=True),
        sa.Column("rule_set", sa.String, primary_key=True),
        sa.Column("judge_id", sa.String, primary_key=True),
        sa.Column("judge", sa.String),
        sa.Column("judge_cost_usd", sa.Float),
        sa.Column("score", sa.JSON, nullable=False),
        sa.Column("judgement", sa.JSON),
    )
