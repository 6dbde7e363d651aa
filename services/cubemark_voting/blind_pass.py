"""One person's blind pass over two models' builds, a prompt at a time.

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
from cubemark_runtime.storage.builds import make_alias
from cubemark_schema.arena.votes import BlindSide, Choice, Matchup
from cubemark_schema.comparisons import Measure
from cubemark_schema.errors import NotFound
from cubemark_schema.suites import SuiteWithTasks, Task
from cubemark_tracks.paired import Pair, paired_measure, win_interval
from cubemark_voting.log.ballot_box import Ballot, append_ballots
from cubemark_voting.records import Entry
from cubemark_voting.store import Store
from cubemark_voting.tables import VoteRow

POOL = "blind-pass"

Ending = Literal["a", "b", "tie", "both_bad"]


class Duel(NamedTuple):
    """A prompt, with each model's first sample of it."""

    task: Task
    a: Entry
    b: Entry
    token: str

    @property
    def needs_vote(self) -> bool:
        return None not in (self.a.build_id, self.b.build_id) and self.a.build_id != self.b.build_id

    def ending(self, choice: Choice | None = None, left_id: int | None = None) -> Ending | None:
        """None while it awaits a vote. A failure is a forfeit, and equal builds tie."""
        if not self.needs_vote:
            if self.a.build_id == self.b.build_id:
                return "tie" if self.a.build_id else "both_bad"
            return "a" if self.a.build_id else "b"
        if choice == "left" or choice == "right":
            return "a" if (choice == "left") == (left_id == self.a.contender_id) else "b"
        return choice


class BlindPass:
    def __init__(self, runtime: Runtime, suite: SuiteWithTasks, a: str, b: str) -> None:
        self._runtime = runtime
        self.suite, self.a, self.b = suite.suite, a, b
        entries = Store(runtime.database).entries(suite.suite.conditions_hash)
        firsts = {(entry.slot.task_hash, entry.slot.model): entry for entry in reversed(entries)}
        self.duels = [
            self._duel(task, firsts[task.hash, a], firsts[task.hash, b])
            for task in suite.tasks
            if (task.hash, a) in firsts and (task.hash, b) in firsts
        ]
        self._sides = self._deal_sides()

    def endings(self) -> list[Ending | None]:
        """By duel."""
        query = select(VoteRow).where(col(VoteRow.pool) == POOL)
        with self._runtime.database.connect() as connection:
            votes = {row.matchup: (row.choice, row.left_id) for row in connection.execute(query)}
        return [duel.ending(*votes.get(duel.token, ())) for duel in self.duels]

    def matchups(self) -> list[Matchup]:
        """Those still to vote on, shuffled."""
        waiting = [duel for duel, ending in zip(self.duels, self.endings(), strict=True) if ending is None]
        return [self._matchup(duel) for duel in sorted(waiting, key=lambda duel: duel.token)]

    def vote(self, token: str, choice: Choice) -> None:
        """Only the first vote on a matchup counts."""
        if token not in self._sides:
            raise NotFound("This matchup is not part of the pass. Reload the page.")
        (left, right), now = self._sides[token], time.time()
        assert left.contender_id
        assert right.contender_id
        ballot = Ballot(token, POOL, self.suite.name, 0, 0, left.contender_id, right.contender_id, choice, 1, now, now)
        append_ballots(self._runtime.database, [ballot])

    def measure(self) -> Measure | None:
        """None until the pass is over: a look at the score would unblind it, and invite stopping while ahead."""
        endings = self.endings()
        return measure_of(endings) if endings and None not in endings else None

    def _duel(self, task: Task, a: Entry, b: Entry) -> Duel:
        builds = sorted([a.contender_id or 0, b.contender_id or 0])
        return Duel(task, a, b, "pass-" + self._runtime.keyed_hash(f"blind pass {builds}")[:32])

    def _deal_sides(self) -> dict[str, tuple[Entry, Entry]]:
        """By token. Each model is on the left half the time, so that a liking for one side favours neither.

        The deal cannot be foreseen without the secret, and is the same in every sitting.
        """
        duels, models = [duel for duel in self.duels if duel.needs_vote], sorted([self.a, self.b])
        random = Random(self._runtime.keyed_hash(f"blind sides {self.suite.name} {models}"))
        on_left = random.sample(models * ((len(duels) + 1) // 2), len(duels))
        return {
            duel.token: (duel.a, duel.b) if model == self.a else (duel.b, duel.a)
            for duel, model in zip(duels, on_left, strict=True)
        }

    def _matchup(self, duel: Duel) -> Matchup:
        aliases = (make_alias(self._runtime.sealer, entry.build_id or "") for entry in self._sides[duel.token])
        left, right = (BlindSide(url=f"/api/v1/builds/{alias}.cubes") for alias in aliases)
        return Matchup(token=duel.token, prompt=duel.task.prompt, left=left, right=right)


def measure_of(endings: Sequence[Ending | None]) -> Measure:
    """The share of prompts that each model won."""
    pairs = [Pair(ending == "a", ending == "b", place) for place, ending in enumerate(endings)]
    interval = win_interval(endings.count("a"), endings.count("b"), len(endings))
    return paired_measure("prompts won, blind pass", "share", pairs, "prompts", interval)
