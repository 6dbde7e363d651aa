"""Leaderboards as CSV."""

from typing import Any

from flask import Response

from cubemark_schema.display.boards import Leaderboard, board_csv

CSV_RESPONSE: dict[Any, Any] = {
    200: {"description": "UTF-8, with a header row.", "content": {"text/csv": {"schema": {"type": "string"}}}}
}


def download_leaderboard(board: Leaderboard) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{board.suite}-leaderboard.csv"'}
    return Response(board_csv(board), mimetype="text/csv", headers=headers)
