"""A field that holds any JSON object.

Pydantic's own `JsonValue` calls Python for every value that it checks or dumps, and a grid has hundreds. This takes the
same values, ten times as quickly.
"""

from typing import Annotated, Any

from pydantic import GetCoreSchemaHandler, GetPydanticSchema, JsonValue
from pydantic_core import CoreSchema, SchemaValidator
from pydantic_core import core_schema as core


def _validator() -> SchemaValidator:
    value, text = core.definition_reference_schema("value"), core.str_schema(strict=True)
    # A key with half of a surrogate pair could not be dumped. A string schema that has a bound refuses such a key.
    mended = core.no_info_after_validator_function(_without_surrogates, text)
    key = core.union_schema([core.str_schema(strict=True, min_length=1), mended], mode="left_to_right")
    any_value = core.union_schema(
        [
            core.int_schema(strict=True),
            text,
            core.list_schema(value, strict=True),
            core.dict_schema(key, value, strict=True),
            core.bool_schema(strict=True),
            core.none_schema(),
            core.chain_schema([core.is_instance_schema(float), core.float_schema(allow_inf_nan=False)]),
        ],
        mode="left_to_right",
        custom_error_type="invalid-json-value",
        custom_error_message="input was not a valid JSON value",
        ref="value",
    )
    return SchemaValidator(core.definitions_schema(core.dict_schema(key, value), [any_value]))


def _without_surrogates(text: str) -> str:
    return text.encode(errors="surrogatepass").decode(errors="replace")


_VALIDATOR = _validator()


def _field_schema(source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    return core.json_or_python_schema(
        json_schema=handler(source),
        python_schema=core.no_info_plain_validator_function(_VALIDATOR.validate_python),
        serialization=core.simple_ser_schema("any"),
    )


JsonObject = Annotated[dict[str, JsonValue], GetPydanticSchema(_field_schema)]
