"""A model's wrong answers on a suite, and where one task stands among them."""

from bisect import bisect_left, bisect_right

from cubemark_schema.boards import Mistake, Mistakes, MistakesQuery
from cubemark_schema.errors import NotFound
from cubemark_schema.samples import Outcome
from cubemark_schema.suites import Suite
from cubemark_scoring.boards import Boards, judge_key
from cubemark_scoring.store import EntrantName

_Wrong = tuple[int, int, Outcome]
"""The task's position in the suite, the repeat and the outcome."""
_Answers = tuple[int, list[tuple[str, int, Outcome]]]
"""How many answers an entrant has, and the wrong ones by their task's id. A reordered suite keeps its fingerprint."""


def find_mistakes(boards: Boards, suite: Suite, query: MistakesQuery) -> Mistakes:
    judge, tasks = boards.judge(suite, None), list(boards.tasks(suite).values())

    def read(entrant: EntrantName) -> _Answers:
        samples = [each for result in boards.results(suite, entrant) for each in boards.samples(suite, [result], judge)]
        missed = [each for each in samples if each.score is not None and each.score < 1]
        return len(samples), [(each.task_id, each.repeat, each.outcome) for each in missed]

    def mistake(found: _Wrong) -> Mistake:
        placed = tasks[found[0]]
        return Mistake(task_id=placed.task.id, repeat=found[1], outcome=found[2], facets=dict(placed.place.facets))

    own = {each: at for each, at in boards.store.revisions(suite.conditions_hash).items() if each.model == query.model}
    answers = boards.of_entrants(suite, f"mistakes {judge_key(judge)}", _Answers, read, own).values()
    if not (answered := sum(count for count, _ in answers)):
        raise NotFound(f"{query.model[:80]!r} has no results on {suite.name}. Its leaderboard lists those that do.")
    positions = {placed.task.id: position for position, placed in enumerate(tasks)}
    wrong = sorted((positions[task], repeat, outcome) for _, missed in answers for task, repeat, outcome in missed)
    position = positions.get(query.task or "", -1)
    before, after = (
        cut(wrong, (position, query.repeat), key=lambda each: each[:2]) for cut in (bisect_left, bisect_right)
    )
    return Mistakes(
        suite=suite.name,
        model=query.model,
        answered=answered,
        wrong=len(wrong),
        unusable=sum(outcome != "succeeded" for *_, outcome in wrong),
        mistakes=[mistake(each) for each in wrong[query.offset : query.end]],
        number=after if after > before else None,
        previous=mistake(wrong[before - 1]) if before else None,
        following=mistake(wrong[after]) if after < len(wrong) else None,
    )
