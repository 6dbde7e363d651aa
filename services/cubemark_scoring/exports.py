"""Giving exported results the score, measures and facets that their leaderboard gives them."""

from collections.abc import Iterable, Iterator

from cubemark_schema.base import JsonObject
from cubemark_schema.runs import Result
from cubemark_schema.samples import OVERFLOW
from cubemark_schema.suites import Suite, Task
from cubemark_schema.tracks import track_named
from cubemark_scoring.boards import Boards, place_tasks
from cubemark_scoring.store import EntrantName, StoredResult


def with_scores(
    boards: Boards,
    suite: Suite,
    results: Iterable[tuple[Result, Task | None]],
    wanted_judge: str | None,
    its_tasks: Iterable[Task] = (),
) -> Iterator[Result]:
    """Each result is scored by itself, so it need not be the latest of its task. One with no task stays as it is.

    `its_tasks` has the results' tasks, if some may have left the suite.
    """
    track = track_named(suite.track)
    if not track.score:
        yield from (result for result, _ in results)
        return
    rules, judge = boards.rules(track.name), boards.judge(suite, wanted_judge if track.judged else None)
    tasks = {**place_tasks(rules, list(its_tasks)), **boards.tasks(suite)}
    for result, task in results:
        if task is None:
            yield result
            continue
        place, measures = tasks[task.hash].place, dict.fromkeys(("score", *(each.key for each in track.measures)))
        if result.outcome not in (None, OVERFLOW):
            entrant = EntrantName(result.model, result.provenance)
            stored = StoredResult(entrant, task.hash, result.repeat, result.outcome, result.cost_usd, result.result)
            measures |= rules.figures(tasks, [stored], judge)[0]
        score = measures.pop("score")
        figures: JsonObject = {"counted": place.counted, "cluster": place.cluster, **place.facets, **measures}
        judge_name = judge.name if judge and score is not None else None
        yield result.model_copy(update={"score": score, "judge": judge_name, "figures": figures})
