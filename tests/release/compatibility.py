"""Finds the changes to our JSON Schemas that a service, a job or stored data of an earlier release could not take.

To pin a release, save what `python -m tests.release.compatibility shared/cubemark_schema/json` prints in schemas/.
"""

import json
import sys
from pathlib import Path

_PROSE = {"title", "description", "examples", "default"}
_LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def merged(folder):
    """The definitions in a folder of schemas, without their prose. A second shape of one name is `Name~2`."""
    found = {}
    for path in sorted(folder.glob("*.json")):
        own = json.loads(path.read_text())["$defs"]
        keys = {}
        for name, schema in own.items():
            choices = (name, *(f"{name}~{number}" for number in range(2, 9)))
            fields = set(schema.get("properties", ()))
            keys[name] = next(key for key in choices if set(found.get(key, schema).get("properties", ())) == fields)
        found |= {keys[name]: _bare(schema, keys) for name, schema in own.items()}
    return found


def _bare(value, keys, is_schema=True):
    if isinstance(value, list):
        return [_bare(each, keys) for each in value]
    if not isinstance(value, dict):
        return value
    if is_schema and "$ref" in value:
        return {"$ref": f"#/$defs/{keys[value['$ref'].rpartition('/')[2]]}"}
    kept = {key: each for key, each in value.items() if not (is_schema and key in _PROSE)}
    return {key: _bare(each, keys, is_schema=not is_schema or key != "properties") for key, each in kept.items()}


def refusals(writer, reader, written, read, *, keeps_fields=False, place="", seen=frozenset()):
    """What the `written` schema allows and the `read` one refuses. `writer` and `reader` hold their definitions.

    Readers ignore fields that they do not know. With `keeps_fields`, that counts as a loss.
    """
    if "$ref" in written or "$ref" in read:
        if (pair := (written.get("$ref"), read.get("$ref"))) in seen:
            return []
        written, read, seen = _resolved(written, writer), _resolved(read, reader), seen | {pair}

    def within(one, other, step=""):
        return refusals(writer, reader, one, other, keeps_fields=keeps_fields, place=place + step, seen=seen)

    if choices := written.get("anyOf") or written.get("oneOf"):
        return [fault for each in choices for fault in within(each, read)]
    if choices := read.get("anyOf") or read.get("oneOf"):
        return min(
            (within(written, each) for each in choices), key=lambda faults: (_wrong_type(place) in faults, len(faults))
        )
    if "type" in read and (written.get("type"), read["type"]) not in ((read["type"],) * 2, ("integer", "number")):
        return [_wrong_type(place)]
    faults = [f"{place}: {key} is narrower" for key in _narrower(written, read)]
    faults += [
        f"{place}.{key} may be missing" for key in read.get("required", ()) if key not in written.get("required", ())
    ]
    for key, schema in written.get("properties", {}).items():
        if key in read.get("properties", {}):
            faults += within(schema, read["properties"][key], f".{key}")
        elif keeps_fields:
            faults.append(f"{place}.{key} is gone")
    for key in ("items", "additionalProperties"):
        if isinstance(written.get(key), dict) and isinstance(read.get(key), dict):
            faults += within(written[key], read[key], "[]")
    return faults


def _wrong_type(place):
    return f"{place} has another type"


def _resolved(schema, definitions):
    return definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _narrower(written, read):
    yield from (key for key in _LOWER if key in read and written.get(key, -1e999) < read[key])
    yield from (key for key in _UPPER if key in read and written.get(key, 1e999) > read[key])
    if "pattern" in read and read["pattern"] != written.get("pattern") and not _values(written):
        yield "pattern"
    if _values(read) and not (_values(written) and _values(written) <= _values(read)):
        yield "the choice of values"


def _values(schema):
    return {*schema.get("enum", ()), *([schema["const"]] if "const" in schema else ())}


def breaks(then, now, *, stored_only=None):
    """What either release cannot read of the other's. A shape may be renamed.

    For a release whose services cannot run beside later ones, `stored_only` names the shapes that it stored or queued.
    Only those must do without their new fields, and nothing has to be readable by that release.
    """

    def between(old, new):
        faults = refusals(then, now, then[old], now[new], keeps_fields=True, place=old)
        if stored_only is None:
            backwards = refusals(now, then, now[new], then[old], place=old)
            return faults + [f"{fault}, for the earlier reader" for fault in backwards]
        return [fault for fault in faults if old in stored_only or not fault.endswith("may be missing")]

    found = []
    for old in then:
        if namesakes := [new for new in now if new.partition("~")[0] == old.partition("~")[0]]:
            found += min((between(old, new) for new in namesakes), key=len)
        elif all(between(old, new) for new in now):
            found.append(f"{old} is gone")
    return found


if __name__ == "__main__":
    lines = [f'"{name}":{json.dumps(each, separators=(",", ":"))}' for name, each in merged(Path(sys.argv[1])).items()]
    print('{"$defs":{', ",\n".join(lines), "}}", sep="\n")
