"""What every wire format provides, and the merging of a model's extra body into a request."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from cubemark_schema.base import JsonObject
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec, Picture, Prompt, Usage

Event = dict[str, Any]
Ending = Literal["complete", "cut_off", "refused", "context_overflow"]

# Each of these would change what is asked, or make a call cost more than its token limit allows.
_RESERVED = ("model", "stream", "tools")


@dataclass
class Draft:
    """A reply as far as it has arrived."""

    text: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    calls: dict[int, tuple[list[str], list[str]]] = field(default_factory=dict)
    """The pieces of each tool call's name and arguments, by its index."""
    characters: int = 0
    ending: Ending | None = None
    refused: bool = False
    """A refusal comes in place of the text, and then ends like any other reply."""
    usage: Usage | None = None
    served_by: str | None = None
    error: object = None
    closed: bool = False
    """The server has said that nothing follows."""

    def add(self, piece: str | None, *, thought: bool = False) -> None:
        if not isinstance(piece, str | None):
            raise TypeError("Text was expected.")
        if piece:
            (self.reasoning if thought else self.text).append(piece)
            self.characters += len(piece)

    def add_call(self, index: int, name: str | None, arguments: str | None) -> None:
        if not isinstance(name, str | None) or not isinstance(arguments, str | None):
            raise TypeError("Text was expected.")
        names, pieces = self.calls.setdefault(index, ([], []))
        # Some servers repeat the name with every piece.
        if name and name not in names:
            names.append(name)
        pieces.append(arguments or "")
        self.characters += len(name or "") + len(arguments or "")


class Wire(ABC):
    reserved: ClassVar[tuple[str, ...]]
    """Dotted paths that `extra_body` may not set."""
    takes_answer_tool: ClassVar[bool] = False

    def __init__(self, spec: ModelSpec, name: str, host: str) -> None:
        self.spec = spec
        self.name = name
        self.host = host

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
        if prompt.answer_tool and not self.takes_answer_tool:
            raise BadInput(f"{self.spec.model} cannot be made to call a tool. Give it an OpenAI-compatible base_url.")
        return _merge(self.own_body(prompt), self.spec.extra_body)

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


def parts_of(prompt: Prompt, text: Callable[[str], Any], picture: Callable[[Picture], Any]) -> list[Any]:
    """The user's turn as a list: the text, then each caption and picture."""
    return [text(prompt.user), *(part for each in prompt.pictures for part in (text(each.caption), picture(each)))]


def present(fields: Mapping[str, Any]) -> JsonObject:
    return {name: value for name, value in fields.items() if value is not None}


def counted(*, given: Any, cached: Any, written: Any = 0, reasoning: Any, output: Any) -> Usage | None:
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
