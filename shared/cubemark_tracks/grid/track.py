"""The grid track's scoring rule: a reply scores 1 if its grid has no wrong cell."""

from dataclasses import replace
from operator import ne
from typing import Any

from cubemark_schema.grid.boards import GridReference, GridResult
from cubemark_schema.suites import Task
from cubemark_tracks.grid.rewards import partial_credit
from cubemark_tracks.grid.scores import answered_state, score_answer
from cubemark_tracks.grid.summaries import POOLED_LENGTHS
from cubemark_tracks.grid.worlds import World
from cubemark_tracks.reasoning import without_reasoning
from cubemark_tracks.scoring_rule import CheckedReply, Figures, ScoringRule, TaskPlace


def check(task: Task, reply: str | None, cut_off: bool = False) -> CheckedReply:
    """Thinking is left out before the answer is read. Grid-Bench reads the whole text, so its score is kept too."""
    answer = reply and without_reasoning(reply)
    checked = check_whole_text(task, answer, cut_off)
    if answer == reply:
        return checked
    result, strict = checked.result, check_whole_text(task, reply, cut_off).result
    assert isinstance(result, GridResult)
    assert isinstance(strict, GridResult)
    if not answer:  # It thought and never answered, which is not the same as saying nothing.
        result = result.model_copy(update={"score": result.score.model_copy(update={"answer_status": "invalid"})})
    return replace(checked, result=result.model_copy(update={"grid_bench_score": strict.score}))


def check_whole_text(task: Task, reply: str | None, cut_off: bool = False) -> CheckedReply:
    reference = GridReference.model_validate(task.reference)
    world, final = World(tuple(reference.shape), tuple(reference.values)), tuple(reference.final)
    score, answer = score_answer(world, tuple(reference.initial), final, reply, hit_token_limit=cut_off)
    if score.em:
        return CheckedReply(GridResult(score=score, answer=list(final)))
    if answer is not None:
        result = GridResult(score=score, answer=list(answer))
        return CheckedReply(result, reason=f"Wrong cells: {score.wrong_cells} of {score.total_cells}.")
    failure, public_error = "invalid_state", "The answer is not a valid state."
    if not score.valid_json:
        failure, public_error = "no_json", "The reply does not end with a complete JSON object."
    result = GridResult(score=score.model_copy(update={"score_error": public_error}), answer=None)
    return CheckedReply(result, failure, score.score_error)


def figures(result: dict[str, Any]) -> Figures:
    """An invalid answer has no changed cell right. Leaving it out would favour a model that answers only easy tasks."""
    score = result["score"]
    return {
        "score": float(score["em"]),
        "forgiving_score": float(score["forgiving_em"]),
        "changed_cell_accuracy": (score["changed_cell_accuracy"] or 0.0) if score["changed_cells"] else None,
        "grid_bench_score": float((result.get("grid_bench_score") or score)["em"]),
        "partial": partial_credit(score["wrong_cells"], score["changed_cells"]),
    }


def quick_figures(task: Task, reply: str) -> Figures:
    reference: dict[str, Any] = task.reference
    world, final = World(tuple(reference["shape"]), tuple(reference["values"])), reference["final"]
    answer = answered_state(world, without_reasoning(reply))
    if answer is None or list(answer) == final:
        return dict.fromkeys(("score", "partial"), float(answer is not None))
    wrong_cells, changed_cells = sum(map(ne, answer, final)), sum(map(ne, reference["initial"], final))
    return {"score": 0.0, "partial": partial_credit(wrong_cells, changed_cells)}


def place(task: Task) -> TaskPlace:
    reference: dict[str, Any] = task.reference
    family, dimension, workload = reference["family"], len(reference["shape"]), reference["workload"]
    facets = {"history_length": len(reference["events"]), "family": family, "dimension": dimension}
    return TaskPlace(
        cluster=reference["trajectory"],
        stratum=f"{family} {dimension} {workload}",
        facets=facets if workload is None else facets | {"workload": workload},
        counted=len(reference["events"]) in POOLED_LENGTHS,
    )


_WHOLE_TEXT = ScoringRule("spatial-worlds-scoring/1.0", check_whole_text, figures, place)
PART = ScoringRule(f"{_WHOLE_TEXT.name}, thinking left out", check, figures, place, [_WHOLE_TEXT], quick_figures)
