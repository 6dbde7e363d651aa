import json

import pytest

from cubemark_tracks.voxel.replies import NoProgram, Program
from cubemark_tracks.voxel.sources import BuildJson, identify

CODE = "block(0, 0, 0, 'stone');"


def build_json(count, **fields):
    return json.dumps({**fields, "version": "1.0", "blocks": [{"x": 0, "y": 0, "z": 0, "type": "stone"}] * count})


@pytest.mark.parametrize("count", [2, 120_000])
@pytest.mark.parametrize("wrapping", ["%s", "\ufeff\n%s\n", "Here it is:\n```json\n%s\n```\nEnjoy."])
def test_build_json_is_found_bare_or_in_a_reply(wrapping, count):
    document = build_json(count, name="block(s)")

    assert identify(wrapping % document) == BuildJson(document)


def test_of_several_builds_the_one_with_most_blocks_is_taken():
    text = f'A 5" draft {{"oops}}:\n{build_json(1)}\nBetter: {build_json(3)}\nOr: {build_json(2)}'

    assert identify(text) == BuildJson(build_json(3))


@pytest.mark.parametrize("text", [build_json(3)[:-30], '{"blocks": []}', '{"version": "2.0", "boxes": []}'])
def test_broken_build_json_is_left_for_its_reader_to_explain(text):
    assert isinstance(identify(text), BuildJson)


def test_a_program_that_holds_build_json_is_a_program():
    code = f"const plan = {build_json(2)};\nfor (const b of plan.blocks) block(b.x, b.y, b.z, b.type);"

    assert identify(code) == Program(code)


@pytest.mark.parametrize("script", [False, True])
def test_a_tool_call_wins_over_build_json_beside_it(script):
    call = json.dumps({"tool": "voxel.exec", "input": {"code": CODE, "gridSize": 64, "palette": "simple"}})

    assert identify(f"{build_json(1)}\n{call}", script=script) == Program(CODE, 64, "simple")


def test_prose_is_refused_unless_it_is_meant_as_a_script():
    assert identify("Sorry, no.", script=True) == Program("Sorry, no.")
    with pytest.raises(NoProgram):
        identify("Sorry, no.")
