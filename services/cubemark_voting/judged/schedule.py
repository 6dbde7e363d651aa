"""Which games count on a judge's board, and which to ask about next.

A game is two entrants on one task. Each two entrants play their games in a fixed, shuffled order. A game in which a
sample failed is a forfeit, and costs no call. It counts once the order has passed it, so that forfeits have the same
share of the games that count as they have of all games.
"""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cubemark_schema.arena.votes import Choice
from cubemark_voting.entries import ArenaEntry, default_result
from cubemark_voting.rating.bradley_terry import expected_score
from cubemark_voting.rating.intervals import Z_95
from cubemark_voting.rating.log import CHOICES, VoteLog
from cubemark_voting.rating.pairing import PairIds, beliefs, variance_removed
from cubemark_voting.rating.ratings import FittedVotes, fit_votes

MIN_GAMES = 20
"""Every entrant plays this many games, or all that it has, before its rank can be called settled."""
NEIGHBOURS = 2
"""After that, it plays only rivals who are within so many places, and whose order with it is in doubt."""
GAMES_PER_TASK = 3.5
"""Two entrants stop once each has this many games for each task. More tasks would then tell more than more games."""

_Models = tuple[str, str]


class Game(NamedTuple):
    left: ArenaEntry
    right: ArenaEntry
    """If both have a contender, the left one has the lower id."""

    @property
    def ids(self) -> PairIds:
        return self.left.contender_id or 0, self.right.contender_id or 0

    @property
    def forfeit(self) -> Choice | None:
        """The game's result, if that needs no judge."""
        return default_result(self.left, self.right)


class Schedule:
    """`entries` are those on the suite's tasks. Of a model's repeats on a task, the first plays.

    The order of games is drawn from the entrants' labels, so `first_labels` keeps it for those that have a new label.
    """

    def __init__(
        self,
        entries: Iterable[ArenaEntry],
        verdicts: Mapping[PairIds, Choice],
        first_labels: Mapping[str, str] | None = None,
    ) -> None:
        self.entries = sorted(entries, key=lambda entry: entry.slot)
        own: dict[str, dict[str, ArenaEntry]] = {}
        for entry in self.entries:
            own.setdefault(entry.slot.model, {}).setdefault(entry.task_hash, entry)
        self.models = sorted(own)
        self.tasks = sorted({task for tasks in own.values() for task in tasks})
        self.played: list[tuple[Game, Choice]] = []
        self._waiting: dict[_Models, list[Game]] = {}
        for models in combinations(self.models, 2):
            first, second = sorted((first_labels or {}).get(model, model) for model in models)
            games = _games_in_order(own[models[0]], own[models[1]], (first, second))
            results = [(game, game.forfeit or verdicts.get(game.ids)) for game in games]
            waiting = [game for game, result in results if not result]
            judged = [place for place, (game, result) in enumerate(results) if result and not game.forfeit]
            reached = results[: max(judged, default=-1) + 1] if waiting else results
            self.played += [(game, result) for game, result in reached if result]
            self._waiting[models] = waiting

    def fitted(self) -> FittedVotes:
        models, tasks = ({name: place for place, name in enumerate(names)} for names in (self.models, self.tasks))
        rows = [
            (
                *(models[entry.slot.model] for entry in game),
                CHOICES.index(choice),
                tasks[game.left.task_hash],
                *(entry.block_count or 0 for entry in game),
            )
            for game, choice in self.played
        ]
        left, right, choice, task, left_blocks, right_blocks = np.array(rows, dtype=np.int32).reshape(-1, 6).T
        log = VoteLog(
            self.models, left, right, choice, self.tasks, task, left_blocks=left_blocks, right_blocks=right_blocks
        )
        return fit_votes(log)

    def open_games(self, settled: Collection[int] = (), skip: Collection[PairIds] = ()) -> dict[_Models, list[Game]]:
        """The games that could still be asked about. Contenders whose ranks were `settled` play only new ones."""
        games = {
            models: [game for game in waiting if game.ids not in skip and not all(side in settled for side in game.ids)]
            for models, waiting in self._waiting.items()
        }
        return {models: waiting for models, waiting in games.items() if waiting}

    def choose(self, open_games: Mapping[_Models, Sequence[Game]], count: int) -> list[Game]:
        """Choose up to `count` games that most lower the ratings' variance. There are none once ranks are settled."""
        if not open_games:
            return []
        strengths, covariance = beliefs(self.models, self.fitted())
        queues = [list(games) for games in open_games.values()]
        a, b = np.array([[self.models.index(model) for model in models] for models in open_games]).T
        counts = Counter(entry.slot.model for game, _ in self.played for entry in game)
        played = np.array([counts[model] for model in self.models])
        places = np.argsort(np.argsort(-strengths.round(6), kind="stable"))
        chosen: list[Game] = []
        while len(chosen) < count:
            variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
            in_doubt = np.abs(strengths[a] - strengths[b]) < Z_95 * np.sqrt(variance)
            fewest = np.minimum(played[a], played[b])
            is_close = (np.abs(places[a] - places[b]) <= NEIGHBOURS) & (fewest < GAMES_PER_TASK * len(self.tasks))
            wanted = ((fewest < MIN_GAMES) | (in_doubt & is_close)) & np.array([bool(queue) for queue in queues])
            if not wanted.any():
                break
            best = int(np.argmax(np.where(wanted, variance_removed(a, b, strengths, covariance), -1)))
            chosen.append(queues[best].pop(0))
            played[[a[best], b[best]]] += 1
            # The rest of the round is chosen as if this game had been played.
            expected = float(expected_score(strengths[a] - strengths[b])[best])
            towards = covariance[a[best]] - covariance[b[best]]
            covariance = covariance - np.outer(towards, towards) / (1 / (expected * (1 - expected)) + variance[best])
        return chosen


def _games_in_order(first: Mapping[str, ArenaEntry], second: Mapping[str, ArenaEntry], models: _Models) -> list[Game]:
    pairs = ((first[task], second[task]) for task in _shuffled(frozenset(first.keys() & second.keys()), models))
    return [Game(a, b) if (a.contender_id or 0) <= (b.contender_id or 0) else Game(b, a) for a, b in pairs]


@lru_cache(maxsize=4096)
def _shuffled(tasks: frozenset[str], models: _Models) -> list[str]:
    """A task keeps its place among the others when more are added."""
    return sorted(tasks, key=lambda task: hashlib.sha256(repr((task, models)).encode()).digest())
