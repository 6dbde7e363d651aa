"""What the routes of every track need of the request at hand."""

from typing import Any

from flask import current_app
from pydantic import Field

from cubemark_runtime.auth.access import require_key
from cubemark_schema.boards import JudgeName
from cubemark_schema.suites import Suite
from cubemark_schema.tracks import Track
from cubemark_scoring.boards import Boards

JUDGE_FIELD: Any = Field(
    default=None, description="A judge's id or name, or `none`. By default, the one that has scored most."
)


def current_boards() -> Boards:
    boards: Boards = current_app.extensions["boards"]
    return boards


def guarded_suite(
    name: str, track: Track | None = None, judge: str | None = None
) -> tuple[Boards, Suite, JudgeName | None]:
    """Find a suite and its judge, for a route that shows anything finer than an aggregate, even whether a task exists.

    A private suite needs an `admin` key, which is checked before the judge is looked for.
    """
    boards = current_boards()
    suite = boards.suite(name, track)
    if suite.private:
        require_key("admin")
    return boards, suite, boards.judge(suite, judge)
