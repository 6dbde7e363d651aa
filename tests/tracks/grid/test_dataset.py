import dataclasses
import json
from pathlib import Path

import pytest

from cubemark_generation.datasets import read_dataset
from cubemark_schema.errors import BadInput
from cubemark_tracks.grid.dataset import in_view, parse_dataset, verify_reference

DATA = Path(__file__).parents[2] / "vectors" / "grid" / "dataset"
RECORDS = [json.loads(line) for line in (DATA / "data" / "benchmark.jsonl").read_bytes().splitlines()[:6]]


def parse(*records):
    return parse_dataset("\n".join(map(json.dumps, records)), "set")


@pytest.mark.parametrize(
    ("column", "value"),
    [
        *[(column, "x") for column in ("instance_id", "family", "prompt_sha256", "instance_sha256", "gold_sha256")],
        *[("dimension", 3), ("history_length", 2), ("shape", [5, 4]), ("in_main", 1), ("instance_json", "{}")],
    ],
)
def test_a_column_that_disagrees_is_named_with_its_line(column, value):
    with pytest.raises(BadInput, match=f"set, line 2: .*{column}"):
        parse(RECORDS[0], RECORDS[1] | {column: value})


def test_repeated_ids_foreign_references_and_empty_views_are_refused():
    with pytest.raises(BadInput, match="two rows"):
        parse(RECORDS[0], RECORDS[0])
    with pytest.raises(BadInput, match="reference's id"):
        parse(RECORDS[0] | {"reference_json": RECORDS[1]["reference_json"]})
    with pytest.raises(BadInput, match="no row in the view"):
        in_view(parse(RECORDS[0] | {"in_main": False}), "main")


def test_checksums_do_not_depend_on_spacing_or_the_order_of_cells():
    instance = json.loads(RECORDS[2]["instance_json"])
    instance["initial"]["cells"].reverse()

    assert parse(RECORDS[2] | {"instance_json": json.dumps(instance, indent=1)}) == parse(RECORDS[2])


def test_the_generators_layout_is_joined_on_ids(tmp_path):
    folder = tmp_path / "test" / "occluded_mix"
    folder.mkdir(parents=True)
    (folder / "instances.jsonl").write_text("\n".join(record["instance_json"] for record in RECORDS))
    (folder / "gold.jsonl").write_text("\n".join(record["reference_json"] for record in reversed(RECORDS)))

    rows = read_dataset(tmp_path)

    assert [row.reference for row in rows] == [row.reference for row in parse(*RECORDS)]
    assert [row.public_id for row in rows] == [record["instance_id"] for record in RECORDS]
    assert {row.public_trajectory_id for row in rows} == {"occluded_mix/S/d2/w6/test/0000"}


def test_a_replay_finds_a_wrong_reference():
    (row,) = parse(RECORDS[3])

    with pytest.raises(BadInput, match="not what its history gives"):
        verify_reference(dataclasses.replace(row, reference=row.initial))
