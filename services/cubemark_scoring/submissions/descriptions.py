"""The OpenAPI description of `POST /submissions`, which reads its body as a stream and so declares no model."""

from typing import Any

from flask_openapi import Operation

from cubemark_schema.submissions import Cover

_COVER = Cover.model_json_schema()
_FINGERPRINT = "9d0b" * 16
_EXAMPLE = {"suite": "grid-main", "fingerprint": _FINGERPRINT, "model": "acme/surveyor-2"}
_FILE = {"type": "string", "format": "binary"}


def _list_of(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    properties = {"id": {"type": "string"}, name: schema, "cost_usd": {"type": "number", "minimum": 0}}
    return {"type": "array", "items": {"type": "object", "required": ["id", name], "properties": properties}}


def _bare(schema: dict[str, Any]) -> dict[str, Any]:
    """Swagger UI fills a parameter in with its example or default, which would then contradict the body."""
    return {key: value for key, value in schema.items() if key not in ("examples", "default")}


def _starting_empty(schema: dict[str, Any]) -> dict[str, Any]:
    """Swagger UI invents a value for a form's field that has no example, and sends it."""
    return _bare(schema) | {"examples": [""]}


def _parameter(place: str, name: str, description: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"name": name, "in": place, "required": False, "description": description, "schema": schema}


_DOCUMENT = {
    "type": "object",
    "required": _COVER["required"],
    "additionalProperties": False,
    "properties": _COVER["properties"]
    | {
        "answers": _list_of("response", {"anyOf": [{"type": "string"}, {"type": "object"}]}),
        "scores": _list_of("score", {"type": "number", "minimum": 0}),
    },
}
_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": {
        "file": _FILE | {"description": 'JSON Lines, with `{"id": ..., "response": ...}` on each line; or a zip.'},
        **{name: _starting_empty(schema) for name, schema in _COVER["properties"].items()},
    },
}
_EXAMPLES = {
    "answers": {
        "summary": "Answers, which are scored here",
        "value": _EXAMPLE | {"answers": [{"id": "TASK", "response": '{"cells":[[[0,1],2]]}', "cost_usd": 0.004}]},
    },
    "scores": {"summary": "Scores computed elsewhere", "value": _EXAMPLE | {"scores": [{"id": "TASK", "score": 1}]}},
    "total": {"summary": "A total computed elsewhere", "value": _EXAMPLE | {"score": 0.41, "cost_usd": 12.5}},
}

_SUBMIT: dict[str, Any] = {
    "parameters": [
        _parameter(
            "header",
            "Idempotency-Key",
            "Any text of your own. With the same body it gives the same submission, and with another a 409.",
            {"type": "string", "maxLength": 255},
        ),
        _parameter("query", "dry_run", "Only validate: 200, and nothing is kept.", {"type": "boolean"}),
        *(
            _parameter("query", name, f"Only with a bare file. {schema.get('description', '')}".strip(), _bare(schema))
            for name, schema in _COVER["properties"].items()
        ),
    ],
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": _DOCUMENT, "examples": _EXAMPLES},
            "multipart/form-data": {"schema": _FORM},
            "application/octet-stream": {"schema": _FILE},
        },
    },
}


def describe_submit(operation: Operation) -> None:
    described = Operation.model_validate(_SUBMIT)
    operation.parameters, operation.requestBody = described.parameters, described.requestBody
