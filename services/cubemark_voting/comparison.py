"""Comparing two entrants of a rated suite: by a blind pass, and by their ratings in the arena."""

import shlex
from collections.abc import Collection, Sequence

from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.leaderboards import RatedEntrant, RatedEntrants
from cubemark_schema.base import Provenance
from cubemark_schema.comparisons import Measure, SuiteFigures
from cubemark_voting.blind_pass.passes import BlindPass
from cubemark_voting.boards import Board, counted_votes
from cubemark_voting.entries import ArenaEntry
from cubemark_voting.rating.differences import rating_difference
from cubemark_voting.rating.ratings import fit_votes

MAX_VOTES_FOR_VISITORS = 200_000
"""A comparison reads and fits all of a board's votes, which takes about a second at this size."""


def list_entrants(entries: Sequence[ArenaEntry], models: Collection[str]) -> RatedEntrants:
    """If `models` names any, in whatever case, only those come with their tasks."""
    wanted = {model.strip().casefold() for model in models}
    tasks: dict[tuple[str, Provenance], set[str]] = {(entry.slot.model, entry.provenance): set() for entry in entries}
    listed = {model for model, _ in tasks if not wanted or model.strip().casefold() in wanted}
    for entry in entries:
        if entry.slot.model in listed:
            tasks[entry.slot.model, entry.provenance].add(entry.task_hash)
    return RatedEntrants(
        entrants=[
            RatedEntrant(model=model, provenance=provenance, task_hashes=sorted(hashes))
            for (model, provenance), hashes in sorted(tasks.items())
        ]
    )


def compare_entrants(runtime: Runtime, board: Board, a: str, b: str, *, blind_pass: bool) -> SuiteFigures:
    """The blind pass is private to whoever runs the command, so a visitor's comparison leaves it out."""
    measures, notes = _by_blind_pass(BlindPass(runtime, board.suite, a, b)) if blind_pass else ([], [])
    if not blind_pass and board.leaderboard.vote_count > MAX_VOTES_FOR_VISITORS:
        cure = "Compare their intervals on the leaderboard, or ask the operator to run `cubemark compare`."
        return SuiteFigures(measures=[], notes=[f"This suite has too many votes to refit for one visitor. {cure}"])
    if by_rating := _by_rating(runtime, board, a, b):
        measures.append(by_rating[0])
        notes.append(
            f"Ratings rest on all {by_rating[1]:,} votes of the arena, whatever the rival, and ignore failures."
        )
        if imported := board.leaderboard.imported_votes:
            notes.append(f"Of the arena's votes, {imported:,} were imported from an archive.")
    return SuiteFigures(measures=measures, notes=notes)


def _by_rating(runtime: Runtime, board: Board, a: str, b: str) -> tuple[Measure, int] | None:
    """With the number of votes that it rests on."""
    if not {a, b} <= {row.model for row in board.leaderboard.rows if row.votes}:
        return None
    votes = counted_votes(runtime, board)
    found = rating_difference(fit_votes(votes), a, b)
    return (found, len(votes)) if found else None


def _by_blind_pass(blind: BlindPass) -> tuple[list[Measure], list[str]]:
    measure, notes = blind.measure(), []
    if measure is None:
        command = shlex.join(["cubemark", "compare", blind.a, blind.b, "--suite", blind.suite.name, "--vote"])
        notes.append(f"Pairs that await your blind vote: {blind.winners().count(None):,}. Vote with `{command}`.")
    failed_a, failed_b = (sum(getattr(pair, side).build_id is None for pair in blind.pairs) for side in "ab")
    if failed_a or failed_b:
        notes.append(f"A failed on {failed_a:,} prompts and B on {failed_b:,}. In the blind pass, those are forfeits.")
    return [measure] if measure else [], notes
