"""Turning what a server sent into the Reply that is stored, with no secrets and with any doubts about the set-up."""

import base64
import hashlib
from collections.abc import Callable
from typing import TypeVar

from cubemark_models.context_window import TruncationDetector, is_usual_window, stated_window
from cubemark_models.exchange import MAX_REPLY_CHARACTERS
from cubemark_models.faults import CallFault
from cubemark_models.model_names import is_same_model, plain_name
from cubemark_models.prices import Pricing
from cubemark_models.redaction import Redactor
from cubemark_models.wires.base import Draft, Wire
from cubemark_schema.models import Prompt, Reply, ToolCall, ToolOutput, Usage

Illustrated = TypeVar("Illustrated", Prompt, ToolOutput)


class ReplyWriter:
    def __init__(
        self, wire: Wire, pricing: Pricing | None, redactor: Redactor, ask_window: Callable[[], int | None]
    ) -> None:
        self._wire = wire
        self._pricing = pricing
        self._redactor = redactor
        self._ask_window = ask_window
        self._truncation = TruncationDetector()

    def from_draft(self, draft: Draft, prompt: Prompt, seconds: float) -> Reply:
        reply = self._write(draft, prompt, seconds)
        if reply.served_by and not is_same_model(self._wire.name, reply.served_by):
            # Warnings are public, and a self-hosted server may give the path of its weights.
            served = self._redactor.message(plain_name(reply.served_by))
            reply = _warned(reply, f"The server answered with {served}, but {self._wire.name} was asked for.")
        # Ollama is known to drop what does not fit, and to answer as if nothing had happened.
        return self._check_context(reply, prompt, self._ask_window() if draft.fingerprint == "fp_ollama" else None)

    def from_fault(self, fault: CallFault, prompt: Prompt, seconds: float) -> Reply:
        """Make the reply that stands for a refusal, a tool call that did not parse, or an overflow."""
        if fault.kind == "bad_call":
            # The model did its work, so the request is not free even if the server gave no count.
            draft = Draft(text=[fault.generated], ending="complete", usage=fault.usage, fault=fault)
            return self._write(draft, prompt, seconds)
        draft = Draft(usage=fault.usage if fault.billed else Usage(), fault=fault)
        draft.ending = "refused" if fault.kind == "refused" else "context_overflow"
        window = stated_window(fault.detail) if fault.kind == "context_overflow" else None
        return self._write(draft, prompt, seconds).model_copy(update={"context_window": window})

    def cost(self, usage: Usage | None) -> float | None:
        return self._pricing.cost(usage) if self._pricing and usage else None

    def _write(self, draft: Draft, prompt: Prompt, seconds: float) -> Reply:
        assert draft.ending
        redact = self._redactor.reply
        text = redact("".join(draft.text))[:MAX_REPLY_CHARACTERS]
        ending = "refused" if draft.refused else draft.ending
        # Text that is reported as 0 tokens was not counted. Its cost is unknown rather than zero.
        usage = None if draft.characters and draft.usage and not draft.usage.output else draft.usage
        cost_usd = self.cost(usage)
        if cost_usd is not None and draft.charged_usd and not self._wire.spec.price:
            # OpenRouter may route to a host that charges more than the list price.
            cost_usd = max(cost_usd, draft.charged_usd)
        return Reply(
            text=text,
            reasoning=redact("".join(draft.reasoning))[:MAX_REPLY_CHARACTERS],
            tool_calls=tuple(
                ToolCall(
                    id=redact(call.id), name=redact("".join(call.names)), arguments=redact("".join(call.arguments))
                )
                for call in draft.calls
            ),
            echo=() if prompt.turns is None else tuple(map(self._redactor.document, filter(None, draft.echo))),
            ending="empty" if ending == "complete" and not text.strip() and not draft.calls else ending,
            usage=usage,
            cost_usd=cost_usd,
            seconds=seconds,
            sent=self._redactor.document(self._wire.body(_abridged(prompt))),
            served_by=redact(str(draft.served_by))[:200] if draft.served_by else None,
            detail=self._redactor.message(draft.fault.detail) if draft.fault else None,
        )

    def _check_context(self, reply: Reply, prompt: Prompt, window: int | None) -> Reply:
        """Turn a reply into an overflow, which is never scored, if the server cut the prompt or ran out of room."""
        if not (usage := reply.usage):
            return reply
        if truncation := self._truncation.check(prompt, usage, window):
            if truncation.certain:
                return _overflowed(reply, truncation.explanation, truncation.window)
            reply = _warned(reply, truncation.explanation)
        total, limit = usage.input + usage.output, self._wire.token_limit
        stopped_short = reply.ending == "cut_off" and usage.output < (limit or float("inf"))
        if window and total > window + 2:
            explanation = f"The server truncated the prompt as the reply outgrew its context of {window:,} tokens."
        elif stopped_short and is_usual_window(total):
            window = 2 ** (total + 2).bit_length() // 2
            explanation = f"The reply was cut off because the server's context of {window:,} tokens was full."
        else:
            return reply
        if reply.ending == "cut_off" and not limit and usage.output > window / 2:
            # A model that is given no limit and never stops would fill any context.
            return _warned(reply, explanation)
        return _overflowed(reply, explanation, window)


def _warned(reply: Reply, warning: str) -> Reply:
    return reply.model_copy(update={"warnings": (*reply.warnings, warning)})


def _overflowed(reply: Reply, explanation: str, window: int | None) -> Reply:
    warned = _warned(
        reply, "The server's context is too small, so it truncated a prompt or a reply, which is not scored."
    )
    # The model was answering another question than the task's, so nothing of its answer may be scored.
    blank = {"text": "", "tool_calls": (), "echo": ()}
    return warned.model_copy(
        update={"ending": "context_overflow", "detail": explanation, "context_window": window, **blank}
    )


def _abridged(prompt: Prompt) -> Prompt:
    """Keep only the last turn, since earlier requests record the others, and replace each picture by its hash."""
    turns = prompt.turns and tuple(
        turn.model_copy(update={"outputs": tuple(map(_hashed, turn.outputs))}) for turn in prompt.turns[-1:]
    )
    return _hashed(prompt).model_copy(update={"turns": turns})


def _hashed(holder: Illustrated) -> Illustrated:
    pictures = tuple(
        picture.model_copy(update={"base64": hashlib.sha256(base64.b64decode(picture.base64)).hexdigest()})
        for picture in holder.pictures
    )
    return holder.model_copy(update={"pictures": pictures})
