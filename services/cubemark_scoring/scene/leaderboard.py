"""A scene suite's leaderboard under one judge, from its entrants' scenes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import get_args

from cubemark_schema.samples import count_outcomes
from cubemark_schema.scene.boards import JudgeName, SceneLeaderboard, SceneRow
from cubemark_schema.scene.cases import Family
from cubemark_schema.scene.runs import Abilities
from cubemark_schema.suites import Suite
from cubemark_scoring.ranks import ranked
from cubemark_scoring.scene.entries import Entry
from cubemark_scoring.scene.published import PUBLISHED
from cubemark_tracks.bootstrap import Observation, bootstrap_interval
from cubemark_tracks.scene.rules import RULE_SET


def make_row(task_count: int, entries: Sequence[Entry]) -> SceneRow:
    """Every case weighs the same, however many samples it has."""
    tasks = [entry.task.id for entry in entries]
    shown = [entry.summary() for entry in entries]

    def by_case(values: Iterable[float | None]) -> dict[str, float]:
        known = defaultdict(list)
        for task, value in zip(tasks, values, strict=True):
            if value is not None:
                known[task].append(value)
        return {task: fmean(known[task]) for task in sorted(known)}

    def mean(values: Iterable[float | None]) -> float | None:
        cases = by_case(values)
        return fmean(cases.values()) if cases else None

    def cost(values: Sequence[float | None]) -> float | None:
        return None if None in values else mean(values)

    unjudged = sum(each.partial for each in shown)
    scores = {} if unjudged else by_case(each.score for each in shown)
    interval = bootstrap_interval(Observation(score, task) for task, score in scores.items())
    families = {family: mean(each.families.get(family) for each in shown) for family in get_args(Family)}
    outcomes = count_outcomes(each.outcome for each in shown)
    return SceneRow(
        **entries[0].sample.entrant._asdict(),
        rank=None,
        score=fmean(scores.values()) if scores else None,
        partial_score=mean(entry.structural.score if entry.structural else 0 for entry in entries) or 0,
        lower=interval.lower,
        upper=interval.upper,
        partial=unjudged > 0,
        unjudged=unjudged,
        comparable=all(entry.best.comparable for entry in entries if entry.best),
        detailed=mean(each.detailed for each in shown) or 0,
        overview=None if unjudged else mean(each.overview for each in shown),
        physical_safety=mean(each.physical_safety for each in shown) or 0,
        structural=mean(each.structural for each in shown),
        families={family: score for family, score in families.items() if score is not None},
        samples=len(shown),
        coverage=len(set(tasks)) / task_count,
        outcomes=outcomes,
        abilities=_in_common([each.abilities for each in shown if each.abilities]),
        cost_per_task_usd=cost([each.cost_usd for each in shown]),
        judge_cost_per_task_usd=None
        if unjudged
        else cost([e.judged.judge_cost_usd if e.judged else 0 for e in entries]),
        on_frontier=False,
    )


def make_board(suite: Suite, judge: JudgeName | None, rows: Sequence[SceneRow]) -> SceneLeaderboard:
    def order(row: SceneRow) -> tuple[object, ...]:
        unjudged = row.partial or not judge
        return (
            unjudged,
            row.coverage < 1,
            -(row.partial_score if unjudged else row.score or 0),
            row.model,
            row.provenance,
        )

    ordered = sorted(rows, key=order)
    return SceneLeaderboard(
        suite=suite.name,
        description=suite.description,
        fingerprint=suite.fingerprint,
        private=suite.private,
        demo=suite.demo,
        task_count=suite.task_count,
        rule_set=RULE_SET,
        judge=judge,
        judges=[],
        rows=ranked(ordered, lambda row: row.comparable) if judge else ordered,
        published=PUBLISHED,
    )


def _in_common(abilities: Sequence[Abilities]) -> Abilities | None:
    kept = {name: all(getattr(each, name) for each in abilities) for name in Abilities.model_fields}
    return Abilities(**kept) if abilities else None
