"""One Inspect sample in Cubemark's terms: its replies, its seed, its bill, and what it records for an import."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Literal, TypeVar

from anyio import to_thread
from inspect_ai.event import Event, ModelEvent
from inspect_ai.model import ContentReasoning, ModelOutput, ModelUsage
from inspect_ai.scorer import Score
from inspect_ai.util import StoreModel, concurrency
from pydantic import Field

from cubemark_models.prices import price_of
from cubemark_schema.base import JsonObject, content_hash
from cubemark_schema.errors import CubemarkError
from cubemark_schema.models import ModelSpec, Reply, ToolCall, Usage
from cubemark_schema.totals import total_usd

T = TypeVar("T")

_ENDINGS: dict[str, Literal["cut_off", "refused", "context_overflow"]] = {
    "max_tokens": "cut_off",
    "content_filter": "refused",
    "model_length": "context_overflow",
}


class CubemarkRecord(StoreModel):
    """Kept in the sample's store, and so in the log. A sample that was answered in one reply records none."""

    replies: list[JsonObject] = Field(default_factory=list)
    """Each `Reply` that the repair loop or the episode was given."""
    episode: str = ""
    """The key of a scene's live episode."""
    ended: bool = False
    """Whether the episode ended by itself."""

    def add(self, reply: Reply) -> None:
        self.replies = [*self.replies, reply.model_dump(mode="json")]


def sample_seed(task_id: str | int, epoch: int) -> int:
    """Seeds a sample's programs, both in Inspect and when its log is imported."""
    return int(content_hash([str(task_id), epoch])[:7], 16)


async def on_a_core(work: Callable[[], T]) -> T:
    """Programs have a time limit, so no more run at once than there are cores."""
    async with concurrency("cubemark", os.cpu_count() or 1):
        return await to_thread.run_sync(work)


def overflowed() -> Score:
    return Score.unscored(explanation="The request did not fit in the context window, which is the set-up's fault.")


def reply_of(output: ModelOutput, model: str) -> Reply:
    """`model` is Inspect's name for it, with the provider."""
    usage, cost_usd = (_usage(output.usage), _cost(model, output.usage)) if output.usage else (None, None)
    reply = Reply(text="", ending="empty", usage=usage, cost_usd=cost_usd, seconds=output.time or 0, sent={})
    ending = _ENDINGS.get(output.stop_reason) if output.choices else None
    if ending == "context_overflow":  # Inspect puts the server's error where the reply would be.
        return reply.model_copy(update={"ending": ending, "detail": output.completion})
    content, tool_calls = (output.message.content, output.message.tool_calls) if output.choices else ("", None)
    thoughts = [part for part in content if isinstance(part, ContentReasoning)]
    calls = tuple(
        ToolCall(id=call.id, name=call.function, arguments=call.parse_error or json.dumps(call.arguments))
        for call in tool_calls or ()
    )
    return reply.model_copy(
        update={
            "text": output.completion,
            "reasoning": "\n".join((part.summary or "") if part.redacted else part.reasoning for part in thoughts),
            "tool_calls": calls,
            "ending": ending or ("complete" if calls or output.completion.strip() else "empty"),
        }
    )


def billed(events: Iterable[Event]) -> tuple[Usage, float | None]:
    """The tokens and cost of the model calls among these. Each is priced alone, since long prompts may cost more."""
    calls = [
        (each.model, each.output.usage) for each in events if isinstance(each, ModelEvent) and each.cache != "read"
    ]
    total = sum((usage for _, usage in calls if usage), ModelUsage())
    return _usage(total), total_usd(_cost(model, usage) for model, usage in calls if usage)


def _usage(usage: ModelUsage) -> Usage:
    """Inspect counts cached tokens beside the input, and Cubemark counts them as a part of it."""
    cached, written = usage.input_tokens_cache_read or 0, usage.input_tokens_cache_write or 0
    return Usage(
        input=usage.input_tokens + cached + written,
        cached=cached,
        cache_written=written,
        reasoning=usage.reasoning_tokens or 0,
        output=usage.output_tokens,
    )


def _cost(model: str, usage: ModelUsage) -> float | None:
    """Inspect's own figure if it has prices, and otherwise the list price."""
    if usage.total_cost is not None:
        return usage.total_cost
    with suppress(CubemarkError):  # Inspect knows providers that Cubemark does not.
        if pricing := price_of(ModelSpec(model=model[:200]), {}):
            return pricing.cost(_usage(usage))
    return None
