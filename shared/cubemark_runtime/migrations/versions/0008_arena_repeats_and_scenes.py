"""Mark the votes on pairs that a voter has seen, and enter the scenes that were made before the arena showed scenes."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

# An overflow is the set-up's fault, so it must not enter as a forfeit.
_SCENE_SAMPLES = sa.text("""
    SELECT s.id AS sample_id, s.conditions_hash, s.task_hash, m.label AS model, s.repeat, m.provenance, s.outcome,
        s.result, s.finished_at,
        (SELECT count(*) FROM attempts a WHERE a.sample_id = s.id) AS attempts,
        (SELECT CASE WHEN count(a.cost_usd) = count(*) THEN coalesce(sum(a.cost_usd), 0) END
            FROM attempts a WHERE a.sample_id = s.id) AS cost_usd
    FROM samples s JOIN models m ON m.id = s.model_id
    WHERE s.outcome <> 'context_overflow'
        AND s.conditions_hash IN (SELECT conditions_hash FROM runs WHERE track = 'scene')
    ORDER BY s.finished_at, s.id
""").columns(result=sa.JSON)
_ADD_CONTENDER = sa.text("""
    INSERT INTO contenders (conditions_hash, task_hash, model, repeat, provenance, build_id, block_count)
    VALUES (:conditions_hash, :task_hash, :model, :repeat, :provenance, :scene_id, 0) RETURNING id
""")
_ADD_ENTRY = sa.text("""
    INSERT INTO entries (conditions_hash, task_hash, model, repeat, sample_id, provenance, outcome, attempts, cost_usd,
        contender_id, finished_at)
    VALUES (:conditions_hash, :task_hash, :model, :repeat, :sample_id, :provenance, :outcome, :attempts, :cost_usd,
        :contender_id, :finished_at)
""")
_ADD_REVISION = sa.text("INSERT INTO entry_revisions (conditions_hash, revision) VALUES (:conditions_hash, 1)")


def upgrade() -> None:
    # Earlier votes keep their weight, so that a home opens with the ratings that it had.
    op.add_column("votes", sa.Column("seen_before", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_index("ix_votes_voter", "votes", ["voter", "left_id", "right_id"])

    connection = op.get_bind()
    samples = connection.execute(_SCENE_SAMPLES)
    latest = {(row.conditions_hash, row.task_hash, row.model, row.repeat): row._asdict() for row in samples}
    for sample in latest.values():
        result, contender_id = sample.pop("result"), None
        if sample["outcome"] == "succeeded":
            contender_id = connection.scalar(_ADD_CONTENDER, sample | {"scene_id": result["scene_id"]})
        connection.execute(_ADD_ENTRY, sample | {"contender_id": contender_id})
    for conditions_hash in {key[0] for key in latest}:
        connection.execute(_ADD_REVISION, {"conditions_hash": conditions_hash})
