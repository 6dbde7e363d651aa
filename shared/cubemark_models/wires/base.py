"""What every wire format provides, and the merging of a model's extra body into a request."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from cubemark_models.faults import CallFault
from cubemark_schema.base import JsonObject, content_hash
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec, Picture, Prompt, Tool, ToolCall, ToolOutput, Turn, Usage

Event = dict[str, Any]
Ending = Literal["complete", "cut_off", "refused", "context_overflow"]

# Each of these would change what is asked, or make a call cost more than its token limit allows.
_RESERVED = ("model", "stream", "tools")

SILENCE = "(no reply)"
"""Stands for an empty reply in a conversation, where providers refuse an empty message."""

PICTURES_FOLLOW = "The pictures from your last calls:"

CACHE_MARK: JsonObject = {"type": "ephemeral"}
"""Unless Claude is asked to cache, every turn of a conversation pays in full for all the turns before it."""

CACHE_WORKAROUNDS = {"cache_mark_on_block": "cache_control", "no_cache_mark": "cache_control"}


@dataclass
class DraftCall:
    id: str = ""
    names: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    announced: str | None = None
    """The name in the latest piece, which may belong to a call whose arguments have yet to begin."""

    def is_followed_by_another(self, call_id: str | None, name: str | None, arguments: str | None) -> bool:
        """Whether a piece starts a new call. Some servers give parallel calls one index, and one id or none."""
        if name and call_id and self.id and call_id != self.id:
            return True
        opens = (arguments or "").lstrip().startswith("{")
        if name and self.names and name not in self.names and (opens or any(self.arguments)):
            return True
        if not (opens and (name or self.announced)):
            return False
        try:
            return isinstance(json.loads("".join(self.arguments)), dict)
        except (ValueError, RecursionError):
            return False


@dataclass
class Draft:
    """A reply as far as it has arrived."""

    text: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    calls: list[DraftCall] = field(default_factory=list)
    open_calls: dict[int, DraftCall] = field(default_factory=dict)
    """By the index that their pieces come under."""
    echo: list[Event] = field(default_factory=list)
    """What this wire has to send back in a conversation."""
    characters: int = 0
    ending: Ending | None = None
    refused: bool = False
    """A refusal comes in place of the text, and then ends like any other reply."""
    usage: Usage | None = None
    served_by: str | None = None
    fingerprint: str | None = None
    """The server's name for its own software."""
    charged_usd: float | None = None
    """What the server says that the request cost."""
    fault: CallFault | None = None
    continuation: JsonObject | None = None
    """The server paused. Sending the request again with these fields goes on with the same reply."""
    closed: bool = False
    """The server has said that nothing follows."""

    def add(self, piece: str | None, *, thought: bool = False) -> None:
        if not isinstance(piece, str | None):
            raise TypeError("Text was expected.")
        if piece:
            (self.reasoning if thought else self.text).append(piece)
            self.characters += len(piece)

    def add_call(self, index: int, call_id: str | None, name: str | None, arguments: str | Event | None) -> None:
        arguments = json.dumps(arguments) if isinstance(arguments, dict) else arguments
        if not all(isinstance(piece, str | None) for piece in (call_id, name, arguments)):
            raise TypeError("Text was expected.")
        call = self.open_calls.get(index)
        if call is None or call.is_followed_by_another(call_id, name, arguments):
            name = name or (call.announced if call else None)
            call = self.open_calls[index] = DraftCall()
            self.calls.append(call)
        call.id, call.announced = call.id or call_id or "", None if arguments else name
        # Some repeat the name with every piece.
        if name and name not in call.names:
            call.names.append(name)
        call.arguments.append(arguments or "")
        self.characters += len(name or "") + len(arguments or "")


class Wire(ABC):
    reserved: ClassVar[tuple[str, ...]]
    """Dotted paths that `extra_body` may not set."""
    workarounds: ClassVar[Mapping[str, str]] = {}
    """Other ways to put the same request, each with a pattern for the refusals that call for it.

    None of them changes a setting that the user gave.
    """

    def __init__(self, spec: ModelSpec, name: str, host: str) -> None:
        self.spec = spec
        self.name = name
        self.host = host
        self.adopted: frozenset[str] = frozenset()
        """The workarounds that this server has turned out to need."""

    @abstractmethod
    def route(self, base_path: str) -> str:
        """What follows the base URL."""

    @abstractmethod
    def own_body(self, prompt: Prompt) -> JsonObject:
        """The request without `extra_body`. Raises BadInput for a setting that cannot be honoured."""

    @abstractmethod
    def read(self, event: Event, draft: Draft) -> None:
        """Take in one event of a stream, or the whole answer of a server that does not stream."""

    def headers(self, key: str | None) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

    @property
    def token_limit(self) -> int | None:
        """The limit that is really sent."""
        return self.spec.max_tokens

    def body(self, prompt: Prompt) -> JsonObject:
        return _merge(self.own_body(prompt), self.spec.extra_body)

    def adapt(self, prompt: Prompt, refused: JsonObject, reason: str) -> bool:
        """Adopt a workaround that fits a refusal, and return whether the request now differs from the refused one."""
        for name, pattern in self.workarounds.items():
            # Another thread may already have adopted one.
            if self.body(prompt) != refused:
                return True
            trial = copy(self)
            trial.adopted |= {name}
            if re.search(pattern, reason, re.IGNORECASE) and trial.body(prompt) != refused:
                self.adopted |= {name}
        return self.body(prompt) != refused

    def with_cache_mark(self, body: Event, *, on_block: bool) -> Event:
        """Ask for a conversation to be cached. A mark on the last block is the older form, which more hosts take."""
        if "no_cache_mark" in self.adopted or "cache_control" in self.spec.extra_body:
            return body
        if not on_block and "cache_mark_on_block" not in self.adopted:
            return body | {"cache_control": CACHE_MARK}
        *earlier, last = body["messages"]
        content = last["content"]
        *blocks, block = [{"type": "text", "text": content}] if isinstance(content, str) else content
        return body | {"messages": [*earlier, last | {"content": [*blocks, block | {"cache_control": CACHE_MARK}]}]}

    def check(self) -> None:
        """Refuse settings that would not reach the model as they were given."""
        ours = [path for path, value in walk(self.own_body(Prompt(user=""))) if not isinstance(value, dict)]
        taken = [_spelling(path) for path in (*_RESERVED, *self.reserved, *ours)]
        for path, value in walk(self.spec.extra_body):
            given = _spelling(path)
            replaces_parent = not isinstance(value, dict) and any(one.startswith(f"{given}.") for one in taken)
            if given in taken or replaces_parent:
                raise BadInput(
                    f"{self.spec.model}: extra_body cannot set '{path}', which Cubemark controls. Remove it; "
                    "reasoning_effort, temperature and max_tokens are settings of their own."
                )

    def unsupported_effort(self, *choices: str) -> BadInput:
        return BadInput(
            f"{self.spec.model} has no reasoning effort '{self.spec.reasoning_effort}'. "
            f"Choose one of {', '.join(choices)}, or leave it out."
        )


def tools_of(prompt: Prompt) -> tuple[Tool, ...]:
    return (prompt.answer_tool,) if prompt.answer_tool else prompt.tools


def parts_of(prompt: Prompt, text: Callable[[str], Any], picture: Callable[[Picture], Any]) -> list[Any]:
    """The user's turn as a list: the text, then each caption and picture."""
    return [text(prompt.user), *(part for each in prompt.pictures for part in (text(each.caption), picture(each)))]


def output_parts(
    outputs: Sequence[ToolOutput], text: Callable[[str], Any], picture: Callable[[Picture], Any]
) -> list[Any]:
    pictures = tuple(each for output in outputs for each in output.pictures)
    return parts_of(Prompt(user="\n\n".join(output.text for output in outputs), pictures=pictures), text, picture)


def answered_calls(turn: Turn, number: int) -> Iterator[tuple[ToolCall, ToolOutput]]:
    """Each call of a conversation's turn with its output. One that came with no id is given one."""
    for place, (call, output) in enumerate(zip(turn.reply.tool_calls, turn.outputs, strict=False)):
        # Some chat templates insist on nine letters and digits.
        yield call.model_copy(update={"id": call.id or content_hash([number, place])[:9]}), output


def arguments_of(call: ToolCall) -> Event:
    """Empty if they are not a JSON object, since servers refuse a history that holds such a call."""
    try:
        arguments = json.loads(call.arguments)
        json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return {}
    return arguments if isinstance(arguments, dict) else {}


def present(fields: Mapping[str, Any]) -> JsonObject:
    return {name: value for name, value in fields.items() if value is not None}


def make_usage(*, given: Any, cached: Any, written: Any = 0, reasoning: Any, output: Any) -> Usage | None:
    """Usage from a server's figures, any of which may be null. Servers that do not count send zeros."""
    given, output = max(0, int(given or 0)), max(0, int(output or 0))
    if not given:
        return None
    cached = min(max(0, int(cached or 0)), given)
    return Usage(
        input=given,
        cached=cached,
        cache_written=min(max(0, int(written or 0)), given - cached),
        reasoning=min(max(0, int(reasoning or 0)), output),
        output=output,
    )


def walk(body: JsonObject, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Every value in nested objects, with its dotted path."""
    for name, value in body.items():
        yield prefix + name, value
        if isinstance(value, dict):
            yield from walk(value, f"{prefix}{name}.")


def _spelling(path: str) -> str:
    # Google takes both generationConfig and generation_config.
    return path.replace("_", "").lower()


def _merge(body: JsonObject, extra: JsonObject) -> JsonObject:
    merged = dict(body)
    names = {_spelling(name): name for name in body}
    for given, value in extra.items():
        name = names.get(_spelling(given), given)
        ours = merged.get(name)
        merged[name] = _merge(ours, value) if isinstance(ours, dict) and isinstance(value, dict) else value
    return merged
