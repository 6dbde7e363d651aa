"""Which model judges, from `CUBEMARK_JUDGE_*` or Code4Scene's own variables."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from cubemark_models.identity import identify
from cubemark_models.model_names import output_limit, plain_name
from cubemark_models.providers import PROVIDERS
from cubemark_schema.base import JsonObject, checked, content_hash
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec
from cubemark_scoring.tracks.scene.files.json_text import parse_json
from cubemark_tracks.scene.code4scene.case import PAPER_JUDGE

_OURS, _THEIRS = "CUBEMARK_JUDGE_", "CODE4SCENE_VLM_"
_SETTINGS = (
    "label",
    "revision",
    "reasoning_effort",
    "temperature",
    "max_tokens",
    "extra_body",
    "price",
    "wire",
    "headers",
)
_NOT_ITS_ANSWERS = ("label", "price", "headers")

REASONING_TOKENS = 32_000
"""The token limit of a judge that thinks before it answers."""

_HOSTED_REASONING_MODEL = re.compile(r"o\d|gpt-([5-9]|\d\d(?!-turbo))|claude|gemini|grok")


@dataclass(frozen=True)
class JudgeSettings:
    name: str
    """The judge's name on leaderboards."""
    spec: ModelSpec
    """The model and the settings that are tried first."""
    plain_spec: ModelSpec
    """The model without Code4Scene's settings, and with tokens to think. Hosted reasoning models take only this."""
    is_plain: bool
    """Whether `spec` is the plain one. If not, its tool call is forced too, as Code4Scene does."""
    identity: JsonObject
    """All the settings that can change the judge's answers."""
    uses_tools: bool
    concurrency: int
    environ: Mapping[str, str] = field(repr=False)

    def made_plain(self) -> "JudgeSettings":
        return replace(self, spec=self.plain_spec, is_plain=True)

    def with_room_to_think(self) -> "JudgeSettings":
        return replace(self, spec=self.spec.model_copy(update={"max_tokens": self.plain_spec.max_tokens}))


def judge_settings(
    environ: Mapping[str, str], base_url: str | None = None, model: str | None = None
) -> JudgeSettings | None:
    """None if no judge is set. `base_url` and `model` override the environment.

    With a base URL, `model` is its name on that server. Without one, it is an ordinary `provider/name`.
    """

    def setting(name: str) -> str | None:
        return environ.get(_OURS + name) or environ.get(_THEIRS + name)

    model, base_url = model or setting("MODEL") or PAPER_JUDGE, base_url or setting("BASE_URL")
    provider, _, name = ("openai", "", model) if base_url else model.partition("/")
    if provider not in PROVIDERS:
        return None
    keys = [f"{_OURS}API_KEY", f"{_THEIRS}API_KEY"]
    # An OpenAI key goes to another server only as Code4Scene's own variables promise, never through ours.
    if provider == "openai" and not environ.get(f"{_OURS}BASE_URL"):
        keys.append("OPENAI_API_KEY")
    address = base_url
    if provider == "openai" and not base_url:
        address = environ.get("OPENAI_BASE_URL") or PROVIDERS[provider].base_url
    key = next((variable for variable in keys if environ.get(variable)), None)

    given = parse_json(environ.get(f"{_OURS}SETTINGS", "{}").encode(), f"{_OURS}SETTINGS")
    if not isinstance(given, dict) or not set(given) <= set(_SETTINGS):
        raise BadInput(f"{_OURS}SETTINGS must be a JSON object with any of {', '.join(_SETTINGS)}.")
    fields = given | {"model": f"{provider}/{name}", "base_url": address, "key_variable": key}
    room = min(REASONING_TOKENS, output_limit(name) or REASONING_TOKENS)
    plain_spec = checked(ModelSpec, **{"max_tokens": room} | fields)
    may_be_self_hosted = provider == "openai" or PROVIDERS[provider].is_self_hosted
    nominal = checked(ModelSpec, **(_code4scene_settings(name) if may_be_self_hosted else {}) | fields)
    is_plain = not may_be_self_hosted or bool(_HOSTED_REASONING_MODEL.match(plain_name(name)))

    uses_tools = environ.get(f"{_OURS}TOOLS", "on").lower() not in ("off", "false", "no", "0")
    changed = {field: value for field, value in given.items() if field not in _NOT_ITS_ANSWERS}
    shown = name if provider == "openai" else model
    return JudgeSettings(
        name=nominal.label or (f"{shown} (settings {content_hash(changed)[:6]})" if changed else shown),
        spec=plain_spec if is_plain else nominal,
        plain_spec=plain_spec,
        is_plain=is_plain,
        # Stored scores are filed under the hash of this, so it follows the variables and not what is sent.
        identity=identify(nominal, environ).settings | {"tools": uses_tools},
        uses_tools=uses_tools,
        concurrency=_count(setting("MAX_CONCURRENCY") or "8", "MAX_CONCURRENCY", least=1),
        environ={**_patience(setting("MAX_RETRIES") or ("3" if base_url and not is_plain else None)), **environ},
    )


def _code4scene_settings(name: str) -> JsonObject:
    # Qwen thinks unless told not to, while hosted APIs refuse the parameter that tells it.
    thinking: JsonObject = {"chat_template_kwargs": {"enable_thinking": False}} if "qwen" in name.lower() else {}
    return {"temperature": 0, "extra_body": {"seed": 0, **thinking}}


def _patience(retries: str | None) -> dict[str, str]:
    """Code4Scene counts retries, where Cubemark counts seconds. With no count, a judge is waited for like any model."""
    if retries is None:
        return {}
    seconds = sum(min(0.5 * 2**retry, 4) for retry in range(_count(retries, "MAX_RETRIES", least=0)))
    return {"CUBEMARK_RETRY_SECONDS": str(seconds), "CUBEMARK_IDLE_SECONDS": "600"}


def _count(text: str, name: str, least: int) -> int:
    if not (text.strip().isdecimal() and least <= int(text) <= 1000):
        raise BadInput(f"{_OURS}{name} or {_THEIRS}{name} must be a whole number from {least} to 1000.")
    return int(text)
