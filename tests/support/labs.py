"""A researcher's set-up: a small suite file, and a fake provider that answers with a passing program."""

import json

from tests.support.fake_providers import Answer

PROGRAM = "box(0, 0, 0, 20, 10, 20, 'stone');"
GOOD = Answer(f"```js\n{PROGRAM}\n```")
BROKEN = Answer(f"```js\n{PROGRAM}\nmissing();\n```")


def write_suite(folder, count, name="shapes", **keys):
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps({"grid": 64, "prompts": [f"Shape {number}." for number in range(count)], **keys}))
    return path


def asked_for(request):
    """The number of the shape that a request is about."""
    return int(request.user.split("Shape ")[1].split(".")[0])
