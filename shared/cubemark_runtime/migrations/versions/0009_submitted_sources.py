"""Each submission's results are kept apart from those for other suites, and each decision on one is recorded."""

import time
from collections import Counter

import sqlalchemy as sa
from alembic import op

from cubemark_runtime.migrations.triggers import make_append_only
from cubemark_runtime.storage.database import INT64

revision = "0009"
down_revision = "0008"

_ID_LENGTH = len("sub_") + 20
"""A submitted sample's id is its submission's, then a dot and a number."""
_JOBS = sa.table(
    "jobs",
    sa.column("kind", sa.String),
    *map(sa.column, ("id", "schema_version", "due_at", "deliveries")),
    sa.column("payload", sa.JSON),
)


def upgrade() -> None:
    op.create_table(
        "submission_decisions",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("submission_id", sa.String, sa.ForeignKey("submissions.id"), nullable=False, index=True),
        sa.Column("decision", sa.String, nullable=False),
        sa.Column("note", sa.String),
        sa.Column("operator", sa.String, nullable=False),
        sa.Column("made_at", sa.Float, nullable=False),
    )
    make_append_only("submission_decisions", "A decision is never changed or removed. Make another.")
    op.create_table(
        "source_revisions",
        sa.Column("conditions_hash", sa.String, primary_key=True),
        sa.Column("model", sa.String, primary_key=True),
        sa.Column("source", sa.String, primary_key=True),
        sa.Column("revision", INT64, nullable=False),
    )
    _add_source("scored_results", ["conditions_hash", "model", "provenance", "task_hash", "repeat"])
    _add_source("entries", ["conditions_hash", "task_hash", "model", "repeat"])
    _publish_again()


def _add_source(table: str, key: list[str]) -> None:
    # SQLite's keys have no names, so they are given the names that PostgreSQL gives.
    with op.batch_alter_table(table, naming_convention={"pk": "%(table_name)s_pkey"}) as changes:
        changes.add_column(sa.Column("source", sa.String, nullable=False, server_default=""))
        changes.drop_constraint(f"{table}_pkey", type_="primary")
        changes.create_primary_key(f"{table}_pkey", [*key, "source"])
    its_suite = f"SELECT suite FROM submissions WHERE submissions.id = substr({table}.sample_id, 1, {_ID_LENGTH})"
    op.execute(f"UPDATE {table} SET source = ({its_suite}) WHERE EXISTS ({its_suite})")


def _publish_again() -> None:
    """Queue a job for each submission that another may have overwritten, or that has yet to reach the arena."""
    connection, unfinished = op.get_bind(), set()
    for job in connection.execute(sa.select(_JOBS).where(_JOBS.c.kind.contains(".sample_finished"))).all():
        if job.payload["sample_id"].startswith("sub_"):
            unfinished.add(job.payload["sample_id"][:_ID_LENGTH])
            connection.execute(sa.delete(_JOBS).where(_JOBS.c.id == job.id))
    published = connection.execute(sa.text("SELECT * FROM submissions WHERE publication = 'published'")).all()
    counts = Counter(row.label for row in published)
    for row in published:
        if counts[row.label] > 1 or row.id in unfinished or row.track == "scene":
            job_row = {"kind": "submission_approved", "schema_version": 1, "due_at": time.time(), "deliveries": 0}
            connection.execute(sa.insert(_JOBS).values(**job_row, payload={"id": row.id}))
