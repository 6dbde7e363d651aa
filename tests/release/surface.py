"""Describes everything that is public, so that a later version can be compared with a release.

To pin a release, run `python tests/release/surface.py > tests/release/VERSION.json` with that release's Python. It
imports nothing from the tests for that reason. Never change an earlier release's file.

A description maps each subject, such as a command or a route, to its facts, separated by spaces. A fact that ends in
`!` is something that the caller has to supply.
"""

import inspect
import io
import json
import os
import re
import shlex
import shutil
import signal
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import typer
from pydantic import BaseModel
from werkzeug.test import Client

import cubemark
from cubemark.main import COMMANDS, main
from cubemark.platform import Platform
from cubemark_runtime.settings import Settings

TESTS = Path(__file__).resolve().parent.parent
HOME = TESTS / "homes" / "0.1.0.zip"

READING = (
    "leaderboard demo",
    "leaderboard grid-quick",
    "leaderboard scene-quick",
    "suites list",
    "runs list",
    "runs show fa13369e15b6",
    "runs show fa13369e15b6 --task main:metric_paint/M/d2/w100/test/0000/t001",
    "keys list",
    "jobs list",
    "migrate",
)
"""Commands that only read the released home."""

WORKING = (
    "suites show voxel-64",
    "compare demo/crude demo/modest",
    "arena voters demo",
    "arena retire demo/crude",
    "arena restore --model demo/crude",
    "arena import classic --create --source old --builds uploads --votes votes.csv",
    "rate votes.csv",
    "run scene-quick --model mock/good --limit 2 --dry-run",
    "run grid-quick --model mock/copy --limit 3",
    "compare mock/good mock/copy",
    "compare demo/crude demo/detailed --suite scene-quick",
    "runs rescore fa13369e15b6",
    "jobs redrive --all",
    "jobs discard --all",
    "build hut.js --grid 64 --seed 1 -o hut.json",
    "export hut.json -o hut.vox",
    "grid generate --out set --family metric_paint --shape 4x4 --trajectories 1",
    "grid evaluate --data vectors/grid/dataset --predictions vectors/grid/predictions.jsonl --out results",
    "scene generate --seed 7 --count 1",
    "scene catalog farm",
    "scene build yard.js --pack farm --seed 1",
    "scene score vectors/scene/bundles/demo-farmyard --task vectors/scene/tasks/demo-farmyard/task.yaml"
    " --judge recorded -o scores/one.json",
    "scene aggregate scores --model m",
    "scene calibrate scores --against scores",
    "verify receipt.json",
    "doctor",
    "backup home.zip",
)
_FIGURES = {"rating", "forfeit_rating", "score", "forgiving_score", "partial_score", "coverage", "votes"}
_FILES = {
    "hut.js": "box(0, 0, 0, 20, 20, 20, 'stone');",
    "yard.js": "",
    "uploads/hut/prompt.txt": "A hut",
    "uploads/hut/a.js": "box(0, 0, 0, 60, 60, 60, 'stone');",
    "uploads/hut/b.js": "box(0, 0, 0, 70, 60, 60, 'stone');",
    "votes.csv": "model_a,model_b,winner,prompt\na,b,model_a,hut\na,b,model_b,hut\nb,a,tie,hut\n",
}


def commands():
    def walk(words, command):
        yield words, " ".join(fact for place, each in enumerate(command.params) for fact in _parameter(place, each))
        for name, subcommand in getattr(command, "commands", {}).items():
            yield from walk(f"{words} {name}", subcommand)

    apps = {name: import_module(f"cubemark.commands.{name}").app for name in COMMANDS}
    return dict(found for name, app in apps.items() for found in walk(name, typer.main.get_command(app)))


def _parameter(place, parameter):
    is_option = parameter.param_type_name == "option"
    names = [*parameter.opts, *parameter.secondary_opts] if is_option else [f"<{place}>"]
    # An option's released name stays its last long one, when it is given a new name in front.
    oldest = next((name for name in reversed(parameter.opts) if name.startswith("--")), names[0])
    for name in names:
        yield name + "!" * (parameter.required and name == oldest)
        yield from (f"{name}={getattr(choice, 'value', choice)}" for choice in parameter.type_descriptor.choices or ())
        if parameter.multiple or parameter.nargs == -1:
            yield f"{name}..."
        if parameter.default:
            yield f"{name}?{getattr(parameter.default, 'value', parameter.default)}".replace(" ", "")


def python():
    found = {"settings": " ".join(Settings.model_fields)}
    for name in cubemark.__all__:
        value = getattr(cubemark, name)
        if not inspect.isclass(value):
            signature = inspect.signature(value)
            facts = [fact for each in enumerate(signature.parameters.values()) for fact in _argument(*each)]
            if inspect.isclass(result := signature.return_annotation) and issubclass(result, BaseModel):
                facts += [f"->{field}" for field in [*result.model_fields, *result.model_computed_fields]]
        elif issubclass(value, BaseModel):
            facts = [field + "!" * about.is_required() for field, about in value.model_fields.items()]
        else:
            facts = [base.__name__ for base in value.__mro__[1:-2]]
        found[name] = " ".join(facts)
    return found


def _argument(place, parameter):
    optional = parameter.default is not parameter.empty
    yield parameter.name + "!" * (not optional and parameter.kind is not parameter.VAR_KEYWORD)
    if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
        yield f"{parameter.name}@{place}"
    if optional and parameter.default is not None:
        yield f"{parameter.name}?{parameter.default!r}"


def routes(platform):
    """The routes' parameters and bodies, and the shapes that the bodies name. `with_shapes` joins the two."""
    document = Client(platform).get("/api/v1/openapi.json").json
    found = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            facts = [each["name"] + "!" * each.get("required", False) for each in operation.get("parameters", [])]
            bodies = {"body": operation.get("requestBody", {})} | operation["responses"]
            for role, body in bodies.items():
                for media_type, content in body.get("content", {}).items():
                    if role == "body" or role < "400":
                        facts += [f"{role}({media_type}){kind}" for kind in _kinds(content.get("schema", {}))]
            found[f"{method.upper()} {re.sub(r'{.*?}', '{}', path)}"] = " ".join(facts)
    shapes = {
        name: " ".join(fact for key, value in schema.get("properties", {}).items() for fact in _keyed(key, value))
        for name, schema in document["components"]["schemas"].items()
    }
    return found, shapes


def _keyed(key, schema):
    return [f".{key}{kind}" for kind in _kinds(schema)]


def _kinds(schema):
    """The ways on from a value: "" for a plain one, and ":Name" for a shape, with "[]" for each list or map."""
    if "$ref" in schema:
        return [":" + schema["$ref"].rpartition("/")[2]]
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return list(dict.fromkeys(kind for each in choices if each != {"type": "null"} for kind in _kinds(each)))
    if isinstance(inner := schema.get("items") or schema.get("additionalProperties"), dict):
        return [f"[]{kind}" for kind in _kinds(inner)]
    return [fact for key, value in schema.get("properties", {}).items() for fact in _keyed(key, value)] or [""]


def with_shapes(described, shapes):
    """Routes with every key's whole path in place of the shapes' names, which are not public."""

    def paths(fact, seen=()):
        path, _, shape = fact.partition(":")
        yield path
        if shape and shape not in seen:
            yield from (path + rest for inner in shapes[shape].split() for rest in paths(inner, (*seen, shape)))

    return {name: " ".join(path for fact in facts.split() for path in paths(fact)) for name, facts in described.items()}


def fingerprints(platform):
    suites = Client(platform).get("/api/v1/suites?limit=100").json["suites"]
    return {suite["name"]: f"{suite['track']} {suite['task_count']} {suite['fingerprint']}" for suite in suites}


def printed(lines, folder):
    """What each command prints with --json, when they are run in turn on the released home."""
    shutil.unpack_archive(HOME, folder)
    (folder / "vectors").symlink_to(TESTS / "vectors")
    replies = json.loads((folder / "replies.json").read_text())["replies"]
    receipt = next(reply for address, reply in replies.items() if "/receipt" in address)
    for name, text in (_FILES | {"receipt.json": json.dumps(receipt)}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    environ = {"PATH": os.environ["PATH"], "CUBEMARK_HOME": str(folder / "home")}
    on_sigterm = signal.getsignal(signal.SIGTERM)
    try:
        with chdir(folder), patch.dict(os.environ, environ, clear=True):
            return {line: _output(line) for line in lines}
    finally:
        signal.signal(signal.SIGTERM, on_sigterm)


def _output(line):
    out, errors = io.TextIOWrapper(io.BytesIO(), write_through=True), io.StringIO()
    with patch("sys.argv", ["cubemark", *shlex.split(line), "--json"]), redirect_stdout(out), redirect_stderr(errors):
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                raise AssertionError(f"`cubemark {line}` failed: {errors.getvalue()}") from None
    return json.loads(out.buffer.getvalue())


def json_keys(documents):
    """The keys of each object in each document, by the command and the object's path."""
    found = {}

    def walk(path, value):
        if isinstance(value, list):
            for each in value:
                walk(f"{path}[]", each)
        elif isinstance(value, dict):
            found.setdefault(path, {}).update(dict.fromkeys(key.replace(" ", "_") for key in value))
            for key, each in value.items():
                walk(f"{path}.{key}", each)

    for line, document in documents.items():
        walk(f"{line} $", document)
    return {path: " ".join(keys) for path, keys in found.items() if keys}


def figures(documents):
    """Each leaderboard's scores and ratings. Intervals are estimates, which a later release may improve."""
    return {
        f"{line}: {row['model']}": " ".join(
            f"{key}={value:.4f}" for key, value in row.items() if isinstance(value, int | float) and key in _FIGURES
        )
        for line, document in documents.items()
        if line.startswith("leaderboard")
        for row in document["rows"]
    }


def describe(folder):
    with Platform({"CUBEMARK_HOME": str(folder / "empty")}) as platform:
        (described, shapes), suites = routes(platform), fingerprints(platform)
    reading = printed(READING, folder / "reading")
    return {
        "commands": commands(),
        "python": python(),
        "routes": described,
        "shapes": shapes,
        "suites": suites,
        "figures": figures(reading),
        "reading": json_keys(reading),
        "working": json_keys(printed(WORKING, folder / "working")),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        json.dump(describe(Path(scratch)), sys.stdout, indent=0)
    print()
