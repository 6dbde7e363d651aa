"""Asking the scoring service which judge is set, and what its work would cost."""

from collections.abc import Sequence

from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import JsonObject
from cubemark_schema.scene.runs import JudgeQuote, JudgeQuoteRequest
from cubemark_schema.suites import Task
from cubemark_schema.totals import total_usd

_TASKS_IN_A_REQUEST = 10


def scene_id_of(result: JsonObject | None) -> str | None:
    return str(result["scene_id"]) if result else None


def quote(runtime: Runtime, scenes: Sequence[tuple[Task, str | None]] = ()) -> JudgeQuote:
    """Quote for judging these scenes. Each is a task with its scene's id, or with None if it is yet to be built."""
    parts = []
    for start in range(0, len(scenes) or 1, _TASKS_IN_A_REQUEST):
        some = scenes[start : start + _TASKS_IN_A_REQUEST]
        request = JudgeQuoteRequest(tasks=[task for task, _ in some], scene_ids=[scene_id for _, scene_id in some])
        parts.append(runtime.client(ScoringClient).quote_judging(request))
    counts = {name: sum(getattr(part, name) for part in parts) for name in ("scenes", "calls", "most_calls")}
    return JudgeQuote(judge=parts[0].judge, most_usd=total_usd(part.most_usd for part in parts), **counts)
