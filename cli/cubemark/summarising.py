"""Bringing a home's stored summaries up to date, so that no visitor has to wait for them."""

import threading
from contextlib import suppress

from cubemark.terminal import note
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import CubemarkError
from cubemark_schema.runs import RunPage

_QUIET_SECONDS = 15
_SLOW = "Working out leaderboards and runs’ totals. They are stored, so the next start is quick."


def update_summaries(runtime: Runtime) -> None:
    """Only what is missing or out of date takes time. What fails here is left for its own page to report."""
    notice = threading.Timer(_QUIET_SECONDS, note, [_SLOW])
    notice.start()
    try:
        with suppress(CubemarkError):
            runtime.client(GenerationClient).fetch_whole(RunPage, "runs", "/api/v1/runs")
        with suppress(CubemarkError):
            runtime.client(ScoringClient).update_summaries()
        with suppress(CubemarkError):
            voting = runtime.client(VotingClient)
            for suite in voting.arena_suites("all").suites:
                with suppress(CubemarkError):
                    if suite.entrant_count:
                        voting.leaderboard(suite.name)
    finally:
        notice.cancel()
        notice.join()
