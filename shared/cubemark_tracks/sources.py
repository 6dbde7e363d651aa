"""Which of an entrant's results a suite's leaderboard shows. Scored leaderboards and the arena both follow this rule.

Suites with equal conditions share tasks. A run's samples belong to all of them, but a submission's belong to the suite
that it was sent for. A row never mixes two submissions.
"""

from collections import defaultdict
from collections.abc import Iterable

RUNS = ""
"""The source of samples that came from no submission. A submission's source is the name of its suite."""


def choose_source(suite: str, samples: Iterable[tuple[str, float]]) -> str | None:
    """Takes the source and the time of each sample that an entrant has on the suite's tasks.

    Runs come first, and then the suite's own submission. Failing those, the submission that covers most of the suite
    stands in, and the newest of any that cover as much.
    """
    times = defaultdict(list)
    for source, finished_at in samples:
        times[source].append(finished_at)

    def priority(source: str) -> tuple[bool, bool, int, float, str]:
        return source == RUNS, source == suite, len(times[source]), max(times[source]), source

    return max(times, key=priority, default=None)
