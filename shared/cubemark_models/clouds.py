"""Azure, Bedrock and Vertex: other addresses for the usual wire formats, chosen by the model's maker."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import quote

from cubemark_models.model_names import is_claude, plain_name
from cubemark_models.wires.anthropic import Anthropic
from cubemark_models.wires.base import Wire
from cubemark_models.wires.chat import OPENAI_REASONING_MODEL, ChatCompletions
from cubemark_models.wires.google import Google
from cubemark_models.wires.responses import Responses
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import BadInput
from cubemark_schema.models import Prompt, WireName

_NOT_FROM_OPENAI = re.compile(r"deepseek|grok|llama|mistral|kimi|qwen|phi-|cohere|gpt-oss", re.IGNORECASE)
_FORMAT_PATH = re.compile(r"/(anthropic|openai)(/v1)?$")
BEDROCK_HOST = re.compile(r"bedrock-(runtime|runtime-fips|mantle)\.([a-z0-9-]+)\.(amazonaws\.com|api\.aws)")


@dataclass(frozen=True)
class Cloud:
    base_url: Callable[[Mapping[str, str]], str | None]
    """Builds the address from the cloud's usual variables. It gives None if they are not set."""
    needs: str
    """The variable without which there is no address."""
    hosts: re.Pattern[str]
    """The cloud's own hosts, which may be sent its credentials."""
    wire_for: Callable[[str, str], WireName]
    """Chooses the wire format from the model's name and the base URL's path."""
    path_for: Callable[[WireName, str], str]
    """Where a wire format is served, given the base URL's path."""
    wires: Mapping[WireName, type[Wire]]
    """The formats in which this cloud differs from the maker's own API."""


class _AzureChat(ChatCompletions):
    def headers(self, key: str | None) -> dict[str, str]:
        return {"api-key": key} if key else {}


class _AzureResponses(Responses):
    def headers(self, key: str | None) -> dict[str, str]:
        return {"api-key": key} if key else {}


class _VertexClaude(Anthropic):
    def route(self, base_path: str) -> str:
        return f"/publishers/anthropic/models/{quote(self.name, safe='@')}:streamRawPredict"

    def headers(self, key: str | None) -> dict[str, str]:
        return {"x-goog-api-key": key} if key else {}

    def own_body(self, prompt: Prompt) -> JsonObject:
        body = super().own_body(prompt) | {"anthropic_version": "vertex-2023-10-16"}
        del body["model"]
        return body


class _VertexGemini(Google):
    def route(self, base_path: str) -> str:
        resource = self.name if self.name.startswith("endpoints/") else f"publishers/google/models/{self.name}"
        return f"/{quote(resource)}:streamGenerateContent?alt=sse"


def aws_region(environ: Mapping[str, str]) -> str | None:
    return _setting(environ, "AWS_REGION", "AWS_DEFAULT_REGION")


def _azure_wire(name: str, path: str) -> WireName:
    if is_claude(name):
        return "messages"
    return "chat" if "/deployments/" in path or _NOT_FROM_OPENAI.search(name) else "responses"


def _bedrock_url(environ: Mapping[str, str]) -> str | None:
    region = aws_region(environ)
    return region and f"https://bedrock-runtime.{region}.amazonaws.com"


def _bedrock_wire(name: str, _path: str) -> WireName:
    return "messages" if is_claude(name) else "responses" if OPENAI_REASONING_MODEL.match(plain_name(name)) else "chat"


def _format_path(wire: WireName, path: str) -> str:
    """Azure and Bedrock serve each maker's format under its name. A path that ends otherwise is taken as complete."""
    root = _FORMAT_PATH.sub("", path)
    if "/deployments/" in root or root.endswith("/v1"):
        return path
    return root + ("/anthropic" if wire == "messages" else "/openai/v1")


def _vertex_url(environ: Mapping[str, str]) -> str | None:
    project = _setting(environ, "GOOGLE_CLOUD_PROJECT", "ANTHROPIC_VERTEX_PROJECT_ID", also=".:")
    location = _setting(environ, "GOOGLE_CLOUD_LOCATION", "CLOUD_ML_REGION") or "global"
    if not project:
        return "https://aiplatform.googleapis.com/v1" if environ.get("VERTEX_API_KEY") else None
    shared = {"global": "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}
    host = shared.get(location, f"{location}-aiplatform")
    return f"https://{host}.googleapis.com/v1/projects/{project}/locations/{location}"


def _vertex_wire(name: str, _path: str) -> WireName:
    if is_claude(name):
        return "messages"
    return "chat" if "/" in name and not name.startswith("endpoints/") else "gemini"


def _vertex_path(wire: WireName, path: str) -> str:
    return path.removesuffix("/endpoints/openapi") + ("/endpoints/openapi" if wire == "chat" else "")


def _setting(environ: Mapping[str, str], *variables: str, also: str = "") -> str | None:
    """Return the first variable that is set. It is checked, since it joins an address to which credentials go."""
    for variable in variables:
        if value := environ.get(variable, "").strip():
            if not re.fullmatch(rf"[a-z0-9][a-z0-9{also}-]*", value):
                raise BadInput(f"{variable} must be an id of small letters, digits and hyphens. Correct it.")
            return value
    return None


AZURE = Cloud(
    base_url=lambda _environ: None,
    needs="AZURE_OPENAI_ENDPOINT",
    hosts=re.compile(r"[\w-]+\.(openai|services\.ai|cognitiveservices)\.azure\.com"),
    wire_for=_azure_wire,
    path_for=_format_path,
    wires={"chat": _AzureChat, "responses": _AzureResponses},
)
BEDROCK = Cloud(
    base_url=_bedrock_url,
    needs="AWS_REGION",
    hosts=BEDROCK_HOST,
    wire_for=_bedrock_wire,
    path_for=_format_path,
    wires={},
)
VERTEX = Cloud(
    base_url=_vertex_url,
    needs="GOOGLE_CLOUD_PROJECT",
    hosts=re.compile(r"([a-z0-9-]+-)?aiplatform(\.(us|eu)\.rep)?\.googleapis\.com"),
    wire_for=_vertex_wire,
    path_for=_vertex_path,
    wires={"messages": _VertexClaude, "gemini": _VertexGemini},
)
