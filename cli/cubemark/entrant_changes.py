"""Changes to an entrant that generation, scoring and voting have to make together, in one transaction."""

from cubemark.platform import LEADERBOARD_SERVICES, Platform
from cubemark_generation import local as generation
from cubemark_scoring import local as scoring
from cubemark_voting import local as voting

_IDS_PER_STATEMENT = 10_000


def withdraw_run(platform: Platform, run_id: str, reason: str | None) -> list[str]:
    """Take a run off the leaderboards, and bring back what it had replaced. It is safe to repeat.

    Returns the ids of the runs that it shares samples with. Those samples stay.
    """
    # A sample that is still on its way would reach a leaderboard afterwards.
    platform.worker(*LEADERBOARD_SERVICES).drain()
    with platform.runtime.database.write() as session:
        withdrawal = generation.withdraw_run(session, run_id, reason)
        for start in range(0, len(withdrawal.sample_ids), _IDS_PER_STATEMENT):
            sample_ids = withdrawal.sample_ids[start : start + _IDS_PER_STATEMENT]
            for service in (scoring, voting):
                service.remove_samples(session.connection(), withdrawal.conditions_hash, withdrawal.label, sample_ids)
    for other in withdrawal.other_draws:
        list(generation.rescore(platform.runtime, other))
    platform.worker(*LEADERBOARD_SERVICES).drain()
    return withdrawal.sharing
