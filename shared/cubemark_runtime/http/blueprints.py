"""Keeps flask-openapi from making JSON Schemas that nobody has asked for."""

import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from flask_openapi import APIBlueprint, OpenAPI
from pydantic import BaseModel

_DESCRIBING = threading.Lock()


class PublicBlueprint(APIBlueprint):
    """Describes its routes when the OpenAPI document is first asked for. The base class does that at import."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._undescribed: list[Callable[[], object]] = []

    def amend_description(self, amend: Callable[[dict[str, Any]], object]) -> None:
        """Have `amend` called with `paths`, once the routes that are defined so far have been described."""
        self._undescribed.append(lambda: amend(self.paths))

    def describe(self) -> None:
        while self._undescribed:
            self._undescribed.pop(0)()

    def _collect_openapi_info(self, *route: Any, **settings: Any) -> Any:
        collect = partial(super()._collect_openapi_info, *route, **settings)
        self._undescribed.append(collect)
        return collect(doc_ui=False)


def openapi_document(app: OpenAPI, blueprints: Sequence[APIBlueprint]) -> dict[str, Any]:
    """The document of an app on which these blueprints are registered."""
    with _DESCRIBING:
        for blueprint in blueprints:
            if isinstance(blueprint, PublicBlueprint) and not app.spec_json:
                blueprint.describe()
                app.tags += [tag for tag in blueprint.tags if tag not in app.tags]
                app.paths.update(blueprint.paths)
                app.components_schemas.update(blueprint.components_schemas)
        return app.api_doc


class FrequentQuery(BaseModel):
    """A base for the query of a busy route. flask-openapi asks for a query's JSON Schema on every request."""

    @classmethod
    @cache
    def model_json_schema(cls, *args: Any, **options: Any) -> dict[str, Any]:  # type: ignore[override]
        return super().model_json_schema(*args, **options)
