"""Budgets that outlive a process, requests that brought no reply, and cancelled and unfinished fresh runs."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "budgets",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("charged_usd", sa.Float, nullable=False),
    )
    # A request for runs that is still queued goes on under what it has spent so far.
    op.execute(
        "INSERT INTO budgets (id, charged_usd) SELECT batch_id, sum(charged_usd) FROM "
        "(SELECT batch_id, charged_usd FROM attempts UNION ALL SELECT batch_id, charged_usd FROM side_calls) AS calls "
        "GROUP BY batch_id"
    )
    op.create_table(
        "unanswered_requests",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("subject", sa.String, nullable=False, index=True),
        sa.Column("holder", sa.String, index=True),
        sa.Column("held_until", sa.Float, nullable=False),
        sa.Column("recorded_at", sa.Float, nullable=False),
        sa.Column("detail", sa.String, nullable=False),
        sa.Column("billed", sa.Boolean, nullable=False),
        sa.Column("charged_usd", sa.Float),
        sa.Column("reported_usd", sa.Float),
    )
    op.add_column("runs", sa.Column("cancelled_at", sa.Float))
    op.add_column("runs", sa.Column("drawing_afresh", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("runs", sa.Column("warnings", sa.JSON, nullable=False, server_default="[]"))
