"""The fit against choix's, a whole refit of a large board, and `cubemark rate` as a process."""

import tempfile
import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import choix
import numpy as np

from benchmarks.measure import CUBEMARK, Result, measure, numpy_import_seconds
from cubemark_voting.rating.export import export_votes
from cubemark_voting.rating.forfeits import forfeit_ratings
from cubemark_voting.rating.log import LEFT, VoteLog
from cubemark_voting.rating.pairing import PairSampler, pair_table
from cubemark_voting.rating.prompts import prompt_separation
from cubemark_voting.rating.ratings import fit_votes, rank, rank_at_equal_size
from tests.support.studies.crowd import Crowd, World, undefended

PROMPTS = 40
VOTES_PER_VOTER = 20
DRAWS = 50_000


def run() -> list[Result]:
    # The processes go first, since a child's peak memory starts from its parent's.
    return [*_command(), *_against_choix(), *_large_board()]


def _command() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        for votes, limit in ((100, 5), (1_000_000, 30)):
            path = Path(folder, "votes.csv")
            with path.open("w") as file:
                file.writelines(export_votes(undefended(_world(100, votes).uniform_votes())))
            taken = measure([CUBEMARK, "rate", str(path), "--json"])
            ratio, detail = taken.seconds / numpy_import_seconds(), f"{taken.seconds:.2f} s, {taken.mebibytes:.0f} MiB"
            yield Result(f"rate {votes:,} votes", ratio, limit, "× importing NumPy", detail)


def _against_choix() -> Iterator[Result]:
    """`ilsr_pairwise` is choix's fastest fit to a list of votes. It knows no ties, so there are none."""
    log = _world(100, 1_000_000).uniform_votes()
    games = np.where(log.choice == LEFT, [log.left, log.right], [log.right, log.left]).T.tolist()
    theirs = _seconds(lambda: choix.ilsr_pairwise(100, games), repeats=1)
    for name, votes in (("independent votes", undefended(log)), ("caps and clusters", log)):
        ours = _seconds(partial(lambda each: rank(fit_votes(each)), votes))
        detail = f"{ours:.2f} s against {theirs:.2f} s"
        yield Result(f"fit a million votes, with intervals, {name}", ours / theirs, 0.1, "× choix", detail)


def _large_board() -> Iterator[Result]:
    (small_seconds, _, small_draw), (seconds, peak, draw) = _refit(20, 1_000_000), _refit(200, 10_000_000)
    detail = f"{seconds:.1f} s against {small_seconds:.1f} s"
    yield Result("refit 10 million votes on 200 models", seconds / small_seconds, 20, "× a million on 20", detail)
    yield Result("memory of that refit, beside the log", peak / 10_000_000, 100, "bytes a vote")
    yield Result("draw a pair among 200 models", draw / small_draw, 2, "× among 20", f"{1e6 * draw:.1f} µs")


def _refit(models: int, count: int) -> tuple[float, int, float]:
    """The seconds and the peak bytes of every statistic of a board, and the seconds of one draw."""
    world = _world(models, count)
    log, entries = _with_sizes(world.uniform_votes(), world), world.entries()
    tracemalloc.start()
    started = time.perf_counter()
    votes = fit_votes(log)
    rank(votes), rank_at_equal_size(votes), forfeit_ratings(entries, votes), prompt_separation(votes)
    sampler, random = PairSampler(pair_table(entries, votes)), Random(0)
    seconds, (_, peak) = time.perf_counter() - started, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return seconds, peak, _seconds(lambda: [sampler.draw(random) for _ in range(DRAWS)]) / DRAWS


def _world(models: int, votes: int) -> World:
    crowd = Crowd(models, PROMPTS, votes // VOTES_PER_VOTER, votes, prompt_effect=0.5, tie_share=0)
    return World(crowd, np.random.default_rng(0))


def _with_sizes(log: VoteLog, world: World) -> VoteLog:
    sizes = world.random.integers(500, 50_000, size=world.builds.shape, dtype=np.int32)
    return replace(log, left_blocks=sizes[log.left, log.prompt], right_blocks=sizes[log.right, log.prompt])


def _seconds(work: Callable[[], object], repeats: int = 5) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))
