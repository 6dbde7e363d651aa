"""Storing a judge's verdicts, and making its board from them."""

import time
from collections import Counter, defaultdict
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import func, select
from sqlmodel import col

from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.judging import (
    ArenaJudge,
    NewVerdict,
    PairOpinions,
    PairsRequest,
    PairsToJudge,
    PairToJudge,
    PairVerdict,
)
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.comparisons import SuiteFigures
from cubemark_schema.errors import NotFound
from cubemark_schema.run_bundles import FROM_BUNDLE
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.tracks import TRACKS
from cubemark_voting.blind_pass.passes import POOL as BLIND_PASS_POOL
from cubemark_voting.boards import RatedBoards
from cubemark_voting.entries import ArenaEntry, EntryStore
from cubemark_voting.judged.schedule import Schedule
from cubemark_voting.judged.trust import VoteCounts, measure_trust, outcome, swap_sides
from cubemark_voting.leaderboard import rated_board
from cubemark_voting.log.pools import suite_pool
from cubemark_voting.rating.differences import rating_difference
from cubemark_voting.rating.pairing import PairIds, pair_ids
from cubemark_voting.rulings import Rulings
from cubemark_voting.tables import JudgeRow, VerdictRow, VoteRow

LATEST_VOTES = 200_000
"""A judge is compared with at most this many of people's votes."""
USUAL_GAMES_PER_TASK = 1.5
"""The games that an entrant usually needs, by the simulation in benchmarks/evidence.py. Only estimates use it."""


def is_bundled(judge: ArenaJudge) -> bool:
    return judge.id.startswith(FROM_BUNDLE)


class JudgedBoards:
    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._boards = RatedBoards(runtime)

    def judges(self, suite: SuiteWithTasks) -> list[ArenaJudge]:
        """The judges that have worked under the suite's conditions."""
        query = select(col(JudgeRow.id), col(JudgeRow.name), col(JudgeRow.model)).order_by(col(JudgeRow.name))
        with self._database.connect() as connection:
            rows = connection.execute(query.filter_by(conditions_hash=suite.suite.conditions_hash))
            return list({row.id: ArenaJudge(**row._asdict()) for row in rows}.values())

    def find(self, suite: SuiteWithTasks, name: str) -> ArenaJudge:
        """Find a judge by its id, name or model. This home's own judges come before those of bundles."""
        judges = self.judges(suite)
        for field in ("id", "name", "model"):
            found = [judge for judge in judges if getattr(judge, field).casefold() == name.strip().casefold()]
            found = [judge for judge in found if not is_bundled(judge)] or found
            if len(found) == 1:
                return found[0]
        known = ", ".join(f"{judge.name} ({judge.id})" for judge in judges)
        cure = f"Choose from {known}." if known else f"Run `cubemark arena judge {suite.suite.name} --judge NAME`."
        how_many = "More than one" if found else "No"
        raise NotFound(f"{how_many} judge named {name[:80]!r} has compared the pairs of {suite.suite.name}. {cure}")

    def first_labels(self, suite: SuiteWithTasks, judge: ArenaJudge) -> dict[str, str]:
        query = select(col(JudgeRow.first_labels)).filter_by(id=judge.id, conditions_hash=suite.suite.conditions_hash)
        with self._database.connect() as connection:
            return {now: first for labels in connection.scalars(query) for now, first in labels.items()}

    def next_pairs(self, suite: SuiteWithTasks, request: PairsRequest) -> PairsToJudge:
        """Choose the next pairs to judge. If none is left, the contenders that could play are recorded as settled."""
        place = {"conditions_hash": suite.suite.conditions_hash, "suite": suite.suite.name}
        key: dict[str, Any] = {"id": request.judge.id, **place}
        with self._database.read() as session:
            settled = set(row.settled if (row := session.get(JudgeRow, key)) else ())
        schedule, _ = self._schedule(suite, request.judge)
        retired = Rulings(self._database).exclusions().models
        every = schedule.open_games(settled, set(request.skip))
        open_games = {models: games for models, games in every.items() if retired.isdisjoint(models)}
        games = schedule.choose(open_games, request.count)
        if request.count:
            if not games and not request.skip:
                playing = [entry for entry in schedule.entries if entry.slot.model not in retired]
                settled |= {entry.contender_id for entry in playing if entry.contender_id}
            with self._database.write() as session:
                row = session.get(JudgeRow, key) or JudgeRow(**key)
                row.name, row.model, row.settled = request.judge.name, request.judge.model, sorted(settled)
                session.add(row)
        prompts = {task.hash: task.prompt for task in suite.tasks}
        judged, remaining = sum(not game.forfeit for game, _ in schedule.played), sum(map(len, open_games.values()))
        usual = round(USUAL_GAMES_PER_TASK * len(schedule.tasks) * len(schedule.models))
        return PairsToJudge(
            kind=TRACKS[suite.suite.track].makes,
            pairs=[
                PairToJudge(
                    prompt=prompts[game.left.task_hash],
                    left_id=game.ids[0],
                    right_id=game.ids[1],
                    left=game.left.build_id or "",
                    right=game.right.build_id or "",
                )
                for game in games
            ],
            judged=judged,
            likely=min(remaining, max(usual - judged, round(USUAL_GAMES_PER_TASK * len(schedule.tasks)))),
            remaining=remaining,
            longest_prompt=max(prompts.values(), key=len),
        )

    def add(self, verdict: NewVerdict) -> None:
        """The first verdict on a pair stands."""
        row = VerdictRow(
            judge_id=verdict.judge_id,
            conditions_hash=EntryStore(self._database).contender(verdict.left_id).conditions_hash,
            left_id=verdict.left_id,
            right_id=verdict.right_id,
            opinions=verdict.model_dump(mode="json", include=set(PairOpinions.model_fields)),
            made_at=time.time(),
        )
        with self._database.begin(alone=False) as transaction:
            transaction.execute(self._database.insert(VerdictRow).on_conflict_do_nothing(), row.model_dump())

    def leaderboard(self, suite: SuiteWithTasks, name: str) -> RatedLeaderboard:
        judge, exclusions = self.find(suite, name), Rulings(self._database).exclusions()
        schedule, verdicts = self._schedule(suite, judge)
        pools = suite_pool(suite.suite), BLIND_PASS_POOL
        trust = measure_trust(judge, schedule, verdicts, *map(self._vote_counts, pools))
        board = rated_board(suite, self._entries(suite, judge), schedule.fitted(), exclusions.models)
        return board.model_copy(update={"judge": judge, "judges": self.judges(suite), "trust": trust})

    def compare(self, suite: SuiteWithTasks, name: str, a: str, b: str) -> SuiteFigures:
        judge = self.find(suite, name)
        schedule, _ = self._schedule(suite, judge)
        if (measure := rating_difference(schedule.fitted(), a, b)) is None:
            cure = f"`cubemark arena judge {suite.suite.name} --judge {judge.model}` compares them."
            return SuiteFigures(measures=[], notes=[f"{judge.name} has not rated both. {cure}"], judge=judge.name)
        note = f"The rating is the opinion of {judge.name}, a model. Its leaderboard says how far to trust it."
        return SuiteFigures(
            measures=[measure.model_copy(update={"name": "rating by the judge"})], notes=[note], judge=judge.name
        )

    def verdicts(self, suite: SuiteWithTasks, judge: ArenaJudge) -> list[PairVerdict]:
        """The verdicts on the suite's present entries, in the order of its tasks."""
        rows, store = self._rows(suite, judge), EntryStore(self._database)
        present = {entry.contender_id for entry in self._boards.entries(suite)}
        tasks = {task.hash: (place, task) for place, task in enumerate(suite.tasks)}
        found = []
        for ids in filter(present.issuperset, rows):
            left, right = map(store.contender, ids)
            (place, task), (opinions, made_at) = tasks[left.slot.task_hash], rows[ids]
            verdict = PairVerdict(
                **dict(opinions),
                task_id=task.id,
                prompt=task.prompt,
                left=left.side,
                right=right.side,
                winner=opinions.choice,
                made_at=datetime.fromtimestamp(made_at, UTC),
            )
            found.append((place, ids, verdict))
        return [verdict for *_, verdict in sorted(found, key=lambda each: each[:2])]

    def _schedule(self, suite: SuiteWithTasks, judge: ArenaJudge) -> tuple[Schedule, dict[PairIds, PairOpinions]]:
        verdicts = {ids: opinions for ids, (opinions, _) in self._rows(suite, judge).items()}
        choices = {ids: each.choice for ids, each in verdicts.items()}
        return Schedule(self._entries(suite, judge), choices, self.first_labels(suite, judge)), verdicts

    def _entries(self, suite: SuiteWithTasks, judge: ArenaJudge) -> list[ArenaEntry]:
        """A bundle's judge has seen only that bundle's entrants."""
        entries = self._boards.entries(suite)
        if not is_bundled(judge):
            return entries
        seen = self.first_labels(suite, judge)
        return [entry for entry in entries if entry.slot.model in seen]

    def _rows(self, suite: SuiteWithTasks, judge: ArenaJudge) -> dict[PairIds, tuple[PairOpinions, float]]:
        query = select(VerdictRow).filter_by(judge_id=judge.id, conditions_hash=suite.suite.conditions_hash)
        with self._database.connect() as connection:
            rows = connection.execute(query).all()
        return {(row.left_id, row.right_id): (PairOpinions.model_validate(row.opinions), row.made_at) for row in rows}

    def _vote_counts(self, pool: str) -> VoteCounts:
        exclusions = Rulings(self._database).exclusions()
        latest = select(VoteRow).filter_by(pool=pool).order_by(col(VoteRow.id).desc()).limit(LATEST_VOTES).subquery().c
        kinds = latest.left_id, latest.right_id, latest.choice
        counted = (
            ~latest.seen_before,
            latest.voter.not_in(exclusions.voters),
            latest.address.not_in(exclusions.addresses),
        )
        counts: dict[PairIds, Counter[str]] = defaultdict(Counter)
        with self._database.connect() as connection:
            for left, right, choice, count in connection.execute(
                select(*kinds, func.count()).where(*counted).group_by(*kinds)
            ):
                counts[pair_ids(left, right)][outcome(swap_sides(choice) if left > right else choice)] += count
        return dict(counts)
