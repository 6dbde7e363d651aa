"""Which model judges, from `CUBEMARK_JUDGE_*` or Code4Scene's own variables."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cubemark_models.identity import identify
from cubemark_schema.base import JsonObject, checked, content_hash
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec
from cubemark_scoring.scene.files.json_text import parse_json
from cubemark_tracks.scene.code4scene.case import PAPER_JUDGE

_OURS, _THEIRS = "CUBEMARK_JUDGE_", "CODE4SCENE_VLM_"
_SETTINGS = ("label", "revision", "reasoning_effort", "temperature", "max_tokens", "extra_body", "price")


@dataclass(frozen=True)
class JudgeSettings:
    name: str
    """As boards show it."""
    spec: ModelSpec
    identity: JsonObject
    """All that can change its answers."""
    uses_tools: bool
    concurrency: int
    environ: Mapping[str, str] = field(repr=False)


def judge_settings(
    environ: Mapping[str, str], base_url: str | None = None, model: str | None = None
) -> JudgeSettings | None:
    """None if no judge is set. `base_url` and `model` override the environment."""

    def setting(name: str) -> str | None:
        return environ.get(_OURS + name) or environ.get(_THEIRS + name)

    model = model or setting("MODEL") or PAPER_JUDGE
    # An OpenAI key goes to another server only as Code4Scene's own variables promise, never through ours.
    keys = [f"{_OURS}API_KEY", f"{_THEIRS}API_KEY"] + ([] if environ.get(f"{_OURS}BASE_URL") else ["OPENAI_API_KEY"])
    if not (base_url := base_url or setting("BASE_URL")):
        if not model.startswith("openai/"):
            return None
        base_url, model = environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1", model.removeprefix("openai/")

    given = parse_json(environ.get(f"{_OURS}SETTINGS", "{}").encode(), f"{_OURS}SETTINGS")
    if not isinstance(given, dict) or not set(given) <= set(_SETTINGS):
        raise BadInput(f"{_OURS}SETTINGS must be a JSON object with any of {', '.join(_SETTINGS)}.")
    # Qwen thinks unless told not to, while hosted APIs refuse the parameter that tells it.
    extra = {"seed": 0} | ({"chat_template_kwargs": {"enable_thinking": False}} if "qwen" in model.lower() else {})
    key = next((variable for variable in keys if environ.get(variable)), None)
    fields = {"model": f"openai/{model}", "base_url": base_url, "key_variable": key}
    spec = checked(ModelSpec, **{"temperature": 0, "extra_body": extra} | given | fields)

    uses_tools = environ.get(f"{_OURS}TOOLS", "on").lower() not in ("off", "false", "no", "0")
    changed = {name: value for name, value in given.items() if name not in ("label", "price")}
    retries = _count(setting("MAX_RETRIES") or "3", "MAX_RETRIES", least=0)
    patience = sum(min(0.5 * 2**retry, 4) for retry in range(retries))
    return JudgeSettings(
        name=spec.label or (f"{model} (settings {content_hash(changed)[:6]})" if changed else model),
        spec=spec,
        identity=identify(spec, environ).settings | {"tools": uses_tools},
        uses_tools=uses_tools,
        concurrency=_count(setting("MAX_CONCURRENCY") or "8", "MAX_CONCURRENCY", least=1),
        environ={"CUBEMARK_RETRY_SECONDS": str(patience), "CUBEMARK_IDLE_SECONDS": "600", **environ},
    )


def _count(text: str, name: str, least: int) -> int:
    if not (text.strip().isdecimal() and least <= int(text) <= 1000):
        raise BadInput(f"{_OURS}{name} or {_THEIRS}{name} must be a whole number from {least} to 1000.")
    return int(text)
