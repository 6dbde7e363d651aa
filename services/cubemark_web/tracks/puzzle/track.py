"""The puzzle track's part in the site: its families and puzzles, and every model's answer to one puzzle."""

from base64 import b64encode
from functools import cache
from urllib.parse import urlencode

from flask import Blueprint, render_template, request

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.errors import NotFound
from cubemark_schema.paging import MAX_LONG_LIMIT
from cubemark_schema.puzzle.boards import PuzzleAnswers, PuzzleTallies, PuzzleTally
from cubemark_schema.puzzle.puzzles import SUITE_LEVELS, FamilyName
from cubemark_schema.tracks import PUZZLE
from cubemark_tracks.puzzle import prompts
from cubemark_tracks.puzzle.checking import check_boxes
from cubemark_tracks.puzzle.families import FAMILIES
from cubemark_tracks.puzzle.generator import generate
from cubemark_web.boards import visible_suite
from cubemark_web.choices import chosen_offset
from cubemark_web.tracks import HomeExample, WebPart
from cubemark_web.tracks.puzzle.figures import Figure, answer_figure, puzzle_figure
from cubemark_web.visitor import api

blueprint = Blueprint("puzzle", __name__)

ANSWERS_PER_PAGE = 24
_RESULTS = "/api/v1/results/puzzle"
_PICTURED = ("puzzle-pictures", "copy-3-1")
"""The suite and the task of the example of `copy`. The API draws pictures only of a suite's tasks."""


@blueprint.get("/puzzle")
def show() -> str:
    suite, names = visible_suite(PUZZLE, request.args.get("suite") or PUZZLE.main_suite)
    listed = api(ScoringClient).fetch_whole(PuzzleTallies, "puzzles", _RESULTS, MAX_LONG_LIMIT, suite=suite.name)
    groups: dict[tuple[FamilyName, int], list[PuzzleTally]] = {}
    for tally in listed.puzzles:
        groups.setdefault((tally.family, tally.level or 0), []).append(tally)
    return render_template(
        "tracks/puzzle/families.html",
        families=FAMILIES,
        levels=SUITE_LEVELS,
        examples={"pack": _example("pack"), "pipes": _example("pipes")},
        pictured={"address": _picture_url(*_PICTURED, 1), "figure": puzzle_figure(_answers(*_PICTURED, 1).puzzle)},
        suite=suite.name,
        names=names,
        groups=sorted(groups.items()),
    )


@blueprint.get("/puzzle/answers")
def show_answers() -> str:
    suite, task = request.args.get("suite") or PUZZLE.main_suite, request.args.get("task")
    if not task:
        raise NotFound("This address names no puzzle. The puzzles page lists them.")
    offset, model = chosen_offset(), request.args.get("model") or None
    found = _answers(suite, task, ANSWERS_PER_PAGE, offset, model)
    return render_template(
        "tracks/puzzle/answers.html",
        track=PUZZLE,
        found=found,
        model=model,
        family=FAMILIES[found.puzzle.family],
        prompt=prompts.prompt(found.puzzle),
        pictures=[
            (_picture_source(found, number), caption)
            for number, caption in enumerate(prompts.captions(found.puzzle), 1)
        ],
        given=puzzle_figure(found.puzzle),
        answer_figure=answer_figure,
        offset=offset,
        page_size=ANSWERS_PER_PAGE,
    )


def _answers(suite: str, task: str, limit: int, offset: int = 0, model: str | None = None) -> PuzzleAnswers:
    path = f"{_RESULTS}/answers"
    return api(ScoringClient).fetch(
        PuzzleAnswers, path, suite=suite, task=task, model=model, limit=limit, offset=offset
    )


def _picture_url(suite: str, task: str, number: int) -> str:
    return f"/api/v1/suites/{suite}/picture?{urlencode({'task': task, 'number': number})}"


def _picture_source(found: PuzzleAnswers, number: int) -> str:
    """The operator's cookie means nothing to the API, so a private suite's picture is put in the page itself."""
    if not found.private:
        return _picture_url(found.suite, found.task_id, number)
    png = api(GenerationClient).picture(found.suite, found.task_id, number)
    return f"data:image/png;base64,{b64encode(png).decode()}"


@cache
def _example(family: FamilyName) -> tuple[Figure, Figure]:
    """A puzzle and its solution. It is a training example, so it gives away no puzzle of any test."""
    puzzle = next(generate("example", family, 3, training=True))
    return puzzle_figure(puzzle), answer_figure(puzzle, check_boxes(puzzle, puzzle.solution or [])[1].owned)


PART = WebPart(
    blueprints=[blueprint],
    links={"Puzzles": "puzzle.show"},
    invitation=("See the puzzles", "puzzle.show"),
    task_page="puzzle.show_answers",
    example=lambda _board: HomeExample(_picture_url(*_PICTURED, 1)),
)
