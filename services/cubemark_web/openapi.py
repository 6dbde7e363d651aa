"""One OpenAPI document from those of the services, with what all their routes share: keys, errors and examples."""

import json
from collections.abc import Sequence
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import Any

from cubemark_runtime.http.problems import PROBLEM_TYPE
from cubemark_schema.base import Problem

Document = dict[str, Any]

EXAMPLES = Path(__file__).with_name("openapi_examples.json")
"""For each operation, a real request and its reply, shortened."""

DESCRIPTION = """\
Most routes need no key. Those with a lock take one from `cubemark keys create NAME`, as `Authorization: Bearer KEY`.

Errors are RFC 9457 problem documents. A list takes `offset` and `limit`, and its `next` is the URL of the next page, or
null. Replies may gain fields. The examples come from mock and demo models, and are shortened.

**To submit results that you made elsewhere:**

1. Ask this site's operator for a key. On the `/docs` page, enter it under Authorize.
2. Fetch the tasks and their `fingerprint` from `GET /api/v1/suites/{name}/tasks`.
3. Write one line for each answer: `{"id": "TASK_ID", "response": "The model's whole reply."}`.
4. Send that file to `POST /api/v1/submissions`. On the `/docs` page, choose `multipart/form-data` there.
5. Read its score at `GET /api/v1/submissions/{id}`. Only your team and the operator can see it.
6. Publish it with `POST /api/v1/submissions/{id}/publish`. It joins the leaderboard when the operator approves."""

_TAGS = {
    "suites": "What is asked of a model.",
    "generate": "For the operator: making a private suite on the server.",
    "submissions": "Results from elsewhere, sent in to be scored.",
    "arena": "Blind votes on builds and scenes, and the ratings that they make.",
    "leaderboards": "The leaderboards of the tracks that are scored by a rule.",
    "results": "Where a model stands, sample by sample and against another.",
    "grid results": "The answers behind a grid leaderboard.",
    "scene results": "The scenes behind a scene leaderboard.",
    "puzzle results": "The answers behind a puzzle leaderboard.",
    "runs": "Models that this server calls itself.",
    "imports": "Trying a voxel prompt on any model. Never ranked.",
    "builds": "Voxel builds as files.",
    "scenes": "Scenes as files, and the assets that they are made of.",
    "grid": "Grid worlds, event by event.",
    "operator": "Checking an `admin` key, and signing in with it.",
    "voters": "For the operator: keeping the arena honest.",
    "judging": "Have a vision model compare builds or scenes. It needs an `admin` key.",
    "verdicts": "A model judge's verdicts, with their reasons.",
    "views": "The pictures that a model judge was shown.",
}
_SECURITY_SCHEMES = {
    "key": {"type": "http", "scheme": "bearer", "description": "An API key, with the scope `submit` or `admin`."},
    "voter": {"type": "apiKey", "in": "cookie", "name": "cubemark_voter", "description": "Set by the first matchup."},
}
_ERRORS = {
    "401": ("unauthorized", "The key is missing, unknown or revoked."),
    "403": ("forbidden", "The caller may not do this."),
    "404": ("not_found", "There is no such thing, or none that the caller may see."),
    "409": ("conflict", "It clashes with what is already there."),
    "410": ("matchup_expired", "The matchup has expired."),
    "413": ("too_large", "It is over a limit of size."),
    "422": ("bad_input", "A parameter or the body is wrong."),
    "429": ("rate_limited", "The caller has asked too often."),
    "500": ("failed", "A fault of the server's. Its log has the details, under the reply's X-Request-Id."),
    "503": ("unavailable", "A part of the server is busy or down."),
}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer"}}}
_PROBLEM = {"$ref": "#/components/schemas/Problem"}


def merge(documents: Sequence[Document]) -> Document:
    """A schema's name is its shape's, which is defined once, so services that share a name share the schema."""
    paths: Document = {}
    schemas: Document = {}
    for document in documents:
        for path, operations in document.get("paths", {}).items():
            paths.setdefault(path, {}).update({method: _completed(each) for method, each in operations.items()})
        schemas.update(document["components"]["schemas"])
    return {
        "openapi": documents[0]["openapi"],
        "info": {**documents[0]["info"], "description": DESCRIPTION},
        "tags": [{"name": name, "description": description} for name, description in _TAGS.items()],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "responses": {f"Error{status}": _error(status, _PROBLEM) for status in _ERRORS},
            "securitySchemes": _SECURITY_SCHEMES,
        },
    }


def _completed(operation: Document) -> Document:
    operation["summary"] = operation["summary"].removesuffix(".")
    if description := operation.get("description"):
        # flask-openapi turns the ends of a docstring's lines into HTML.
        operation["description"] = description.replace("<br/>", "\n").strip()
    for parameter in operation.get("parameters", []):
        _forbid_null(parameter["schema"])
    _add_errors(operation)
    _add_examples(operation)
    return operation


def _forbid_null(schema: Document) -> None:
    """An address has no way to say null: an optional parameter is left out."""
    match schema.get("anyOf"):
        case [only, {"type": "null"}]:
            del schema["anyOf"]
            schema.update(only)
    if schema.get("default", "") is None:
        del schema["default"]


def _add_errors(operation: Document) -> None:
    responses, parameters = operation["responses"], operation.get("parameters", [])
    statuses = {"500", "503", *(status for status in responses if status >= "400")}
    if any("key" in choice for choice in operation.get("security", [])):
        statuses |= {"401", "403"}
    if any(parameter["in"] == "path" or parameter["name"] == "suite" for parameter in parameters):
        statuses.add("404")
    if "requestBody" in operation:
        statuses |= {"413", "422"}
    for status in statuses:
        own = responses.get(status, {}).get("content", {}).get("application/json", {}).get("schema", {})
        common = {"$ref": f"#/components/responses/Error{status}"}
        responses[status] = _error(status, {"anyOf": [own, _PROBLEM]}) if "$ref" in own else common


def _error(status: str, schema: Document) -> Document:
    headers = {"headers": _RETRY_AFTER} if status in ("429", "503") else {}
    code, meaning = _ERRORS[status]
    example = Problem(title=HTTPStatus(int(status)).phrase, status=int(status), code=code, detail=meaning).model_dump()
    return {"description": meaning, "content": {PROBLEM_TYPE: {"schema": schema, "example": example}}, **headers}


def _add_examples(operation: Document) -> None:
    example = _examples().get(operation["operationId"], {})
    for parameter in operation.get("parameters", []):
        if parameter["name"] in example.get("parameters", {}):
            parameter["example"] = example["parameters"][parameter["name"]]
    if "body" in example and "examples" not in (body := operation["requestBody"]["content"]["application/json"]):
        body["example"] = example["body"]
    if "reply" in example:
        operation["responses"][str(example["status"])]["content"][example["type"]]["example"] = example["reply"]


@cache
def _examples() -> Document:
    examples: Document = json.loads(EXAMPLES.read_bytes())
    return examples
