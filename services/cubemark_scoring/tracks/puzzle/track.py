"""The puzzle track's part in scoring, with the routes of the answers behind its leaderboard."""

from collections import Counter

from flask import Response
from pydantic import Field

from cubemark_runtime.http.paging import respond_with_page
from cubemark_runtime.http.service import OPTIONAL_KEY, public_api
from cubemark_schema.paging import LongPaging, Paging
from cubemark_schema.puzzle.boards import PuzzleAnswer, PuzzleAnswers, PuzzleTallies, PuzzleTally
from cubemark_schema.puzzle.results import PuzzleResult
from cubemark_schema.suites import Suite
from cubemark_schema.tracks import PUZZLE
from cubemark_scoring.boards import Boards
from cubemark_scoring.current import guarded_suite
from cubemark_scoring.store import EntrantName
from cubemark_scoring.track_parts import ScoringPart
from cubemark_scoring.tracks.puzzle.boards import PuzzleBoardRules
from cubemark_tracks.puzzle.track import puzzle_of

api = public_api("puzzle results", __name__)


_Counts = tuple[dict[str, int], dict[str, int]]
"""By task: the answers, and those that solve it."""


class PuzzlesQuery(LongPaging):
    suite: str = Field(default=PUZZLE.main_suite, description="A puzzle suite's name.")


class PuzzleAnswersQuery(Paging):
    suite: str = Field(default=PUZZLE.main_suite, description="A puzzle suite's name.")
    task: str = Field(description="A puzzle's id.")
    model: str | None = Field(default=None, description="Only this model's answers.")


@api.get("/results/puzzle", responses={200: PuzzleTallies}, security=OPTIONAL_KEY)
def list_puzzles(query: PuzzlesQuery) -> Response:
    """List a suite's puzzles, with how often each was solved

    A private suite's need an `admin` key.
    """
    boards, suite, _ = guarded_suite(query.suite, PUZZLE)
    answered, solved = _stored_counts(boards, suite)
    puzzles = [
        PuzzleTally.model_validate(
            {"level": None, **placed.place.facets}
            | {"task_id": placed.task.id, "answers": answered.get(task_hash, 0), "solved": solved.get(task_hash, 0)}
        )
        for task_hash, placed in boards.tasks(suite).items()
    ]
    return respond_with_page(PuzzleTallies(suite=suite.name, puzzles=puzzles), "puzzles", query)


@api.get("/results/puzzle/answers", responses={200: PuzzleAnswers}, security=OPTIONAL_KEY)
def list_puzzle_answers(query: PuzzleAnswersQuery) -> Response:
    """List models' answers to a puzzle, with their faults

    A private suite's need an `admin` key.
    """
    boards, suite, _ = guarded_suite(query.suite, PUZZLE)
    placed = boards.task(suite, query.task)
    answers = [
        PuzzleAnswer(
            **each.entrant._asdict(),
            repeat=each.repeat,
            outcome=each.outcome,
            cost_usd=each.cost_usd,
            result=PuzzleResult.model_validate(each.result),
        )
        for each in boards.results_of_task(suite, placed)
        if query.model in (None, each.entrant.model)
    ]
    answers.sort(key=lambda each: (each.provenance == "demo", not each.result.solved, -each.result.partial))
    whole = PuzzleAnswers(
        suite=suite.name, task_id=query.task, private=suite.private, puzzle=puzzle_of(placed.task), answers=answers
    )
    return respond_with_page(whole, "answers", query)


def _stored_counts(boards: Boards, suite: Suite) -> _Counts:
    return boards.of_suite(suite, "solved", _Counts, lambda: _count_answers(boards, suite))


def _count_answers(boards: Boards, suite: Suite) -> _Counts:
    """It adds up each entrant's stored outcomes, so a new result has only its own entrant's read again."""

    def outcomes(entrant: EntrantName) -> list[tuple[str, bool]]:
        return [
            (each.task_hash, bool(each.result and each.result["solved"])) for each in boards.results(suite, entrant)
        ]

    revisions = boards.store.revisions(suite.conditions_hash)
    models = {entrant: revision for entrant, revision in revisions.items() if entrant.provenance != "demo"}
    found = boards.of_entrants(suite, "solved", list[tuple[str, bool]], outcomes, models)
    answers = [answer for own in found.values() for answer in own]
    return dict(Counter(task for task, _ in answers)), dict(Counter(task for task, solved in answers if solved))


PART = ScoringPart(PuzzleBoardRules, blueprints=[api], summarise=_stored_counts)
