"""Working out all that is shown of a suite's votes."""

import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ValidationError

from cubemark_runtime.storage.database import Database
from cubemark_schema.arena.leaderboards import VoxelLeaderboard
from cubemark_schema.arena.rulings import Finding, Suspect
from cubemark_schema.suites import SuiteWithTasks
from cubemark_voting.breakdowns import Breakdowns, break_down
from cubemark_voting.leaderboard import build_leaderboard
from cubemark_voting.log.copy import LogCopy, Numbering
from cubemark_voting.log.order import complete_until
from cubemark_voting.log.pools import pool_of
from cubemark_voting.rating.pairing import PairTable, pair_table
from cubemark_voting.rating.ratings import FittedVotes, fit_votes
from cubemark_voting.rating.suspects import find_suspects
from cubemark_voting.rulings import Rulings
from cubemark_voting.store import Contender, Store
from cubemark_voting.tokens import id_text

MAX_SUSPECTS = 200
"""Of voters, and again of addresses."""


class Inputs(NamedTuple):
    """A fit is current for as long as these stay the same."""

    position: int
    """The last vote's id."""
    revision: int
    """Of the entries."""
    rulings: int
    definition: str
    """A hash of the suite."""


class Fit(BaseModel):
    """Its size depends on the numbers of models and prompts, and not on that of votes."""

    inputs: Inputs
    fitted_at: float
    seconds: float
    """What the arithmetic took."""
    board: VoxelLeaderboard
    pairs: PairTable
    prompts: dict[str, str]
    """Those that `pairs` may draw, by task."""
    breakdowns: Breakdowns
    build_votes: dict[str, dict[str, int]]
    """By model and then by build: the votes that count."""
    suspects: list[Suspect]

    def pack(self) -> bytes:
        return zlib.compress(self.model_dump_json().encode(), 1)

    @classmethod
    def unpack(cls, content: bytes) -> Self | None:
        """None for what another release stored in another shape."""
        try:
            return cls.model_validate_json(zlib.decompress(content))
        except ValidationError:
            return None


class Fitter:
    """Keeps each suite's votes in memory between fits."""

    def __init__(self, database: Database, clock: Callable[[], float]) -> None:
        self._database = database
        self._store = Store(database)
        self._rulings = Rulings(database)
        self._clock = clock
        self._copies: dict[tuple[str, str], LogCopy] = {}
        self._fitting = threading.Lock()

    def fit(self, suite: SuiteWithTasks, inputs: Inputs) -> Fit:
        """A fit that is at least as new as `inputs`."""
        name, conditions_hash = suite.suite.name, suite.suite.conditions_hash
        pool = pool_of(name, conditions_hash)
        with self._fitting:
            if (pool, name) not in self._copies:
                self._copies[pool, name] = LogCopy(self._database, pool, name)
            fitted_at, position = self._clock(), complete_until(self._database, pool)
            self._copies[pool, name].read_until(position)
            return self._fit(suite, self._copies[pool, name], inputs._replace(position=position), fitted_at)

    def _fit(self, suite: SuiteWithTasks, copy: LogCopy, inputs: Inputs, fitted_at: float) -> Fit:
        started = time.monotonic()
        prompts = {task.hash: task.prompt for task in suite.tasks}
        barred = self._rulings.barred(inputs.rulings)
        contenders = self._store.contenders(suite.suite.conditions_hash)
        stored = copy.on_board(contenders, prompts)
        counted = stored & ~copy.excluded(barred)
        votes = fit_votes(copy.vote_log(contenders, counted))

        by_contender = copy.votes_by_contender(counted)
        tasks = prompts.keys() | {contenders[number].slot.task_hash for number in by_contender}
        entries = [entry for entry in self._store.entries(suite.suite.conditions_hash) if entry.slot.task_hash in tasks]
        shown = [
            entry for entry in entries if entry.slot.task_hash in prompts and entry.slot.model not in barred.models
        ]
        counts = {"vote_count": int(stored.sum()), "excluded_votes": int(stored.sum() - counted.sum())}
        counts["imported_votes"] = copy.count_imported(stored)
        board = build_leaderboard(suite, entries, votes, barred.models)
        return Fit.model_construct(
            inputs=inputs,
            fitted_at=fitted_at,
            board=board.model_copy(update={**counts, "fitted_at": datetime.fromtimestamp(fitted_at, UTC)}),
            pairs=pair_table(shown, votes),
            prompts=prompts,
            breakdowns=break_down(votes),
            build_votes=_by_build(by_contender, contenders),
            suspects=[*_suspects(votes, "voter", copy.voters), *_suspects(votes, "address", copy.addresses)],
            seconds=time.monotonic() - started,
        )


def _by_build(votes: Mapping[int, int], contenders: Mapping[int, Contender]) -> dict[str, dict[str, int]]:
    builds: dict[str, dict[str, int]] = defaultdict(dict)
    for number, count in votes.items():
        side = contenders[number].side
        builds[side.model][side.build_id] = builds[side.model].get(side.build_id, 0) + count
    return dict(builds)


def _suspects(votes: FittedVotes, kind: Literal["voter", "address"], numbering: Numbering) -> Iterator[Suspect]:
    findings: dict[int, list[Finding]] = {}
    for found in find_suspects(votes, kind):
        if found.number in findings or len(findings) < MAX_SUSPECTS:
            findings.setdefault(found.number, []).append(Finding.model_validate(found, from_attributes=True))
    clusters = votes.voters if kind == "voter" else votes.addresses
    for number, own in findings.items():
        assert clusters
        assert votes.log.voter is not None
        assert votes.log.address is not None
        rows = clusters.rows(number)
        yield Suspect(
            kind=kind,
            id=id_text(int(numbering.ids[number])),
            votes=len(rows),
            voters=len(np.unique(votes.log.voter[rows])),
            addresses=len(np.unique(votes.log.address[rows])),
            findings=own,
        )
