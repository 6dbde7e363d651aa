"""Leaderboards and comparisons of this home, as the command and the Python API both ask for them."""

from collections.abc import Sequence
from contextlib import suppress

from cubemark.platform import Platform
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.base import Provenance
from cubemark_schema.comparisons import Comparison
from cubemark_schema.display.boards import Leaderboard
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.tracks import track_named
from cubemark_scoring import local as scoring
from cubemark_voting import local as voting


def leaderboard(
    platform: Platform,
    suite: str,
    judge: str | None = None,
    provenance: Provenance | None = None,
    *,
    rated: bool = False,
) -> Leaderboard:
    """`rated` chooses the arena's board for a track that is both scored and rated."""
    track = track_named(platform.runtime.client(GenerationClient).describe(suite).track)
    if judge and not (track.judged or track.rated):
        raise BadInput(f"{suite} is a {track.name} suite, which has no judge. Leave out --judge.")
    if rated and not track.rated:
        raise BadInput(f"{suite} is a {track.name} suite, which nobody votes on. Leave out --rated.")
    platform.update_leaderboards()
    arena = platform.runtime.client(VotingClient)
    if track.score and not rated:
        try:
            return platform.runtime.client(ScoringClient).leaderboard(track, suite, judge, provenance)
        except NotFound:
            # A judge that has given no score may have compared pairs.
            with suppress(NotFound):
                if judge and track.rated:
                    return arena.leaderboard(suite, provenance, judge)
            raise
    if judge:
        return arena.leaderboard(suite, provenance, judge)
    board = voting.leaderboard(platform.runtime, suite)
    return board.model_copy(update={"rows": [row for row in board.rows if provenance in (None, row.provenance)]})


def compare(platform: Platform, a: str, b: str, suites: Sequence[str] = (), judge: str | None = None) -> Comparison:
    platform.update_leaderboards()
    return scoring.compare(scoring.Boards(platform.runtime), a, b, suites, judge, operator=True)


def blind_passes(platform: Platform, a: str, b: str, suites: Sequence[str] = ()) -> "list[voting.BlindPass]":
    """One for each rated suite that the two models share."""
    platform.update_leaderboards()
    generation = platform.runtime.client(GenerationClient)
    return [
        voting.BlindPass(platform.runtime, generation.suite(shared.suite.name), shared.a.model, shared.b.model)
        for shared in scoring.shared_suites(scoring.Boards(platform.runtime), a, b, suites)
        if shared.track.rated
    ]
