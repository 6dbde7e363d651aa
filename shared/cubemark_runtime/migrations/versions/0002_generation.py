"""Suites, models, runs, samples and attempts."""

import sqlalchemy as sa
from alembic import op

from cubemark_runtime.storage.database import INT64

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "suites",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("track", sa.String, nullable=False),
        sa.Column("description", sa.String, nullable=False),
        sa.Column("conditions", sa.JSON, nullable=False),
        sa.Column("conditions_hash", sa.String, nullable=False),
        sa.Column("fingerprint", sa.String, nullable=False),
        sa.Column("task_count", INT64, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("demo", sa.Boolean, nullable=False),
    )
    op.create_table(
        "tasks",
        sa.Column("hash", sa.String, primary_key=True),
        sa.Column("prompt", sa.String, nullable=False),
        sa.Column("reference", sa.JSON, nullable=False),
    )
    op.create_table(
        "suite_tasks",
        sa.Column("suite", sa.String, sa.ForeignKey("suites.name"), primary_key=True),
        sa.Column("position", INT64, primary_key=True),
        sa.Column("task_id", sa.String, nullable=False),
        sa.Column("task_hash", sa.String, sa.ForeignKey("tasks.hash"), nullable=False),
        sa.Column("stratum", sa.String, nullable=False),
    )
    op.create_table(
        "models",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("label", sa.String, nullable=False, unique=True),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("public_settings", sa.JSON, nullable=False),
        sa.Column("spec", sa.JSON, nullable=False),
        sa.Column("provenance", sa.String, nullable=False),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("suite", sa.String, sa.ForeignKey("suites.name"), nullable=False),
        sa.Column("model_id", sa.String, sa.ForeignKey("models.id"), nullable=False),
        sa.Column("conditions_hash", sa.String, nullable=False),
        sa.Column("draw", INT64, nullable=False),
        sa.Column("track", sa.String, nullable=False),
        sa.Column("conditions", sa.JSON, nullable=False),
        sa.Column("fingerprint", sa.String, nullable=False),
        sa.Column("version", sa.String, nullable=False),
        sa.Column("started_at", sa.Float, nullable=False),
        sa.Column("active_until", sa.Float, nullable=False),
        sa.Column("stop_reason", sa.String),
        sa.Column("stop_detail", sa.String),
        sa.UniqueConstraint("suite", "model_id", "conditions_hash", "draw"),
    )
    op.create_table(
        "samples",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("model_id", sa.String, sa.ForeignKey("models.id"), nullable=False),
        sa.Column("conditions_hash", sa.String, nullable=False),
        sa.Column("task_hash", sa.String, sa.ForeignKey("tasks.hash"), nullable=False),
        sa.Column("repeat", INT64, nullable=False),
        sa.Column("draw", INT64, nullable=False),
        sa.Column("holder", sa.String),
        sa.Column("held_until", sa.Float, nullable=False),
        sa.Column("outcome", sa.String),
        sa.Column("failure", sa.String),
        sa.Column("result", sa.JSON),
        sa.Column("finished_at", sa.Float),
    )
    op.create_index("ix_samples_holder", "samples", ["holder"])
    op.create_table(
        "run_samples",
        sa.Column("run_id", sa.String, sa.ForeignKey("runs.id"), primary_key=True),
        sa.Column("sample_id", sa.String, sa.ForeignKey("samples.id"), primary_key=True),
        sa.Column("task_id", sa.String, nullable=False),
        sa.Column("position", INT64, nullable=False),
    )
    op.create_table(
        "attempts",
        sa.Column("sample_id", sa.String, sa.ForeignKey("samples.id"), primary_key=True),
        sa.Column("number", INT64, primary_key=True),
        sa.Column("batch_id", sa.String, nullable=False),
        sa.Column("usage", sa.JSON),
        sa.Column("cost_usd", sa.Float),
        sa.Column("charged_usd", sa.Float, nullable=False),
        sa.Column("seconds", sa.Float, nullable=False),
        sa.Column("answered_at", sa.Float, nullable=False),
        sa.Column("failure", sa.String),
        sa.Column("error", sa.String),
        sa.Column("prompt", sa.JSON, nullable=False),
        sa.Column("reply", sa.JSON, nullable=False),
    )
    op.create_index("ix_attempts_batch_id", "attempts", ["batch_id"])
    op.create_table(
        "side_calls",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("batch_id", sa.String, nullable=False, index=True),
        sa.Column("purpose", sa.String, nullable=False),
        sa.Column("charged_usd", sa.Float, nullable=False),
        sa.Column("model_id", sa.String, index=True),
        sa.Column("draw", INT64, nullable=False),
        sa.Column("passed", sa.Boolean),
        sa.Column("reply", sa.JSON),
    )
    op.create_table(
        "imports",
        sa.Column("build_id", sa.String, primary_key=True),
        sa.Column("expires_at", sa.BigInteger, primary_key=True),
        sa.Column("byte_count", INT64, nullable=False),
    )
