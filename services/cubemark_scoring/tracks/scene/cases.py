"""Every agent's scenes, case by case. This is stored, so that a page scores only the scenes that it shows."""

from collections import defaultdict
from typing import NamedTuple

from cubemark_schema.base import Provenance
from cubemark_schema.boards import JudgeName
from cubemark_schema.scene.boards import SceneEntry
from cubemark_schema.suites import Suite
from cubemark_scoring.boards import Boards, judge_key
from cubemark_scoring.store import EntrantName
from cubemark_scoring.tracks.scene.boards import SceneBoardRules


class CaseSummary(NamedTuple):
    order: list[tuple[str, Provenance, int]]
    """The model, provenance and repeat of each sample, best first."""
    scene_count: int
    best: SceneEntry | None
    """Of the samples that saved a scene."""


def scene_rules(boards: Boards) -> SceneBoardRules:
    rules = boards.rules("scene")
    assert isinstance(rules, SceneBoardRules)
    return rules


def summarise_cases(boards: Boards, suite: Suite, judge: JudgeName | None) -> dict[str, CaseSummary]:
    """By the case's id. A case with no sample is left out."""

    def entries_of(entrant: EntrantName) -> list[SceneEntry]:
        scenes = scene_rules(boards).scenes(boards.tasks(suite), boards.results(suite, entrant), judge)
        return [scene.summary() for scene in scenes]

    def summarise() -> dict[str, CaseSummary]:
        revisions, by_case = dict(sorted(boards.store.revisions(suite.conditions_hash).items())), defaultdict(list)
        found = boards.of_entrants(suite, f"scenes {judge_key(judge)}", list[SceneEntry], entries_of, revisions)
        for entry in best_first([entry for own in found.values() for entry in own], judge):
            by_case[entry.task_id].append(entry)
        return {task_id: _summary(entries) for task_id, entries in by_case.items()}

    return boards.of_suite(suite, f"cases {judge_key(judge)}", dict[str, CaseSummary], summarise)


def best_first(entries: list[SceneEntry], judge: JudgeName | None) -> list[SceneEntry]:
    """Under a judge, scenes that still wait for it come last. With no judge, `layout` decides if the case has one."""
    if judge:
        return sorted(entries, key=lambda entry: (entry.partial, -entry.score))
    return sorted(entries, key=lambda entry: -(entry.score if entry.layout is None else entry.layout))


def update_summaries(boards: Boards, suite: Suite) -> None:
    summarise_cases(boards, suite, boards.judge(suite, None))


def _summary(entries: list[SceneEntry]) -> CaseSummary:
    saved = [entry for entry in entries if entry.scene_id]
    return CaseSummary(
        [(each.model, each.provenance, each.repeat) for each in entries], len(saved), next(iter(saved), None)
    )
