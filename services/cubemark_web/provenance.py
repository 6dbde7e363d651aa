"""The provenance that a visitor has narrowed a leaderboard to."""

from typing import get_args

from flask import request

from cubemark_schema.base import Provenance


def chosen_provenance() -> Provenance | None:
    return next((kind for kind in get_args(Provenance) if kind == request.args.get("provenance")), None)
