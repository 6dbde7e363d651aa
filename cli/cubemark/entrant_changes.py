"""Changes to an entrant that generation, scoring and voting have to make together, in one transaction."""

from cubemark.platform import Platform
from cubemark_generation import local as generation
from cubemark_scoring import local as scoring
from cubemark_voting import local as voting

_IDS_PER_STATEMENT = 10_000


def rename(platform: Platform, old: str, new: str) -> None:
    """Change an entrant's label. Its samples, scores and votes stay its own."""
    # Samples that are on their way to a leaderboard carry the old label.
    platform.update_leaderboards()
    with platform.runtime.database.begin() as transaction:
        for service in (generation, scoring, voting):
            service.rename_entrant(transaction, old, new)


def withdraw_run(platform: Platform, run_id: str, reason: str | None) -> list[str]:
    """Take a run off the leaderboards, and bring back what it had replaced. It is safe to repeat.

    Returns the ids of the runs that it shares samples with. Those samples stay.
    """
    # A sample that is still on its way would reach a leaderboard afterwards.
    platform.update_leaderboards()
    with platform.runtime.database.write() as session:
        withdrawal = generation.withdraw_run(session, run_id, reason)
        for start in range(0, len(withdrawal.sample_ids), _IDS_PER_STATEMENT):
            sample_ids = withdrawal.sample_ids[start : start + _IDS_PER_STATEMENT]
            for service in (scoring, voting):
                service.remove_samples(session.connection(), withdrawal.conditions_hash, withdrawal.label, sample_ids)
    for other in withdrawal.other_draws:
        list(generation.rescore(platform.runtime, other))
    platform.update_leaderboards()
    return withdrawal.sharing
