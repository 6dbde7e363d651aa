import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from cubemark_schema.base import JsonObject, Message, Shape

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)


class Holder(Shape):
    document: JsonObject
    """Any object."""
    count: int = 0
    """Replaced below."""


class Heir(Holder):
    count: int = 1
    told: str = Field("", description="Said outright.")
    """Not said."""


class PydanticsHolder(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    document: dict[str, JsonValue]
    count: int = 0


@settings(max_examples=40, derandomize=True)
@given(VALUES)
def test_a_json_object_reads_and_dumps_as_pydantics_own_does(value):
    ours, theirs = Holder(document={"key": value}), PydanticsHolder(document={"key": value})

    assert repr(ours.document) == repr(theirs.document)
    assert repr(ours.model_dump(mode="json")) == repr(theirs.model_dump(mode="json"))
    assert ours.model_dump_json() == theirs.model_dump_json()
    assert Holder.model_validate_json(theirs.model_dump_json()) == ours


@pytest.mark.parametrize("value", [math.nan, math.inf, (1,), {1}, b"x", {1: 2}, [object()]])
def test_a_json_object_refuses_what_json_cannot_hold(value):
    with pytest.raises(ValidationError, match="not a valid JSON value"):
        Holder(document={"key": value})


def test_half_a_surrogate_pair_in_a_key_can_still_be_stored():
    dumped = Holder(document={"": {"a\ud800": 1}}).model_dump(mode="json")

    assert json.loads(json.dumps(dumped))["document"] == {"": {"a\ufffd\ufffd\ufffd": 1}}


def test_a_field_is_described_by_its_own_or_its_inherited_docstring():
    described = {name: field.get("description") for name, field in Heir.model_json_schema()["properties"].items()}

    assert described == {"document": "Any object.", "count": None, "told": "Said outright."}


def test_a_message_ignores_new_fields_at_any_depth_however_it_is_read():
    class News(Message):
        holders: list[Holder]

    later = {"holders": [{"document": {}, "added_later": 1}], "added_later": 1}

    assert News.model_validate(later) == News.model_validate_json(json.dumps(later))
    assert News.model_validate(later).holders == [Holder(document={})]
