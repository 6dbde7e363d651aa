"""Comparing two entrants of a rated suite: by a blind pass, and by their ratings in the arena."""

import shlex

from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import Provenance
from cubemark_schema.comparisons import Measure
from cubemark_schema.suites import Suite, SuiteWithTasks
from cubemark_voting.blind_pass.passes import BlindPass
from cubemark_voting.boards import Boards, counted_votes
from cubemark_voting.entries import EntryStore
from cubemark_voting.rating.differences import rating_difference
from cubemark_voting.rating.ratings import fit_votes


def tasks_by_entrant(runtime: Runtime, suite: Suite) -> dict[tuple[str, Provenance], set[str]]:
    """The hashes of the tasks that each entrant has a sample of, under the suite's conditions."""
    tasks: dict[tuple[str, Provenance], set[str]] = {}
    for entry in EntryStore(runtime.database).entries(suite.conditions_hash):
        tasks.setdefault((entry.slot.model, entry.provenance), set()).add(entry.slot.task_hash)
    return tasks


def compare_entrants(runtime: Runtime, suite: SuiteWithTasks, a: str, b: str) -> tuple[list[Measure], list[str]]:
    """The measures on which A and B can be compared, the deciding one first, and notes on them."""
    blind, notes = BlindPass(runtime, suite, a, b), []
    by_blind_pass = blind.measure()
    if by_blind_pass is None:
        command = shlex.join(["cubemark", "compare", a, b, "--suite", suite.suite.name, "--vote"])
        notes.append(f"Pairs that await your blind vote: {blind.winners().count(None):,}. Vote with `{command}`.")
    failed_a, failed_b = (sum(getattr(pair, side).build_id is None for pair in blind.pairs) for side in "ab")
    if failed_a or failed_b:
        notes.append(f"A failed on {failed_a:,} prompts and B on {failed_b:,}. In the blind pass, those are forfeits.")

    board = Boards(runtime).get(suite, current=True)
    votes = counted_votes(runtime, board)
    by_rating = rating_difference(fit_votes(votes), a, b) if len(votes) else None
    if by_rating:
        notes.append(f"Ratings rest on all {len(votes):,} votes of the arena, whatever the rival, and ignore failures.")
        if imported := board.leaderboard.imported_votes:
            notes.append(f"Of the arena's votes, {imported:,} were imported from an archive.")
    return [measure for measure in (by_blind_pass, by_rating) if measure], notes
