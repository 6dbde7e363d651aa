"""Where a model is served, in which wire format, and which variables may hold its key."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

from cubemark_models.addresses import Address, parse_address
from cubemark_models.redaction import looks_like_key, may_name_a_key
from cubemark_models.wires.anthropic import Anthropic
from cubemark_models.wires.base import Wire, walk
from cubemark_models.wires.chat import ChatCompletions, OpenRouter
from cubemark_models.wires.google import Google
from cubemark_models.wires.responses import Responses
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec

MOCK = "mock"
"""The provider whose models answer offline. It has a name and a price here, but no route."""

MAX_EXTRA_BODY = 100_000

_MODEL = re.compile(r"([A-Za-z][\w-]*)/(\S+)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]{0,99}|[a-z]+(_[a-z]+)+")


@dataclass(frozen=True)
class _Provider:
    base_url: str
    wire: type[Wire]
    key_variables: tuple[str, ...]


_PROVIDERS = {
    "openai": _Provider("https://api.openai.com/v1", Responses, ("OPENAI_API_KEY",)),
    "anthropic": _Provider("https://api.anthropic.com", Anthropic, ("ANTHROPIC_API_KEY",)),
    "google": _Provider("https://generativelanguage.googleapis.com", Google, ("GOOGLE_API_KEY", "GEMINI_API_KEY")),
    "openrouter": _Provider("https://openrouter.ai/api/v1", OpenRouter, ("OPENROUTER_API_KEY",)),
}
PROVIDER_NAMES = tuple(_PROVIDERS)


@dataclass(frozen=True)
class Route:
    provider: str
    wire: Wire
    address: Address
    address_setting: str
    """What to change in order to reach another server."""
    custom: bool
    """The address or the wire format is not the provider's usual one."""
    key_variables: tuple[str, ...]
    """The first that is set holds the key."""
    needs_key: bool


def split_model(model: str) -> tuple[str, str]:
    """The provider and the name in `provider/name`."""
    if looks_like_key(model) or "://" in model:
        raise BadInput("A key or a URL was given as a model. Write provider/name, such as openai/gpt-5.")
    match = _MODEL.fullmatch(model)
    if not match or not model.isprintable():
        raise BadInput(f"{model!r} is not a model. Write provider/name, such as openai/gpt-5 or mock/good.")
    provider, name = match.groups()
    if provider != MOCK and provider not in _PROVIDERS:
        raise BadInput(
            f"There is no provider '{provider}'. Choose one of {', '.join([*_PROVIDERS, MOCK])}. For any "
            "OpenAI-compatible server, write openai/NAME and set OPENAI_BASE_URL."
        )
    return provider, name


def check_spec(spec: ModelSpec) -> None:
    """Refuse a malformed name, and keys or control characters in fields that are stored and shown."""
    split_model(spec.model)
    if spec.key_variable is not None and not _VARIABLE.fullmatch(spec.key_variable):
        raise BadInput(
            f"{spec.model}: key_variable takes the name of an environment variable, such as MY_API_KEY, never the "
            "key itself. Put the key in that variable or in .env."
        )
    for field, text in {"label": spec.label or "", "revision": spec.revision or ""}.items():
        if _CONTROL.search(text) or looks_like_key(text):
            raise BadInput(f"{spec.model}: {field} is shown in public. Make it one line of plain text, with no key.")
    extra = json.dumps(spec.extra_body)
    if len(extra) > MAX_EXTRA_BODY:
        raise BadInput(f"{spec.model}: extra_body is over {MAX_EXTRA_BODY:,} characters long. Shorten it.")
    texts = [path.rpartition(".")[2] for path, value in walk(spec.extra_body) if isinstance(value, str)]
    if looks_like_key(extra) or any(may_name_a_key(name) for name in texts):
        raise BadInput(
            f"{spec.model}: extra_body seems to hold a key, and it is stored with every sample. "
            "Put the key in an environment variable, and name that in key_variable."
        )


def route_of(spec: ModelSpec, environ: Mapping[str, str]) -> Route:
    """Resolve and check a model. It needs no key and sends nothing."""
    check_spec(spec)
    provider, name = split_model(spec.model)
    if provider == MOCK:
        raise BadInput(f"{spec.model} answers offline, so there is no server to call. Choose another provider.")
    known = _PROVIDERS[provider]
    variable = f"{provider.upper()}_BASE_URL"
    from_environ = environ.get(variable, "").strip()
    official = parse_address(known.base_url, provider)
    usual = parse_address(from_environ, variable) if from_environ else official
    address = usual if spec.base_url is None else parse_address(spec.base_url, f"The base_url of {spec.model}")

    compatible = provider == "openai" and (spec.base_url is not None or bool(from_environ))
    wire = (ChatCompletions if compatible else known.wire)(spec, name, address.host)
    wire.check()

    # The provider's key goes only to the provider, or to the server that was named beside it in the environment.
    trusted = str(address) == str(usual) or address.origin == official.origin
    own_variables = known.key_variables if trusted else ()
    return Route(
        provider=provider,
        wire=wire,
        address=address,
        address_setting=variable if spec.base_url is None else "its base_url",
        custom=compatible or str(address) != str(official),
        key_variables=(spec.key_variable,) if spec.key_variable else own_variables,
        needs_key=spec.key_variable is not None or address.origin == official.origin,
    )
