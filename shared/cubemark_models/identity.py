"""What makes a model one entrant and not another, and how it is named in public."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import JsonValue

from cubemark_models.providers import MOCK, check_spec, route_of, split_model
from cubemark_schema.base import JsonObject, content_hash
from cubemark_schema.models import ModelSpec

_SETTINGS = {
    "model",
    "revision",
    "reasoning_effort",
    "temperature",
    "max_tokens",
    "extra_body",
    "vision",
    "tool_calling",
}
_ADDRESS = re.compile(r"://|\w:\d{2,5}\b|\d+\.\d+\.\d+\.\d+")


@dataclass(frozen=True)
class Identity:
    provider: str
    settings: JsonObject
    """All that makes an entrant, to be hashed into its id. It may hold an address, but never a secret."""
    public_settings: JsonObject
    label: str
    endpoint: str
    """Equal for models that share a server, and so share a limit on concurrent calls."""


def identify(spec: ModelSpec, environ: Mapping[str, str]) -> Identity:
    """Check a model and say which entrant it is. It needs no key and sends nothing."""
    check_spec(spec)
    provider, _ = split_model(spec.model)
    settings: JsonObject = spec.model_dump(mode="json", include=_SETTINGS, exclude_defaults=True)
    public = dict(settings)
    if spec.extra_body:
        public["extra_body"] = _without_addresses(spec.extra_body)
    endpoint, wire = MOCK, None
    if provider != MOCK:
        route = route_of(spec, environ)
        endpoint = route.address.origin
        if route.custom:
            settings["base_url"] = str(route.address)
        if route.unusual_wire:
            wire = settings["wire"] = public["wire"] = route.wire_name
    return Identity(provider, settings, public, spec.label or _label(spec, wire), endpoint)


def _label(spec: ModelSpec, wire: str | None) -> str:
    details = [spec.revision, spec.reasoning_effort, wire and f"{wire} wire"]
    if spec.temperature is not None:
        details.append(f"t={spec.temperature:g}")
    if spec.max_tokens:
        details.append(f"max {spec.max_tokens}")
    if spec.extra_body:
        details.append(f"extra {content_hash(spec.extra_body)[:6]}")
    details += [None if spec.vision else "no vision", None if spec.tool_calling else "fenced code"]
    shown = ", ".join(filter(None, details))
    return f"{spec.model} ({shown})" if shown else spec.model


def _without_addresses(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return {name: _without_addresses(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_without_addresses(item) for item in value]
    return "[address]" if isinstance(value, str) and _ADDRESS.search(value) else value
