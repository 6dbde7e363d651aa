import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from cubemark_schema.errors import BadInput
from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.build_json import read_build_json, write_build_json

BLOCK = {"x": 1, "y": 2, "z": 3, "type": "stone"}


def read(**fields):
    return read_build_json(json.dumps({"version": "1.0", "blocks": [BLOCK], **fields}), 64, "simple")[1]


def box(far):
    return {"x1": 0, "y1": 0, "z1": 0, "x2": far, "y2": far, "z2": far, "type": "dirt"}


@given(arrays(np.uint8, array_shapes(min_dims=3, max_dims=3), elements=st.sampled_from([0, 1, 77])).filter(np.any))
def test_a_written_build_reads_back_the_same(cells):
    build = Build.cropped(cells, (3, 0, 9))

    assert read_build_json(write_build_json(build), 16, "advanced")[0] == build


def test_a_solid_is_written_as_one_box_beside_an_empty_list_of_blocks():
    document = json.loads(write_build_json(Build((0, 0, 0), np.full((9, 9, 9), 7, np.uint8))))

    assert (document["version"], document["boxes"], document["blocks"]) == ("1.0", [box(8)], [])


def test_extra_keys_and_whole_floats_are_accepted():
    assert read(name="hut", blocks=[{**BLOCK, "x": 1.0, "note": [1]}]) == read()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"version": 1.0}, "$.version"),
        ({"blocks": None}, "$.blocks"),
        ({"blocks": [BLOCK, {**BLOCK, "y": 0.5}]}, "$.blocks[1].y"),
        ({"blocks": [{**BLOCK, "x": "1"}]}, "$.blocks[0].x"),
        ({"blocks": [{**BLOCK, "x": True}]}, "$.blocks[0].x"),
        ({"blocks": [{**BLOCK, "x": float("nan")}]}, "malformed"),
        ({"blocks": [{**BLOCK, "x": 10**400}]}, "$.blocks"),
        ({"blocks": [{**BLOCK, "type": ""}]}, "$.blocks[0].type"),
        ({"lines": [{"from": {**BLOCK, "z": 0.5}, "to": BLOCK, "type": "stone"}]}, "$.lines[0].from.z"),
        ({"boxes": [{"x1": 0}]}, "y1"),
        ({"boxes": [box(10**15)]}, "budget"),
        ({"blocks": []}, "no blocks"),
    ],
)
def test_one_bad_value_refuses_the_file_and_is_named(fields, words):
    with pytest.raises(BadInput) as caught:
        read(**fields)

    assert words in str(caught.value)


def test_deep_nesting_is_refused():
    with pytest.raises(BadInput):
        read_build_json('{"extra": ' + "[" * 100_000, 64, "simple")


def test_a_box_whose_size_overflows_is_skipped_for_nothing():
    assert read(boxes=[box(1e200)]) == read()
