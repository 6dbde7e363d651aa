"""The base of all shapes, and the words that every track shares."""

import hashlib
import json
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from cubemark_schema.errors import BadInput

Provenance = Literal["official", "rescored", "reported", "demo"]
JsonObject = dict[str, JsonValue]


class Shape(BaseModel):
    """An immutable record that refuses unknown fields."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)


ShapeT = TypeVar("ShapeT", bound=Shape)


class Message(Shape):
    """A job or a result that one of our processes writes for another, which may be of an earlier release.

    Unknown fields are ignored, at any depth. Never use it for input from outside.
    """

    model_config = ConfigDict(extra="ignore")

    @classmethod
    def model_validate(cls, obj: Any, **options: Any) -> Self:
        options.setdefault("extra", "ignore")
        return super().model_validate(obj, **options)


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
