"""Whatever a parser is given, it answers or refuses, and raises nothing else. `make fuzz` tries far more."""

import copy
import io
import json
import struct
import zipfile
import zlib
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cubemark_schema.errors import BadInput
from cubemark_scoring.tracks.scene.files.bundles import read_bundle, read_task
from cubemark_tracks.grid.dataset import parse_dataset, verify_reference
from cubemark_tracks.grid.trajectories import Trajectory
from cubemark_tracks.scene.code4scene.case import Case
from cubemark_tracks.scene.code4scene.findings import findings_of
from cubemark_tracks.voxel import codec
from cubemark_tracks.voxel.build_json import read_build_json, write_build_json
from tests.support.builds import random_build
from tests.support.fuzzing import PARSERS
from tests.support.needs import ROOT
from tests.support.scenes import BUNDLE, TASK

pytestmark = pytest.mark.filterwarnings("error")

GRID = ROOT / "tests" / "vectors" / "grid"
ODD = [
    None,
    True,
    0,
    -1,
    0.5,
    2**63,
    10**400,
    1e308,
    -1e308,
    "",
    "x",
    "\0",
    "\ud800",
    [],
    [[]],
    [1e308] * 3,
    {},
    {"a": []},
]
FILES = {path.relative_to(BUNDLE).as_posix(): path.read_bytes() for path in sorted(BUNDLE.rglob("*.*"))}
DEMO_TASK = read_task(TASK)
TRAJECTORIES = (GRID / "trajectories.jsonl").read_text().splitlines()
ROW = json.loads((GRID / "dataset" / "data" / "benchmark.jsonl").read_text().splitlines()[1])


def altered(draw, value):
    """A copy in which one value, at any depth, is replaced or gone."""
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 7)) == 7:
        return draw(st.sampled_from(ODD))
    value, key = copy.copy(value), draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if draw(st.integers(0, 9)) == 9:
        del value[key]
    else:
        value[key] = altered(draw, value[key])
    return value


def damaged(draw, data, start=0):
    place = draw(st.integers(start, len(data)))
    return data[:place] + draw(st.binary(min_size=1, max_size=2)) + data[place + draw(st.integers(0, 2)) :]


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


@pytest.mark.parametrize("name", PARSERS)
@given(data=st.data())
def test_any_text_is_read_or_refused(name, data):
    read, pieces = PARSERS[name]

    read("".join(data.draw(st.lists(st.sampled_from(pieces), min_size=4, max_size=40))))


@given(st.data())
def test_altered_build_json_is_refused_or_gives_a_build_that_reads_back(data):
    point, corners = {"x": 1, "y": 2, "z": 3}, {"x1": 0, "y1": 0, "z1": 0, "x2": 2, "y2": 2, "z2": 2}
    document = {
        "version": "1.0",
        "boxes": [corners | {"type": "sand"}],
        "lines": [{"from": point, "to": point | {"x": 9}, "type": "dirt"}],
        "blocks": [point | {"type": "stone"}],
    }
    try:
        build, _ = read_build_json(json.dumps(altered(data.draw, altered(data.draw, document))), 16)
    except BadInput:
        return

    assert read_build_json(write_build_json(build), 16)[0] == build


@given(st.data())
def test_a_damaged_cubes_file_is_refused_or_gives_a_build_that_reads_back(data):
    whole, size = codec.encode(random_build(0, (3, 3, 3))), struct.calcsize("<5sB6H")
    recompressed = whole[:size] + zlib.compress(damaged(data.draw, zlib.decompress(whole[size:])))
    try:
        build = codec.decode(data.draw(st.sampled_from([damaged(data.draw, whole), recompressed])))
    except BadInput:
        return

    assert codec.decode(codec.encode(build)) == build


@given(st.data())
def test_an_altered_trajectory_is_refused_or_ends_in_a_state_of_its_world(data):
    line = altered(data.draw, json.loads(TRAJECTORIES[data.draw(st.integers(0, len(TRAJECTORIES) - 1))]))
    with suppress(BadInput):
        trajectory = Trajectory.from_json(line)

        assert set(trajectory.final()) <= trajectory.world.allowed


@given(st.data(), st.sampled_from(["instance_json", "reference_json"]))
def test_an_altered_dataset_row_is_refused_or_can_be_scored(data, column):
    row = {key: value for key, value in ROW.items() if not key.endswith("sha256")}
    row[column] = json.dumps(altered(data.draw, json.loads(row[column])))
    with suppress(BadInput):
        [read] = parse_dataset(json.dumps(row), "a row")

        assert read.score(read.world.state_text(read.reference))[0].em
        verify_reference(read)


@pytest.mark.slow
@given(st.data(), st.sampled_from([name for name in FILES if name.endswith(".json")]))
def test_an_altered_bundle_is_refused_or_scores_from_0_to_1(data, name):
    files = FILES | {name: json.dumps(altered(data.draw, json.loads(FILES[name])))}
    with suppress(BadInput):
        case = Case(read_bundle(io.BytesIO(zipped(files)), verify=False).evidence, DEMO_TASK)
        findings_of(case)
        record = case.record("recorded")

        assert record["score"] is None or 0 <= record["score"] <= 1
        json.dumps(record, allow_nan=False)


@pytest.mark.slow
@given(st.data())
def test_a_zip_with_a_damaged_directory_is_read_or_refused(data):
    whole = zipped(FILES)

    with suppress(BadInput):
        read_bundle(io.BytesIO(damaged(data.draw, whole, whole.index(b"PK\1\2"))))
