"""Requests to generate a private suite."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "suite_requests",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("job_id", sa.String, nullable=False),
        sa.Column("options_hash", sa.String, nullable=False),
        sa.Column("status", sa.JSON, nullable=False),
    )
