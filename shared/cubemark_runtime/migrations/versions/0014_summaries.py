"""Stored summaries, the triggers that delete them, and indexes for an entrant's samples and a task's results."""

import sqlalchemy as sa
from alembic import op

from cubemark_runtime.migrations.triggers import delete_summaries_on_change

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "summaries",
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("subject", sa.String, nullable=False, index=True),
        sa.Column("token", sa.String, nullable=False),
        sa.Column("version", sa.String),
        sa.Column("content", sa.String),
    )
    op.create_index("ix_samples_model_id", "samples", ["model_id"])
    op.create_index("ix_scored_results_task", "scored_results", ["conditions_hash", "task_hash"])

    # Runs share samples, so their subject is the entrant under some conditions.
    entrant = "SELECT model_id || '/' || conditions_hash FROM "
    delete_summaries_on_change("samples", "{row}.model_id || '/' || {row}.conditions_hash", "outcome, result")
    delete_summaries_on_change("run_samples", entrant + "runs WHERE id = {row}.run_id")
    delete_summaries_on_change("attempts", entrant + "samples WHERE id = {row}.sample_id")
    delete_summaries_on_change("unanswered_requests", entrant + "samples WHERE id = {row}.subject")
    delete_summaries_on_change("entries", "'arena/' || {row}.conditions_hash")
    # A result belongs to its entrant, and to all that is said of every entrant under its conditions.
    delete_summaries_on_change(
        "scored_results",
        "{row}.conditions_hash || '/' || {row}.provenance || '/' || {row}.model, {row}.conditions_hash",
    )
