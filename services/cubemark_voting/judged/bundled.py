"""A model judge's verdicts going into a bundle of runs, and coming out of one.

Verdicts cannot be recomputed, so each bundle's judge gets a board of its own here, with only that bundle's entrants.
"""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count

from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.judging import ArenaJudge, CheckedPoint, Opinion, PairOpinions, ViewSheetRequest
from cubemark_schema.base import content_hash
from cubemark_schema.run_bundles import (
    BUNDLED_JUDGE_MARK,
    FROM_BUNDLE,
    BundledArenaJudge,
    BundledPair,
    BundledSide,
)
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.tracks import TRACKS
from cubemark_voting.boards import RatedBoards
from cubemark_voting.judged.boards import JudgedBoards, is_bundled
from cubemark_voting.judged.trust import swap_sides
from cubemark_voting.tables import JudgeRow, VerdictRow


def bundled_pairs(
    runtime: Runtime, suite: SuiteWithTasks, labels: Collection[str]
) -> Iterator[tuple[BundledArenaJudge, list[BundledPair]]]:
    """Each judge that has compared any two of these entrants, with those verdicts."""
    boards = JudgedBoards(runtime)
    for judge in boards.judges(suite):
        pairs = [
            BundledPair(
                suite=suite.suite.name,
                judge_id=judge.id,
                task_id=verdict.task_id,
                left=BundledSide(model=verdict.left.model, id=verdict.left.build_id, covered=verdict.covered[0]),
                right=BundledSide(model=verdict.right.model, id=verdict.right.build_id, covered=verdict.covered[1]),
                cut_away="cut_away" in verdict.pictures[0],
                opinions=verdict.opinions,
                made_at=verdict.made_at,
            )
            for verdict in boards.verdicts(suite, judge)
            if verdict.left.model in labels and verdict.right.model in labels
        ]
        if pairs:
            first_labels = boards.first_labels(suite, judge)
            entrants = [label for label in sorted(labels) if not is_bundled(judge) or label in first_labels]
            firsts = {label: first_labels.get(label, label) for label in entrants}
            yield BundledArenaJudge(**dict(judge), first_labels=firsts), pairs


def add_bundled_pairs(
    runtime: Runtime,
    bundle_hash: str,
    suite: SuiteWithTasks,
    judge: BundledArenaJudge,
    pairs: Iterable[BundledPair],
    labels: Mapping[str, str],
) -> tuple[ArenaJudge, int]:
    """Keep the verdicts on what the bundle's own entrants have made here. Returns the judge, and how many those are.

    `labels` has the label here of each label in the bundle. The first verdict on a pair stands.
    """
    task_ids, kind = {task.hash: task.id for task in suite.tasks}, TRACKS[suite.suite.track].makes
    # Of an entrant's repeats that made the same thing, the first is the one that plays.
    contenders = {
        (task_ids[entry.task_hash], entry.slot.model, entry.build_id): entry.contender_id
        for entry in reversed(RatedBoards(runtime).entries(suite))
    }
    here, conditions_hash = _judge_here(runtime, bundle_hash, suite, judge), suite.suite.conditions_hash
    rows = []
    for pair in pairs:
        sides, opinions = (pair.left, pair.right), pair.opinions
        left_id, right_id = (contenders.get((pair.task_id, labels.get(side.model, ""), side.id)) for side in sides)
        if not (left_id and right_id) or left_id == right_id:
            continue
        if left_id > right_id:
            left_id, right_id, sides, opinions = right_id, left_id, sides[::-1], tuple(map(_turned, opinions[::-1]))
        # The pictures' addresses are made here, since a page would load whatever a bundle gave.
        left, right = (ViewSheetRequest(kind=kind, id=side.id, cut_away=pair.cut_away).url for side in sides)
        kept = PairOpinions(opinions=opinions, pictures=(left, right), covered=(sides[0].covered, sides[1].covered))
        row = VerdictRow(
            judge_id=here.id,
            conditions_hash=conditions_hash,
            left_id=left_id,
            right_id=right_id,
            opinions=kept.model_dump(mode="json"),
            made_at=min(max(pair.made_at.timestamp(), 0), time.time()),
        )
        rows.append(row.model_dump())
    if rows:
        first_labels = {labels[there]: first for there, first in judge.first_labels.items() if there in labels}
        first_labels |= JudgedBoards(runtime).first_labels(suite, here)
        key = {"conditions_hash": conditions_hash, "suite": suite.suite.name}
        with runtime.database.write() as session:
            session.merge(JudgeRow(**key, **dict(here), settled=[], first_labels=first_labels))
            session.connection().execute(runtime.database.insert(VerdictRow).on_conflict_do_nothing(), rows)
    return here, len(rows)


def _judge_here(runtime: Runtime, bundle_hash: str, suite: SuiteWithTasks, judge: BundledArenaJudge) -> ArenaJudge:
    judge_id = FROM_BUNDLE + content_hash([bundle_hash, judge.id])[:16]
    known = {each.id: each for each in JudgedBoards(runtime).judges(suite)}
    taken, name = {each.name.casefold() for each in known.values()}, judge.name.removesuffix(BUNDLED_JUDGE_MARK)
    names = (f"{name}{f' #{number}' * (number > 1)}{BUNDLED_JUDGE_MARK}" for number in count(1))
    free = next(each for each in names if each.casefold() not in taken)
    return known.get(judge_id) or ArenaJudge(id=judge_id, name=free, model=judge.model)


def _turned(opinion: Opinion) -> Opinion:
    """The same opinion, with the names of the two sides exchanged."""
    return opinion.model_copy(
        update={
            "shown_first": swap_sides(opinion.shown_first),
            "choice": swap_sides(opinion.choice),
            "points": [CheckedPoint(point=each.point, left=each.right, right=each.left) for each in opinion.points],
        }
    )
