"""The JSON Schema of every shape. `python -m cubemark_schema.catalog` rewrites the checked-in copies."""

import json
import pkgutil
from importlib import import_module
from pathlib import Path

from pydantic.json_schema import models_json_schema

import cubemark_schema
from cubemark_schema.base import Shape

FOLDER = Path(__file__).with_name("json")


def json_schemas() -> dict[str, str]:
    """For each module that defines shapes, a file's name and its text. The shapes are under `$defs`."""
    files = {}
    for found in pkgutil.walk_packages(cubemark_schema.__path__, "cubemark_schema."):
        module, name = import_module(found.name), found.name.removeprefix("cubemark_schema.")
        defined = [value for value in vars(module).values() if getattr(value, "__module__", None) == module.__name__]
        shapes = [value for value in defined if isinstance(value, type) and issubclass(value, Shape)]
        if shapes:
            _, schema = models_json_schema([(shape, "validation") for shape in shapes if shape is not Shape])
            heading = {
                "$schema": "https://json-schema.org/draft/2020-12/schema",
                "title": f"Cubemark {name}, schema version {cubemark_schema.SCHEMA_VERSION}",
            }
            files[f"{name}.json"] = json.dumps(heading | schema, indent=2) + "\n"
    return files


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for stale in FOLDER.glob("*.json"):
        stale.unlink()
    for name, text in json_schemas().items():
        (FOLDER / name).write_text(text)
