"""Filling a throwaway home with made-up entrants and votes, to measure how the service copes with many."""

from sqlalchemy import insert, text

from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import content_hash
from cubemark_schema.suites import SuiteWithTasks
from cubemark_voting.log.pools import pool_of
from cubemark_voting.tables import ContenderRow, EntryRow, RevisionRow

VOTES_PER_VOTER = 20
_CHUNK = 500_000

# Contender ids run task by task, and a model's strength rises with its number. Each of a to d is a hash of i.
_ADD_VOTES = text("""
    INSERT INTO votes (matchup, pool, suite, voter, address, left_id, right_id, choice, probability, served_at, cast_at)
    WITH RECURSIVE counted(i) AS (SELECT CAST(:first AS BIGINT) UNION ALL SELECT i + 1 FROM counted WHERE i < :last),
    seeds AS (SELECT i, (i * 1103515245 + 12345) % 2147483647 AS s FROM counted),
    hashed AS (
        SELECT i, (s * s + 1) % 2147483629 AS a, (s * s + 2) % 2147483587 AS b, (s * s + 3) % 2147483579 AS c,
            (s * s + 4) % 2147483563 AS d
        FROM seeds
    ),
    drawn AS (
        SELECT i, d, a % :tasks AS task, b % :models AS one, (b + 1 + c % (:models - 1)) % :models AS other FROM hashed
    )
    SELECT CAST(10000000000000000 + i AS TEXT) || '000000000', :pool, :suite, i / :each, i / :each / 2,
        1 + task * :models + one, 1 + task * :models + other,
        CASE WHEN d % 97 < 10 THEN 'tie' WHEN d % 97 < 15 THEN 'both_bad'
            WHEN d % 1000 < 500 + 400 * (one - other) / :models THEN 'left' ELSE 'right' END,
        0.0001, i, i + 3 + d % 20
    FROM drawn
""")


def add_entrants(runtime: Runtime, suite: SuiteWithTasks, models: int) -> None:
    """To an arena that has none. Their builds do not exist."""
    conditions = {"conditions_hash": suite.suite.conditions_hash}
    slots = [
        {**conditions, "task_hash": task.hash, "model": f"demo/{model:03}", "repeat": 0, "provenance": "demo"}
        for task in suite.tasks
        for model in range(models)
    ]
    builds = [
        {**slot, "id": number, "build_id": content_hash(number), "block_count": 500 + number * 7919 % 5000}
        for number, slot in enumerate(slots, 1)
    ]
    sample = {"outcome": "succeeded", "attempts": 1, "cost_usd": 0, "finished_at": 0}
    entries = [
        {**slot, **sample, "sample_id": str(number), "contender_id": number} for number, slot in enumerate(slots, 1)
    ]
    with runtime.database.begin() as transaction:
        transaction.execute(insert(ContenderRow), builds)
        transaction.execute(insert(EntryRow), entries)
        transaction.execute(insert(RevisionRow), {**conditions, "revision": 1})


def add_votes(runtime: Runtime, suite: SuiteWithTasks, models: int, count: int) -> None:
    """On the entrants of `add_entrants`, while no server is running."""
    name = suite.suite.name
    shape = {"tasks": len(suite.tasks), "models": models, "each": VOTES_PER_VOTER}
    for first in range(0, count, _CHUNK):
        with runtime.database.begin() as transaction:
            if transaction.dialect.name == "postgresql":
                # Checking foreign keys row by row would take most of the time.
                transaction.exec_driver_sql("SET LOCAL session_replication_role = replica")
            span = {"first": first, "last": min(first + _CHUNK, count) - 1}
            place = {"pool": pool_of(name, suite.suite.conditions_hash), "suite": name}
            transaction.execute(_ADD_VOTES, shape | span | place)
