import hashlib
import json

import pytest

from cubemark import grid_reward
from cubemark_schema.errors import Conflict
from cubemark_simulation.design import Design
from cubemark_simulation.release import row, write_set
from cubemark_tracks.grid import plain
from cubemark_tracks.grid.instances import instances
from cubemark_tracks.grid.trajectories import Trajectory
from cubemark_tracks.grid.worlds import World
from tests.support.needs import reference_file

SMALL = {"families": ("box_reflection",), "shapes": ((4, 4),), "history_lengths": (0, 3), "repeats": 2}


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_rows_equal_those_of_the_released_layout_but_for_the_prompt():
    for expected in lines(reference_file("grid/dataset/data/benchmark.jsonl")):
        given = json.loads(expected["instance_json"])
        world = World.from_json(given["world"])
        start, views = world.state_from_json(given["initial"]), [v for v in ("main", "workload") if expected[f"in_{v}"]]
        name, events = expected["public_trajectory_id"], given["events"]
        trajectory = Trajectory(name, given["family"], world, start, events, expected["workload"], views)

        (found,) = map(row, instances(trajectory, [len(events)]))

        assert list(found) == list(expected)
        assert all(found[key] == value for key, value in expected.items() if not key.startswith("prompt"))


def test_the_manifest_counts_and_hashes_the_files(tmp_path):
    manifest = write_set(Design(**SMALL), tmp_path)

    files = contents(tmp_path)
    assert json.loads(files.pop("manifest.json")) == manifest
    assert manifest["sha256"] == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    assert manifest["views"]["main"] == {"trajectories": 2, "instances": 4}


def test_a_training_reply_shows_every_state_and_earns_the_full_reward(tmp_path):
    write_set(Design(split="train", **SMALL), tmp_path, intermediate_states=True)

    first, world = lines(tmp_path / "trajectories.jsonl")[0], World((4, 4), (0, 1, 2, 3))
    question, reply = (message["content"] for message in lines(tmp_path / "chat.jsonl")[1]["messages"])
    states = [plain.replay(world.shape, world.values, first["initial"], first["events"][:t])[0] for t in (1, 2, 3)]
    assert reply.splitlines()[:-1] == [f"After event {t}: {world.state_text(s)}" for t, s in enumerate(states, 1)]
    assert "First write the state after each event" in question
    assert grid_reward(reply, lines(tmp_path / "data/benchmark.jsonl")[1]) == 1


def test_another_set_is_replaced_only_on_request_and_then_wholly(tmp_path):
    write_set(Design(split="train", **SMALL), tmp_path)
    write_set(Design(split="train", **SMALL), tmp_path)

    with pytest.raises(Conflict, match="--force"):
        write_set(Design(**SMALL), tmp_path)
    write_set(Design(**SMALL), tmp_path, replace=True)

    assert set(contents(tmp_path)) == {"data/benchmark.jsonl", "trajectories.jsonl", "manifest.json"}


def test_an_interruption_leaves_the_old_set(tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    write_set(Design(**SMALL), tmp_path)
    before = contents(tmp_path)

    with pytest.raises(KeyboardInterrupt):
        write_set(Design(seed=1, **SMALL), tmp_path, replace=True, advance=interrupt)

    assert contents(tmp_path) == before
