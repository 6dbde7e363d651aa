"""Results task by task, and what each wrong answer amounts to."""

from collections.abc import Sequence
from functools import lru_cache

from cubemark_schema.grid.boards import GridAnswer, GridAnswers, GridReference, GridResult, GridTaskResult
from cubemark_schema.grid.scores import Diagnosis
from cubemark_scoring.board_rules import PlacedTask, Tasks
from cubemark_scoring.store import StoredResult
from cubemark_tracks.grid.diagnosis import diagnose, wrong_cells
from cubemark_tracks.grid.worlds import State, World

LONGEST_SEARCHED_HISTORY = 256
"""The search for a skipped event takes quadratic time, and a visitor is waiting."""


def task_results(tasks: Tasks, results: Sequence[StoredResult]) -> list[GridTaskResult]:
    listed = []
    for result in results:
        task, score = tasks[result.task_hash], GridResult.model_validate(result.result).score
        listed.append(
            GridTaskResult(
                task_id=task.task.id,
                trajectory=task.place.cluster,
                family=str(task.place.facets["family"]),
                dimension=int(task.place.facets["dimension"]),
                history_length=int(task.place.facets["history_length"]),
                provenance=result.entrant.provenance,
                repeat=result.repeat,
                outcome=result.outcome,
                em=score.em,
                wrong_cells=score.wrong_cells,
            )
        )
    return sorted(listed, key=lambda result: (result.task_id, result.provenance, result.repeat))


def diagnosed_answers(suite: str, task: PlacedTask, results: Sequence[StoredResult]) -> GridAnswers:
    return GridAnswers(
        suite=suite,
        task_id=task.task.id,
        trajectory=task.place.cluster,
        history_length=int(task.place.facets["history_length"]),
        answers=[_answer(task, result) for result in results],
    )


def _answer(task: PlacedTask, result: StoredResult) -> GridAnswer:
    given = GridResult.model_validate(result.result)
    return GridAnswer(
        **result.entrant._asdict(),
        repeat=result.repeat,
        outcome=result.outcome,
        score=given.score,
        answer=given.answer,
        diagnosis=None if given.answer is None or given.score.em else _diagnosis(task, tuple(given.answer)),
    )


@lru_cache(512)
def _diagnosis(task: PlacedTask, answer: State) -> Diagnosis:
    reference = GridReference.model_validate(task.task.reference)
    world, initial = World(tuple(reference.shape), tuple(reference.values)), tuple(reference.initial)
    if len(reference.events) <= LONGEST_SEARCHED_HISTORY:
        return diagnose(reference.family, world, initial, reference.events, answer)
    cells = wrong_cells(world, initial, tuple(reference.final), answer)
    return Diagnosis(cause="not_searched", earlier_prefixes=[], skipped_events=[], wrong_cells=cells)
