"""The puzzle track in a run: one question, one answer, no tools and no repair."""

from functools import lru_cache

from cubemark_generation.tracks.base import GenerationPart, ask_once
from cubemark_generation.tracks.puzzle.suites import LISTING, read_generated, read_suite
from cubemark_schema.base import JsonObject
from cubemark_schema.models import Picture, Prompt
from cubemark_schema.puzzle.puzzles import CopyPuzzle
from cubemark_schema.suites import Suite, Task
from cubemark_tracks.puzzle import prompts
from cubemark_tracks.puzzle.answers import write_answer
from cubemark_tracks.puzzle.solving import BASELINES, best_answer
from cubemark_tracks.puzzle.track import PART as RULE
from cubemark_tracks.puzzle.track import puzzle_of


def first_prompt(_conditions: JsonObject, task: Task) -> Prompt:
    return Prompt(user=task.prompt, pictures=_pictures(puzzle_of(task).model_dump_json()) if captions(task) else ())


def captions(task: Task) -> list[str]:
    return prompts.captions(puzzle_of(task))


def mock_names(_suite: Suite) -> list[str]:
    return ["good", *BASELINES]


def mock_reply(name: str, _conditions: JsonObject, task: Task) -> str:
    if name == "good":
        return write_answer(best_answer(puzzle_of(task, with_solution=True)))
    return write_answer(BASELINES[name](puzzle_of(task)))


@lru_cache(maxsize=256)
def _pictures(puzzle_json: str) -> tuple[Picture, ...]:
    """A task's pictures are wanted for its estimate and for each model. They take about 100 kB."""
    from cubemark_tracks.puzzle.pictures import pictures

    return pictures(CopyPuzzle.model_validate_json(puzzle_json))


PART = GenerationPart(
    LISTING.read,
    read_suite,
    first_prompt,
    ask_once(RULE, first_prompt),
    mock_names,
    mock_reply,
    captions=captions,
    read_generated=read_generated,
)
