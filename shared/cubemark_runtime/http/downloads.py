"""Leaderboards as CSV."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from flask import Response

from cubemark_schema.base import Shape
from cubemark_schema.display.boards import Leaderboard, board_csv
from cubemark_schema.text.csv_text import write_csv

_LEADING = ("model", "provenance", "rank", "rating", "score", "lower", "upper")

CSV_RESPONSE: dict[Any, Any] = {
    200: {"description": "UTF-8, with a header row.", "content": {"text/csv": {"schema": {"type": "string"}}}}
}


def download_leaderboard(board: Leaderboard) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{board.suite}-leaderboard.csv"'}
    return Response(board_csv(board), mimetype="text/csv", headers=headers)


def leaderboard_csv(
    suite: str, rows: Sequence[Shape], columns: Sequence[str], conditions: Mapping[str, object]
) -> Response:
    """Each row ends with its suite and `conditions`, so that it keeps its meaning when pasted among others."""
    shared, file = {"suite": suite, **conditions}, io.StringIO()
    write_csv(file, [*columns, *shared], (row.model_dump(mode="json", include=set(columns)) | shared for row in rows))
    headers = {"Content-Disposition": f'attachment; filename="{suite}-leaderboard.csv"'}
    return Response(file.getvalue(), mimetype="text/csv", headers=headers)


def columns_of(row: type[Shape], *, without: Sequence[str] = ()) -> list[str]:
    """A field that holds a mapping is one cell of JSON."""
    return [name for name in dict.fromkeys([*_LEADING, *row.model_fields]) if name in row.model_fields.keys() - without]
