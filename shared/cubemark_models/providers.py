"""Where a model is served, in which wire format, and which variables may hold its key."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

from cubemark_models.addresses import Address, parse_address
from cubemark_models.clouds import AZURE, BEDROCK, VERTEX, Cloud
from cubemark_models.redaction import looks_like_key, may_name_a_key
from cubemark_models.wires.anthropic import Anthropic
from cubemark_models.wires.base import Wire, walk
from cubemark_models.wires.chat import ChatCompletions, OpenRouter
from cubemark_models.wires.google import Google
from cubemark_models.wires.responses import Responses
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec, WireName

MOCK = "mock"
"""The provider whose models answer offline. It has a name and a price here, but no route."""

MAX_EXTRA_BODY = 100_000

_MODEL = re.compile(r"([A-Za-z][\w-]*)/(\S+)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]{0,99}|[a-z]+(_[a-z]+)+")
_HEADER_NAME = re.compile(r"[A-Za-z0-9][\w-]{0,99}", re.ASCII)
_SECRET_HEADER = re.compile(r"auth|key|token|secret|password|cookie", re.IGNORECASE)
_OWN_HEADERS = ("host", "connection", "content-type", "content-length", "content-encoding", "transfer-encoding")
HEADER_VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}", re.ASCII)

_WIRES: dict[WireName, type[Wire]] = {
    "chat": ChatCompletions,
    "responses": Responses,
    "messages": Anthropic,
    "gemini": Google,
}
_SERVES_RESPONSES = re.compile(r"https://((\w+\.)?api\.openai\.com/v1|[\w-]+\.openai\.azure\.com/openai/v1)")
_ONLY_IN_CHAT = {"seed", "stop", "logit_bias", "logprobs", "frequency_penalty", "presence_penalty", "response_format"}
_ONLY_IN_CHAT |= {"verbosity", "stream_options", "prediction", "modalities", "web_search_options"}


@dataclass(frozen=True)
class Provider:
    base_url: str
    key_variables: tuple[str, ...]
    """The first that is set holds the key."""
    wire: WireName = "chat"
    cloud: Cloud | None = None
    """If set, it decides the address and the wire format."""
    address_alias: str = ""
    """The variable that the provider's own tools read in place of `<PROVIDER>_BASE_URL`."""

    @property
    def is_self_hosted(self) -> bool:
        return self.base_url.startswith("http://localhost")


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", ("OPENAI_API_KEY",), "responses"),
    "anthropic": Provider("https://api.anthropic.com", ("ANTHROPIC_API_KEY",), "messages"),
    "google": Provider("https://generativelanguage.googleapis.com", ("GOOGLE_API_KEY", "GEMINI_API_KEY"), "gemini"),
    "openrouter": Provider("https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",)),
    "azure": Provider("", ("AZURE_OPENAI_API_KEY", "AZURE_API_KEY"), cloud=AZURE, address_alias=AZURE.needs),
    "bedrock": Provider("", ("AWS_BEARER_TOKEN_BEDROCK",), cloud=BEDROCK, address_alias="AWS_BEDROCK_BASE_URL"),
    "vertex": Provider("", ("VERTEX_API_KEY",), cloud=VERTEX),
    "deepseek": Provider("https://api.deepseek.com/v1", ("DEEPSEEK_API_KEY",)),
    "xai": Provider("https://api.x.ai/v1", ("XAI_API_KEY",)),
    "groq": Provider("https://api.groq.com/openai/v1", ("GROQ_API_KEY",)),
    "together": Provider("https://api.together.xyz/v1", ("TOGETHER_API_KEY",)),
    "mistral": Provider("https://api.mistral.ai/v1", ("MISTRAL_API_KEY",)),
    "ollama": Provider("http://localhost:11434/v1", ("OLLAMA_API_KEY",)),
    "llamacpp": Provider("http://localhost:8080/v1", ("LLAMACPP_API_KEY",)),
    "vllm": Provider("http://localhost:8000/v1", ("VLLM_API_KEY",)),
}
_NOWHERE = "https://unset.invalid"
"""Stands for a cloud's address until its variables are set. Nothing is ever sent there."""


@dataclass(frozen=True)
class Route:
    provider: str
    wire: Wire
    wire_name: WireName
    unusual_wire: bool
    """The model's entry chose another format than its address would have been given."""
    address: Address
    address_setting: str
    """What to change in order to reach another server."""
    custom: bool
    """The address was given, and is a part of the entrant's identity."""
    key_variables: tuple[str, ...]
    """The first that is set holds the key."""
    needs_key: bool
    may_sign_in: bool
    """With no key, the cloud's own library may be asked for credentials."""
    missing_setting: str | None
    """A variable that has to be set before the model can be called."""


def split_model(model: str) -> tuple[str, str]:
    """The provider and the name in `provider/name`."""
    if looks_like_key(model) or "://" in model:
        raise BadInput("A key or a URL was given as a model. Write provider/name, such as openai/gpt-5.")
    match = _MODEL.fullmatch(model)
    if not match or not model.isprintable():
        raise BadInput(f"{model!r} is not a model. Write provider/name, such as openai/gpt-5 or mock/good.")
    provider, name = match.groups()
    if provider != MOCK and provider not in PROVIDERS:
        raise BadInput(
            f"There is no provider '{provider}'. Choose one of {', '.join([*PROVIDERS, MOCK])}. For any "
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
    for name, value in spec.headers.items():
        _check_header(spec.model, name, value)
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
    known, cloud = PROVIDERS[provider], PROVIDERS[provider].cloud
    variables = (f"{provider.upper()}_BASE_URL", known.address_alias)
    variable = next((each for each in variables if environ.get(each, "").strip()), None)
    official = parse_address((cloud.base_url(environ) if cloud else known.base_url) or _NOWHERE, provider)
    usual = parse_address(environ[variable], variable) if variable else official
    address = usual if spec.base_url is None else parse_address(spec.base_url, f"The base_url of {spec.model}")
    given = spec.base_url is not None or variable is not None

    usual_wire = cloud.wire_for(name, address.path) if cloud else known.wire
    # Elsewhere, an `openai` address is taken for a compatible server, and those speak Chat Completions.
    chat_only = not _SERVES_RESPONSES.fullmatch(str(address)) or not _ONLY_IN_CHAT.isdisjoint(spec.extra_body)
    if provider == "openai" and given and chat_only:
        usual_wire = "chat"
    wire_name = spec.wire or usual_wire
    variants: Mapping[WireName, type[Wire]]
    variants = cloud.wires if cloud else {"chat": OpenRouter} if provider == "openrouter" else {}
    wire = variants.get(wire_name, _WIRES[wire_name])(spec, name, address.host)
    wire.check()
    official, usual, address = (_completed(each, known, wire_name) for each in (official, usual, address))

    # The provider's key goes only to the provider, or to the server that was named beside it in the environment.
    in_cloud = bool(cloud and address.origin == f"https://{address.host}" and cloud.hosts.fullmatch(address.host))
    trusted = str(address) == str(usual) or address.origin == official.origin or in_cloud
    own_variables = known.key_variables if trusted else ()
    return Route(
        provider=provider,
        wire=wire,
        wire_name=wire_name,
        unusual_wire=wire_name != usual_wire,
        address=address,
        address_setting="its base_url" if spec.base_url else variable or (cloud.needs if cloud else variables[0]),
        custom=(provider == "openai" and given) or str(address) != str(official),
        key_variables=(spec.key_variable,) if spec.key_variable else own_variables,
        needs_key=spec.key_variable is not None or (address.origin == official.origin and not known.is_self_hosted),
        may_sign_in=bool(cloud) and trusted and spec.key_variable is None,
        missing_setting=cloud.needs if cloud and address.origin == _NOWHERE else None,
    )


def _completed(address: Address, known: Provider, wire: WireName) -> Address:
    """People name a cloud or a self-hosted server by its root, under which the API has a path of its own."""
    if known.cloud:
        return address.at(known.cloud.path_for(wire, address.path))
    return address.at(address.path or "/v1") if known.is_self_hosted else address


def _check_header(model: str, name: str, value: str) -> None:
    if not _HEADER_NAME.fullmatch(name) or looks_like_key(name) or name.lower() in _OWN_HEADERS:
        raise BadInput(f"{model}: a header's name is letters, digits and hyphens, and not {', '.join(_OWN_HEADERS)}.")
    if not (value.isascii() and value.isprintable() and value == value.strip()):
        raise BadInput(f"{model}: the header {name} must be one line of ASCII, with no space at either end.")
    literal = HEADER_VARIABLE.sub("", value)
    is_scheme = literal != value and literal.strip().lower() in ("", "bearer", "basic", "token", "api-key")
    if looks_like_key(value) or "${" in literal or (_SECRET_HEADER.search(name) and not is_scheme):
        raise BadInput(
            f"{model}: the header {name} would be stored, and seems to hold a key. "
            "Put the key in an environment variable, and write ${VARIABLE} in its place."
        )
