"""What the routes of every track need of the request at hand."""

from typing import Any

from flask import current_app
from pydantic import Field

from cubemark_runtime.auth.access import require_key
from cubemark_schema.suites import Suite
from cubemark_scoring.boards import Boards

JUDGE_FIELD: Any = Field(
    default=None, description="A judge's id or name, or `none`. By default, the one that has scored most."
)


def current_boards() -> Boards:
    boards: Boards = current_app.extensions["boards"]
    return boards


def guard_tasks(suite: Suite) -> None:
    """Call before showing anything finer than an aggregate, or even whether a task exists."""
    if suite.private:
        require_key("admin")
