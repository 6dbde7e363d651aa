"""Runs that were withdrawn, and the labels under which a judge first met its entrants."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("runs", sa.Column("withdrawn_at", sa.Float))
    op.add_column("arena_judges", sa.Column("first_labels", sa.JSON, nullable=False, server_default="{}"))
