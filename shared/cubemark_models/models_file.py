"""The models file: a list of models with their settings, in YAML or JSON."""

import json
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError

from cubemark_models.identity import identify
from cubemark_models.redaction import looks_like_key, may_name_a_key
from cubemark_schema.base import explain
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec
from cubemark_schema.text.reading import MEGABYTE, read_text
from cubemark_schema.text.yaml_text import parse_yaml

MAX_MODELS = 1000


def read_models_file(path: Path) -> list[ModelSpec]:
    document = _parse(read_text(path, MEGABYTE), str(path))
    if isinstance(document, dict) and list(document) == ["models"]:
        document = document["models"]
    if not isinstance(document, list) or not document:
        raise BadInput(
            f"{path} must hold a list of models, by itself or under 'models:' with nothing beside it. "
            "Start each entry like '- model: openai/gpt-5'."
        )
    if len(document) > MAX_MODELS:
        raise BadInput(f"{path} lists more than {MAX_MODELS:,} models. Split it.")
    specs = []
    for number, entry in enumerate(document, 1):
        try:
            specs.append(_read_entry(entry))
        except BadInput as error:
            raise BadInput(f"{path}, entry {number}: {error}") from None
    return specs


def _parse(text: str, source: str) -> object:
    # YAML is nearly a superset of JSON, but it refuses tabs and takes 1e3 for text.
    try:
        return json.loads(text, object_pairs_hook=lambda pairs: _without_repeats(pairs, source))
    except (ValueError, RecursionError):
        pass
    try:
        return parse_yaml(text, source, yes_and_no=True)  # No shape says which values in `extra_body` are booleans.
    except BadInput as error:
        # The parser's own error quotes the line, which may hold a key.
        raise BadInput(str(error)) from None


def _without_repeats(pairs: list[tuple[str, object]], source: str) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name, value in pairs:
        if name in fields:
            raise BadInput(f"{source} gives {name!r} twice in one entry. Keep one.")
        fields[name] = value
    return fields


def _read_entry(entry: object) -> ModelSpec:
    if isinstance(entry, str):
        entry = {"model": entry}
    if not isinstance(entry, dict):
        raise BadInput("an entry is a name such as openai/gpt-5, or fields that include 'model'.")
    for name in map(str, entry):
        _check_field(name)
    for name in ("label", "revision"):
        if isinstance(entry.get(name), int | float):
            raise BadInput(f"put quotes around the {name}; read as a number, 1.10 would become 1.1.")
    fields = {name: value for name, value in entry.items() if value is not None}
    if isinstance(effort := fields.get("reasoning_effort"), str):
        fields["reasoning_effort"] = effort.strip().lower()
    if fields.get("price") in (0, "0"):
        fields["price"] = {"input": 0, "output": 0}
    try:
        spec = ModelSpec.model_validate(fields)
    except ValidationError as error:
        raise BadInput(f"{explain(error)}.") from None
    identify(spec, {})
    return spec


def _check_field(name: str) -> None:
    if may_name_a_key(name) or looks_like_key(name):
        raise BadInput(
            "a key does not belong in this file. Put it in an environment variable or in .env, "
            "and give that variable's name as key_variable."
        )
    if name not in ModelSpec.model_fields:
        close = get_close_matches(name.lower(), ModelSpec.model_fields, n=1)
        cure = f"Did you mean '{close[0]}'?" if close else f"The fields are {', '.join(ModelSpec.model_fields)}."
        # With no space after the colon, a value becomes a part of the name.
        raise BadInput(f"there is no field {name.partition(':')[0][:40]!r}. {cure}")
