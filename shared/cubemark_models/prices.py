"""What a call costs in USD: by the user's price, or by the catalogue that ships with genai-prices."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from cubemark_models.model_names import is_claude, output_limit
from cubemark_models.providers import MOCK, PROVIDERS, Route, route_of, split_model
from cubemark_schema.models import ModelSpec, Price, Prompt, Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

OUTPUT_CEILING = 262_144
"""Taken as the longest reply when no token limit is sent, and neither the model's own limit nor its window is known."""

_FRAMING_TOKENS = 256
"""Room for the chat template that a server wraps around a prompt."""

_TOOL_FRAMING_TOKENS = 1024
"""Room for the instructions on calling tools that a provider adds."""

_MOST_BYTES_PER_TOKEN = 6

_CLAUDE_CACHE_SURCHARGE = 0.25
"""Wherever Claude is served, input that is written to its cache costs this much more than other input."""

_BATCH_SHARE = 0.5
_HALF_PRICE_BATCHES = ("openai", "anthropic", "google")
"""Any other provider's batches count at the full price, unless the catalogue lists a lower one."""

_PICTURE_TOKENS = 40_000
"""An allowance for one picture, high because some small models bill pictures at many times the usual count."""


@dataclass(frozen=True)
class Pricing:
    cost: Callable[[Usage], float]
    most_output: int

    def worst_case(self, prompt: Prompt) -> float:
        """The most that one call can cost. No token is shorter than a byte, and dearer tiers start at more input."""
        given = _most_input(prompt)
        usages = (
            Usage(input=given, output=self.most_output),
            Usage(input=given, cached=given, output=self.most_output),
            Usage(input=given, cache_written=given, output=self.most_output),
            Usage(input=given, cache_written=given, output=self.most_output, reasoning=self.most_output),
        )
        return max(self.cost(usage) for usage in usages)

    def least(self, prompt: Prompt) -> float:
        """A low estimate of what the prompt alone costs."""
        return self.cost(Usage(input=_size(prompt) // _MOST_BYTES_PER_TOKEN))


def price_of(spec: ModelSpec, environ: Mapping[str, str], *, batch: bool = False) -> Pricing | None:
    """None when the price is unknown. It never uses the network. A model's own `price` is that of a direct call."""
    if split_model(spec.model)[0] == MOCK:
        return Pricing(partial(_given_cost, spec.price or Price(input=0, output=0)), spec.max_tokens or OUTPUT_CEILING)
    route = route_of(spec, environ)
    limit = route.wire.token_limit or output_limit(route.wire.name)
    share = _BATCH_SHARE if batch and _seller(route) in _HALF_PRICE_BATCHES else 1
    if price := spec.price:
        given = partial(_scaled, partial(_given_cost, price, claude=is_claude(route.wire.name)), share)
        # Loading the catalogue is slow, so it is asked only if the longest reply is unknown and costs something.
        return Pricing(given, limit or (_window(_look_up(route)[1]) if price.output else OUTPUT_CEILING))
    provider, model = _look_up(route)
    if provider is None or model is None or not _is_priced(model, route.wire.name):
        return None
    variant = {name: str(value) for name, value in spec.extra_body.items() if name in ("service_tier", "speed")}
    cost: Callable[[Usage], float] = partial(_catalogue_cost, provider, model, variant)
    if batch:
        # The catalogue's batch rates know which kinds of token get no discount, but it lacks them for some models.
        in_batch = partial(_catalogue_cost, provider, model, variant | {"processing": "batch"})
        cost = in_batch if in_batch(Usage(output=1000)) < cost(Usage(output=1000)) else partial(_scaled, cost, share)
    return Pricing(cost, limit or _window(model))


def _seller(route: Route) -> str:
    """The provider that sends the bill. `openai/NAME` may be pointed at another provider's compatible server."""
    origin = f"{route.address.origin}/"
    return next((name for name, known in PROVIDERS.items() if known.base_url.startswith(origin)), route.provider)


def _window(model: "ModelInfo | None") -> int:
    return (model.context_window if model else None) or OUTPUT_CEILING


def _scaled(cost: Callable[[Usage], float], share: float, usage: Usage) -> float:
    return share * cost(usage)


def _look_up(route: Route) -> "tuple[Provider | None, ModelInfo | None]":
    """A host that the catalogue knows has its own prices. Any other is taken for a proxy of the provider."""
    from genai_prices.data_snapshot import get_snapshot

    catalogue = get_snapshot()
    provider = None
    with suppress(LookupError):
        provider = catalogue.find_provider(None, route.provider, None)
    with suppress(LookupError):
        provider = catalogue.find_provider(None, None, str(route.address))
    if provider is None:
        return None, None
    return provider, provider.find_model(route.wire.name.removeprefix("models/"), all_providers=catalogue.providers)


def _is_priced(model: "ModelInfo", name: str) -> bool:
    # The catalogue leaves the rates out both for free models and for those that are not billed by the token.
    return name.endswith(":free") or model.get_prices(datetime.now(UTC)).output_mtok is not None


def _catalogue_cost(provider: "Provider", model: "ModelInfo", variant: dict[str, str], usage: Usage) -> float:
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=usage.input,
        cache_read_tokens=usage.cached,
        cache_write_tokens=usage.cache_written,
        output_tokens=usage.output,
        output_reasoning_tokens=usage.reasoning,
    )
    return float(model.calc_price(tokens, provider, price_context=variant).total_price)


def _given_cost(price: Price, usage: Usage, *, claude: bool = False) -> float:
    cached = price.input if price.cached is None else price.cached
    fresh = usage.input - usage.cached + (_CLAUDE_CACHE_SURCHARGE * usage.cache_written if claude else 0)
    return (fresh * price.input + usage.cached * cached + usage.output * price.output) / 1e6


def _most_input(prompt: Prompt) -> int:
    tools = [*prompt.tools, *filter(None, [prompt.answer_tool])]
    tokens = _size(prompt) + _FRAMING_TOKENS + _PICTURE_TOKENS * len(prompt.pictures)
    tokens += sum(len(tool.model_dump_json()) for tool in tools) + _TOOL_FRAMING_TOKENS * bool(tools)
    for turn in prompt.turns or ():
        if usage := turn.reply.usage:
            # A conversation only grows, so the server has counted all of it up to here.
            tokens = usage.input + usage.output
        else:
            tokens += len(turn.reply.model_dump_json(include={"text", "reasoning", "tool_calls", "echo"}).encode())
        for output in turn.outputs:
            tokens += len(output.text.encode()) + _FRAMING_TOKENS + _PICTURE_TOKENS * len(output.pictures)
    return tokens


def _size(prompt: Prompt) -> int:
    return len(((prompt.system or "") + prompt.user).encode(errors="surrogatepass"))
