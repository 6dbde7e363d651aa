"""One person's blind pass over two models' builds or scenes, a prompt at a time.

Its votes are in a pool of their own, which no board or export reads. A vote belongs to its two builds, so a pass
resumes where it stopped, whichever model is named first, and a new build is asked about again.
"""

import time
from collections.abc import Sequence
from random import Random
from typing import Literal, NamedTuple

from sqlalchemy import select
from sqlmodel import col

from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import blind_url
from cubemark_schema.arena.votes import BlindSide, Choice, Matchup
from cubemark_schema.comparisons import Measure
from cubemark_schema.suites import SuiteWithTasks, Task
from cubemark_schema.tracks import TRACKS
from cubemark_tracks.paired import Pair, paired_measure, win_interval
from cubemark_voting.boards import RatedBoards
from cubemark_voting.entries import ArenaEntry, default_result
from cubemark_voting.log.writing import NewVote, append_votes
from cubemark_voting.tables import VoteRow

POOL = "blind-pass"

Winner = Literal["a", "b", "tie", "both_bad"]


class PromptPair(NamedTuple):
    """A prompt, with each model's first sample of it."""

    task: Task
    a: ArenaEntry
    b: ArenaEntry
    token: str

    @property
    def needs_vote(self) -> bool:
        return default_result(self.a, self.b) is None

    def winner(self, choice: Choice | None = None, left_id: int | None = None) -> Winner | None:
        """The winner, given the vote and the contender that was on its left. None while the pair awaits a vote."""
        if not self.needs_vote:
            choice, left_id = default_result(self.a, self.b), self.a.contender_id
        if choice == "left" or choice == "right":
            return "a" if (choice == "left") == (left_id == self.a.contender_id) else "b"
        return choice


class BlindPass:
    def __init__(self, runtime: Runtime, suite: SuiteWithTasks, a: str, b: str) -> None:
        self._runtime = runtime
        self.suite, self.a, self.b = suite.suite, a, b
        entries = RatedBoards(runtime).entries(suite)
        firsts = {(entry.slot.task_hash, entry.slot.model): entry for entry in reversed(entries)}
        self.pairs = [
            self._pair(task, firsts[task.hash, a], firsts[task.hash, b])
            for task in suite.tasks
            if (task.hash, a) in firsts and (task.hash, b) in firsts
        ]
        self._sides = self._assign_sides()

    def winners(self) -> list[Winner | None]:
        """The winner of each of `pairs`."""
        query = select(VoteRow).where(col(VoteRow.pool) == POOL)
        with self._runtime.database.connect() as connection:
            votes = {row.matchup: (row.choice, row.left_id) for row in connection.execute(query)}
        return [pair.winner(*votes.get(pair.token, ())) for pair in self.pairs]

    def matchups(self) -> list[Matchup]:
        """The matchups that still need a vote, shuffled."""
        waiting = [pair for pair, winner in zip(self.pairs, self.winners(), strict=True) if winner is None]
        return [self._matchup(pair) for pair in sorted(waiting, key=lambda pair: pair.token)]

    def vote(self, token: str, choice: Choice) -> None:
        """Only the first vote on a matchup counts."""
        (left, right), now = self._sides[token], time.time()
        assert left.contender_id
        assert right.contender_id
        vote = NewVote(token, POOL, self.suite.name, 0, 0, left.contender_id, right.contender_id, choice, 1, now, now)
        append_votes(self._runtime.database, [vote])

    def measure(self) -> Measure | None:
        """None until the pass is over: a look at the score would unblind it, and invite stopping while ahead."""
        winners = self.winners()
        return compare_wins(winners) if winners and None not in winners else None

    def _pair(self, task: Task, a: ArenaEntry, b: ArenaEntry) -> PromptPair:
        builds = sorted([a.contender_id or 0, b.contender_id or 0])
        return PromptPair(task, a, b, "pass-" + self._runtime.keyed_hash(f"blind pass {builds}")[:32])

    def _assign_sides(self) -> dict[str, tuple[ArenaEntry, ArenaEntry]]:
        """Choose the left and right entry for each token.

        Each model is on the left half the time, so that a liking for one side favours neither.
        The sides cannot be predicted without the secret, and are the same each time that the pass is resumed.
        """
        pairs, models = [pair for pair in self.pairs if pair.needs_vote], sorted([self.a, self.b])
        random = Random(self._runtime.keyed_hash(f"blind sides {self.suite.name} {models}"))
        on_left = random.sample(models * ((len(pairs) + 1) // 2), len(pairs))
        return {
            pair.token: (pair.a, pair.b) if model == self.a else (pair.b, pair.a)
            for pair, model in zip(pairs, on_left, strict=True)
        }

    def _matchup(self, pair: PromptPair) -> Matchup:
        sealer, kind = self._runtime.sealer, TRACKS[self.suite.track].makes
        left, right = (BlindSide(url=blind_url(sealer, kind, each.build_id or "")) for each in self._sides[pair.token])
        return Matchup(token=pair.token, prompt=pair.task.prompt, left=left, right=right)


def compare_wins(winners: Sequence[Winner | None]) -> Measure:
    """Compare the shares of the prompts that the two models won."""
    pairs = [Pair(winner == "a", winner == "b", place) for place, winner in enumerate(winners)]
    interval = win_interval(winners.count("a"), winners.count("b"), len(winners))
    return paired_measure("prompts won, blind pass", "share", pairs, "prompts", interval)
