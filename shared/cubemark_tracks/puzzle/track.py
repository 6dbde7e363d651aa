"""The puzzle track's scoring rule: a reply scores 1 if its answer meets the puzzle's rule."""

from typing import Any

from pydantic import TypeAdapter

from cubemark_schema.puzzle.puzzles import Puzzle
from cubemark_schema.puzzle.results import PuzzleFault, PuzzleResult
from cubemark_schema.suites import Task
from cubemark_tracks.puzzle.checking import read_and_check
from cubemark_tracks.scoring_rule import CheckedReply, Figures, ScoringRule, TaskPlace

_PUZZLE: TypeAdapter[Puzzle] = TypeAdapter(Puzzle)
_UNKNOWN_LABEL = PuzzleFault(kind="unknown_label", message="The answer uses a label that this puzzle does not have.")
"""What is stored in place of the only fault whose message quotes the reply."""


def puzzle_of(task: Task, *, with_solution: bool = False) -> Puzzle:
    return _PUZZLE.validate_python(task.reference if with_solution else task.reference | {"solution": None})


def check(task: Task, reply: str | None, _cut_off: bool = False) -> CheckedReply:
    found, answer = read_and_check(puzzle_of(task), reply or "")
    result = PuzzleResult(
        solved=found.solved,
        partial=found.partial,
        faults=[_UNKNOWN_LABEL if fault.kind == "unknown_label" else fault for fault in found.faults],
        answer=answer and {label: sorted(cells) for label, cells in answer.owned.items() if cells},
    )
    return CheckedReply(result, None if answer else "no_answer", found.reason)


def figures(result: dict[str, Any]) -> Figures:
    return {"score": float(result["solved"]), "partial": result["partial"]}


def place(task: Task) -> TaskPlace:
    reference: dict[str, Any] = task.reference
    facets: dict[str, Any] = {name: reference[name] for name in ("family", "level") if name in reference}
    return TaskPlace(cluster=task.hash, stratum=task.stratum, facets=facets)


PART = ScoringRule("puzzle-checking/1.0", check, figures, place)
