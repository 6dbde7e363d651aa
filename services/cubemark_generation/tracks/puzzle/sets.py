"""Generated puzzles as files: a suite to test with, or examples to train on."""

import json
from collections.abc import Iterable, Iterator

from cubemark_generation.suites.files import MAX_FILE_BYTES
from cubemark_schema.errors import TooLarge
from cubemark_schema.puzzle.puzzles import Puzzle
from cubemark_schema.text.reading import MEGABYTE
from cubemark_tracks.puzzle.answers import write_answer
from cubemark_tracks.puzzle.pictures import pictures
from cubemark_tracks.puzzle.prompts import prompt
from cubemark_tracks.puzzle.solving import best_answer


def puzzle_suite_lines(puzzles: Iterable[tuple[str, Puzzle]], *, private: bool) -> Iterator[str]:
    """A suite file. Its values are written as JSON, which YAML reads, so the bytes depend on no library."""
    yield f"track: puzzle\nprivate: {json.dumps(private)}\npuzzles:\n"
    size = 100
    for count, (task_id, puzzle) in enumerate(puzzles):
        keys = sorted(puzzle.model_dump(exclude_none=True).items(), key=lambda pair: pair[0] == "solution")
        text = f"  - id: {task_id}\n" + "".join(f"    {key}: {_compact(value)}\n" for key, value in keys)
        if (size := size + len(text)) > MAX_FILE_BYTES:
            raise TooLarge(
                f"A suite file may have {MAX_FILE_BYTES // MEGABYTE} MB, which the first {count:,} of these puzzles "
                "fill. Lower --count, or write each --family or --level to a file of its own."
            )
        yield text


def puzzle_training_lines(puzzles: Iterable[tuple[str, Puzzle]]) -> Iterator[str]:
    """For each puzzle, a line of JSON with Chat Completions messages: the prompt as a run sends it, and a solution."""
    for task_id, puzzle in puzzles:
        parts: list[dict[str, object]] = []
        for picture in pictures(puzzle):
            parts += [
                {"type": "text", "text": picture.caption},
                {"type": "image_url", "image_url": {"url": picture.url}},
            ]
        messages = [
            {
                "role": "user",
                "content": [{"type": "text", "text": prompt(puzzle)}, *parts] if parts else prompt(puzzle),
            },
            {"role": "assistant", "content": write_answer(best_answer(puzzle))},
        ]
        yield json.dumps({"id": task_id, "family": puzzle.family, "level": puzzle.level, "messages": messages}) + "\n"


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ": "))
