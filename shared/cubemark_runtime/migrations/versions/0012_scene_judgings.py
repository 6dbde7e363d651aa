"""Requests to the scene judge, and the budget of each request in flight."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("unanswered_requests", sa.Column("budget_id", sa.String))
    op.create_table(
        "scene_judgings",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("subject", sa.String, nullable=False, index=True),
        sa.Column("held_until", sa.Float, nullable=False),
        sa.Column("stopped", sa.Boolean, nullable=False),
        sa.Column("charges", sa.JSON, nullable=False),
        sa.Column("report", sa.JSON),
    )
