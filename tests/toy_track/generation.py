import math
from itertools import product

from cubemark_generation.suites.making import make_suite, make_task
from cubemark_generation.tracks.base import BuiltIn, GenerationPart, ask_once
from cubemark_schema.models import Prompt
from tests.toy_track import rule


def read_suite(document, _folder=None):
    names = {"x".join(map(str, size)): list(size) for size in document["boxes"]}
    return {}, [
        make_task(name, f"How many blocks fill a {name} box?", "", {"size": size}) for name, size in names.items()
    ]


def built_in_suites():
    conditions, tasks = read_suite({"boxes": product((2, 3, 4, 5), (2, 3), (1, 2))})
    return [BuiltIn.ready(make_suite("toy-main", "toy", "Sixteen boxes.", conditions, tasks))]


def first_prompt(_conditions, task):
    return Prompt(user=task.prompt)


def mock_reply(name, _conditions, task):
    """`flat` counts only the floor."""
    return str(math.prod(task.reference["size"][: 3 if name == "good" else 2]))


PART = GenerationPart(
    built_in_suites, read_suite, first_prompt, ask_once(rule.PART, first_prompt), lambda _: ["good", "flat"], mock_reply
)
