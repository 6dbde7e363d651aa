"""One OpenAPI document from those of the services."""

from collections.abc import Sequence
from typing import Any

Document = dict[str, Any]

DESCRIPTION = (
    "Errors are RFC 9457 problem documents. Routes that spend money or show private data take an `admin` key, "
    "from `cubemark keys create NAME --scope admin`, as `Authorization: Bearer KEY`."
)


def merge(documents: Sequence[Document]) -> Document:
    """A schema's name is its shape's, which is defined once, so services that share a name share the schema."""
    paths: Document = {}
    components: Document = {}
    tags: Document = {}
    for document in documents:
        for path, operations in document.get("paths", {}).items():
            paths.setdefault(path, {}).update(operations)
        for kind, named in document.get("components", {}).items():
            components.setdefault(kind, {}).update(named)
        tags.update((tag["name"], tag) for tag in document.get("tags", []))
    return {
        "openapi": documents[0]["openapi"],
        "info": {**documents[0]["info"], "description": DESCRIPTION},
        "tags": list(tags.values()),
        "paths": paths,
        "components": components,
    }
