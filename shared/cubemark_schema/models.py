"""Language models, their settings, and one exchange with one."""

from typing import Annotated, Literal

from pydantic import Field

from cubemark_schema.base import JsonObject, Shape

ReasoningEffort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
WireName = Literal["chat", "responses", "messages", "gemini"]


class Price(Shape):
    """USD per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached: float | None = Field(default=None, ge=0)
    """For input read from the provider's cache; the input price if left out."""


class ModelSpec(Shape):
    """A model with its settings. It names the variable that holds its key, never the key."""

    model: str = Field(examples=["openai/gpt-5"], max_length=200)
    """`provider/name`."""
    label: str | None = Field(default=None, min_length=1, max_length=120)
    """Its name on leaderboards; made from `model` and the settings if left out."""
    base_url: str | None = None
    wire: WireName | None = None
    """The format to speak, if not the one that its provider and address suggest."""
    key_variable: str | None = None
    headers: dict[str, Annotated[str, Field(max_length=2000)]] = Field(default_factory=dict, max_length=32)
    """More HTTP headers. `${NAME}` in a value stands for an environment variable, which is where secrets belong."""
    revision: str | None = Field(default=None, max_length=100)
    """Tells apart weights that one server offers under one name at different times."""
    reasoning_effort: ReasoningEffort | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=1)
    extra_body: JsonObject = Field(default_factory=dict)
    price: Price | None = None
    vision: bool = True
    """False keeps screenshots from it when it works as an agent."""
    tool_calling: bool = True
    """False has it work as an agent through fenced code."""


class Picture(Shape):
    caption: str
    media_type: Literal["image/png", "image/jpeg", "image/webp"]
    base64: str = Field(repr=False)

    @property
    def url(self) -> str:
        return f"data:{self.media_type};base64,{self.base64}"


class Tool(Shape):
    name: str
    description: str
    parameters: JsonObject
    """A JSON Schema."""


class ToolCall(Shape):
    id: str = ""
    """Empty if the server gave none."""
    name: str
    arguments: str
    """As the model wrote them, which may not be JSON."""


class Usage(Shape):
    """Tokens as billed. `cached` and `cache_written` are parts of `input`, and `reasoning` is a part of `output`."""

    input: int = 0
    cached: int = 0
    cache_written: int = 0
    """Input that the provider put in its cache, for which some charge more."""
    reasoning: int = 0
    output: int = 0


class Reply(Shape):
    """A model's whole answer to a prompt."""

    text: str
    reasoning: str = ""
    """Thinking that the provider sent apart from the text."""
    tool_calls: tuple[ToolCall, ...] = ()
    echo: tuple[JsonObject, ...] = ()
    """In a conversation, what the provider needs back with the next request, such as signed thinking."""
    ending: Literal["complete", "cut_off", "refused", "empty", "context_overflow"]
    usage: Usage | None
    """Null when the server reported none."""
    cost_usd: float | None
    """Null when the price or the usage is unknown."""
    seconds: float
    sent: JsonObject
    """The request body as it went over the wire, less all turns but the last, with a hash for each picture."""
    served_by: str | None = None
    """The model's name as the provider gave it back."""
    detail: str | None = None
    """The server's own words, when it turned the request away or could not parse the model's call."""
    context_window: int | None = None
    """With a `context_overflow`, the tokens that the server can hold, if it said."""
    warnings: tuple[str, ...] = ()
    """Signs that the set-up is not what was asked for, such as another model answering."""


class Charge(Shape):
    """One request on a bill."""

    answered: bool
    """False if it left no stored reply, and may have been billed."""
    cost_usd: float | None
    """The price of the tokens that the provider reported. Null if that is unknown."""
    charged_usd: float | None
    """What counts against a budget, which is the worst case if the cost is unknown. Null if the price is unknown."""


class FailedTry(Shape):
    """A request that brought no reply."""

    detail: str
    """The server's own words, or what went wrong with the connection."""
    billed: bool
    """The provider may have begun the work, and so may charge for it."""
    usage: Usage | None = None
    """The tokens reported before it failed. The provider may have gone on to count more."""
    cost_usd: float | None = None
    """The price of `usage`, which is the least that the request cost."""


class ToolOutput(Shape):
    text: str
    pictures: tuple[Picture, ...] = ()


class Turn(Shape):
    """An earlier reply, and what the model was told next."""

    reply: Reply
    outputs: tuple[ToolOutput, ...] = Field(min_length=1)
    """One for each of its tool calls. If it made none, they are the user's message."""


class Prompt(Shape):
    """A request. Only the text of its opening is serialised."""

    system: str | None = None
    user: str
    pictures: tuple[Picture, ...] = Field(default=(), exclude=True)
    """Shown after the text, each after its caption."""
    answer_tool: Tool | None = Field(default=None, exclude=True)
    """The function to answer with. Chat Completions forces the call; reasoning models elsewhere refuse to be forced."""
    tools: tuple[Tool, ...] = Field(default=(), exclude=True)
    """Functions that the model may call."""
    turns: tuple[Turn, ...] | None = Field(default=None, exclude=True)
    """The conversation since the opening, or None if there will be none.

    Only ever add to it: providers refuse signed thinking once anything before it has changed.
    """
