"""The base of all shapes, and the words that every track shares."""

import hashlib
import json
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, GetJsonSchemaHandler, JsonValue, ValidationError
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema

from cubemark_schema.docstrings import field_docstrings
from cubemark_schema.errors import BadInput
from cubemark_schema.json_objects import JsonObject as JsonObject

Provenance = Literal["official", "rescored", "reported", "demo"]


class Shape(BaseModel):
    """An immutable record that refuses unknown fields."""

    # A command imports hundreds of shapes and uses few, so each is built on first use.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: CoreSchema, handler: GetJsonSchemaHandler, /) -> JsonSchemaValue:
        """Describe each field by its docstring. `use_attribute_docstrings` would read them all at every start."""
        described = handler(schema)
        properties = handler.resolve_ref_schema(described).get("properties", {})
        for name, text in field_docstrings(cls).items():
            if (field := cls.model_fields.get(name)) and (key := field.alias or name) in properties:
                properties[key].setdefault("description", text)
        return described


ShapeT = TypeVar("ShapeT", bound=Shape)


class Message(Shape):
    """A job, request or result that one of our processes writes for another, which may be of an earlier release.

    Unknown fields are ignored, at any depth. Never use it for input from outside.
    """

    model_config = ConfigDict(extra="ignore")

    @classmethod
    def model_validate(cls, obj: Any, **options: Any) -> Self:
        options.setdefault("extra", "ignore")
        return super().model_validate(obj, **options)

    @classmethod
    def model_validate_json(cls, json_data: str | bytes | bytearray, **options: Any) -> Self:
        options.setdefault("extra", "ignore")
        return super().model_validate_json(json_data, **options)


class Problem(Shape):
    """An error, as RFC 9457 describes it."""

    model_config = ConfigDict(extra="allow")

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    """The cause and the cure, for a person."""
    code: str = Field(examples=["not_found"])
    """The kind of error, for a program."""


def content_hash(value: JsonValue) -> str:
    """SHA-256 of a value's canonical JSON. Stored data is keyed by it, so it never changes."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def checked(shape: type[ShapeT], **given: object) -> ShapeT:
    """A shape made of a user's values, or `BadInput`."""
    try:
        return shape.model_validate(given)
    except ValidationError as error:
        raise BadInput(f"{explain(error)}.") from None


def explain(error: ValidationError, most: int = 10) -> str:
    """Put a validation error in one line, without repeating the input, which may be huge or secret."""
    problems = []
    for item in error.errors(include_url=False, include_input=False):
        place = ".".join(str(part) for part in item["loc"])
        message = "unknown field" if item["type"] == "extra_forbidden" else item["msg"].removeprefix("Value error, ")
        problems.append(f"{place}: {message}" if place else message)
    if len(problems) > most:
        problems[most:] = [f"and {len(problems) - most} more"]
    return "; ".join(problems)
