"""Programs and build JSON against a slow, literal reading of the rules."""

import itertools
import json
import math
import re
from collections import Counter
from fractions import Fraction

from hypothesis import example, given, settings
from hypothesis import strategies as st

from cubemark_schema.sandbox import ProgramFailed
from cubemark_tracks.voxel.build_json import read_build_json
from tests.support.programs import blocks_of, run

GRID = 16
KNOWN = {"stone": "stone", " Minecraft:Red-Wool": "red_wool", "LOG\ufeff": "oak_log", "water": "water"}
UNKNOWN = ["air", " AIR ", "lava", "snow_block", "oak log", "__proto__", "a-b", "a_b", "minecraft:minecraft:stone"]

points = st.tuples(*[st.integers(-4, GRID + 3)] * 3)
types = st.sampled_from(list(KNOWN)) | st.sampled_from(UNKNOWN)
calls = st.lists(st.tuples(st.sampled_from(["box", "line", "block"]), points, points, types), min_size=4, max_size=30)
TIED_UNKNOWNS = [
    (kind, (1, 1, 1), (1, 1, 1), name)
    for kind, name in zip(itertools.cycle(["block", "line", "box"]), [*UNKNOWN[2:], "stone"])
]


def cells_of(kind, start, end):
    if kind == "box":
        return list(itertools.product(*(range(min(a, b), max(a, b) + 1) for a, b in zip(start, end, strict=True))))
    steps = max(abs(b - a) for a, b in zip(start, end, strict=True))
    if kind == "block" or steps == 0:
        return [start]
    return [
        tuple(math.floor(Fraction(a + (b - a) * (i / steps)) + Fraction(1, 2)) for a, b in zip(start, end, strict=True))
        for i in range(steps + 1)
    ]


def expected(calls):
    blocks, total, negative, outside, unknown = {}, 0, 0, 0, Counter()
    for kind, start, end, name in sorted(calls, key=lambda call: ["box", "line", "block"].index(call[0])):
        for cell in cells_of(kind, start, end):
            total += 1
            if name not in KNOWN:
                unknown[name.strip().lower()] += 1
            elif min(cell) < 0:
                negative += 1
            elif max(cell) >= GRID:
                outside += 1
            else:
                blocks[cell] = KNOWN[name]
    if total > 2 * GRID**3:
        return "over_budget"
    costliest = sorted(unknown.items(), key=lambda item: -item[1])[:5]
    tallies = [negative, outside, *(size for _, size in costliest), max(len(unknown) - 5, 0)]
    return (blocks, [tally for tally in tallies if tally], [name for name, _ in costliest]) if blocks else "no_blocks"


def observed(make):
    try:
        build, result = make()
    except ProgramFailed as failure:
        return failure.name
    tallies = [int(re.search(r"\d[\d,]*", warning)[0].replace(",", "")) for warning in result.warnings]
    return blocks_of(build), tallies, re.findall(r"'(.*?)'", " ".join(result.warnings))


@settings(max_examples=15)
@given(calls)
@example(TIED_UNKNOWNS)
def test_a_program_follows_the_rules(calls):
    code = "\n".join(
        f"{kind}(...{json.dumps([*start, name] if kind == 'block' else [*start, *end, name])});"
        for kind, start, end, name in calls
    )

    assert observed(lambda: run(code, GRID)) == expected(calls)


@given(calls)
@example(TIED_UNKNOWNS)
def test_build_json_follows_the_rules(calls):
    document = {"version": "1.0", "blocks": [], "lines": [], "boxes": []}
    for kind, (x, y, z), (x2, y2, z2), name in calls:
        if kind == "box":
            document["boxes"].append({"x1": x, "y1": y, "z1": z, "x2": x2, "y2": y2, "z2": z2, "type": name})
        elif kind == "line":
            document["lines"].append(
                {"from": {"x": x, "y": y, "z": z}, "to": {"x": x2, "y": y2, "z": z2}, "type": name}
            )
        else:
            document["blocks"].append({"x": x, "y": y, "z": z, "type": name})

    assert observed(lambda: read_build_json(json.dumps(document), GRID, "simple")) == expected(calls)
