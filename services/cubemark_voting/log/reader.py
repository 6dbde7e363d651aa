"""Reading the vote log as arrays, a stretch at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Integer, String, case, cast, func, select
from sqlmodel import col

from cubemark_runtime.storage.database import Database
from cubemark_voting.rating.log import CHOICES
from cubemark_voting.tables import VoteRow

STRETCH = 50_000

LOGGED = np.dtype(
    [
        ("id", "i8"),
        ("voter", "i8"),
        ("address", "i8"),
        ("left_id", "i4"),
        ("right_id", "i4"),
        ("milliseconds", "i4"),
        ("choice", "i1"),
        ("cast_here", "?"),
        ("imported", "?"),
    ]
)
"""`choice` is a place in CHOICES, and `cast_here` says whether the vote was cast in the suite that is reading."""

Logged = NDArray[np.void]


def read_stretches(database: Database, pool: str, suite: str, after: int, until: int) -> Iterator[Logged]:
    """A pool's votes with ids above `after` and up to `until`, in order. `order` says how far is safe."""
    vote_id = col(VoteRow.id)
    fields: dict[str, Any] = {
        "id": vote_id,
        "voter": col(VoteRow.voter),
        "address": col(VoteRow.address),
        "left_id": col(VoteRow.left_id),
        "right_id": col(VoteRow.right_id),
        "milliseconds": cast(func.round((col(VoteRow.cast_at) - col(VoteRow.served_at)) * 1000), Integer),
        "choice": case({choice: number for number, choice in enumerate(CHOICES)}, value=col(VoteRow.choice)),
        "cast_here": case((col(VoteRow.suite) == suite, 1), else_=0),
        "imported": case((col(VoteRow.source).is_(None), 0), else_=1),
    }
    rows = select(*(value.label(name) for name, value in fields.items())).where(col(VoteRow.pool) == pool)
    while after < until:
        stretch = rows.where(vote_id > after, vote_id <= until).order_by(vote_id).limit(STRETCH).subquery()
        # One text for each column, rather than a Python object for each cell, which would starve the request threads.
        columns = select(*(func.aggregate_strings(cast(column, String), ",") for column in stretch.c))
        with database.connect() as connection:
            texts = connection.execute(columns).one()
        if texts[0] is None:
            return
        votes = np.empty(texts[0].count(",") + 1, LOGGED)
        for name, text in zip(fields, texts, strict=True):
            votes[name] = np.fromstring(text, np.int64, sep=",")
        votes = votes[np.argsort(votes["id"], kind="stable")]
        after = int(votes["id"][-1])
        yield votes
