import gzip
import json
import math
import random

import pytest

from cubemark_schema.errors import BadInput
from cubemark_tracks.grid import plain
from cubemark_tracks.grid.families import FAMILIES
from cubemark_tracks.grid.trajectories import Trajectory
from cubemark_tracks.grid.worlds import World
from tests.support.needs import ROOT, reference_file

VECTORS = [json.loads(line) for line in (ROOT / "tests/vectors/grid/trajectories.jsonl").read_text().splitlines()]
LINE = {"family": "metric_paint", "shape": [2, 2], "values": [0, 1], "initial": [0, 1, 0, 0], "events": []}


def assert_matches(vector):
    trajectory = Trajectory.from_json(vector)
    steps = list(trajectory.steps())
    states = [trajectory.initial, *(step.state for step in steps)]
    assert {length: list(states[int(length)]) for length in vector["states"]} == vector["states"]
    assert [[step.scan, len(step.changes)] for step in steps] == vector["workloads"]


def assert_both_agree(line):
    trajectory = Trajectory.from_json(line)
    expected = plain.replay(line["shape"], line["values"], line["initial"], line["events"])
    assert (trajectory.final(), [step.workload for step in trajectory.steps()]) == expected, line


@pytest.mark.parametrize("vector", [v for v in VECTORS if not v["rejected"]], ids=lambda vector: vector["id"])
def test_both_simulators_match_the_vectors(vector):
    assert_matches(vector)
    assert_both_agree(vector)


@pytest.mark.parametrize("vector", [v for v in VECTORS if v["rejected"]], ids=lambda vector: vector["id"])
def test_invalid_histories_are_refused(vector):
    with pytest.raises(BadInput):
        Trajectory.from_json(vector).final()


def test_grid_benchs_own_trajectories_match():
    lines = gzip.decompress(reference_file("grid/benchmark.jsonl.gz").read_bytes()).splitlines()
    others = map(json.loads, reference_file("grid/trajectories.jsonl").read_text().splitlines())

    assert len(lines) == 248
    for vector in [*map(json.loads, lines), *(vector for vector in others if vector["origin"] == "paper")]:
        assert_matches(vector)


def random_event(draw, operation, shape, values):
    corners = [sorted((draw.randrange(side), draw.randrange(side))) for side in shape]
    cell, distance = [draw.randrange(side) for side in shape], draw.choice([0, 1, 1, 2, 3, 10**30])
    possible = {
        "a": cell,
        "p": cell,
        "lo": [low for low, _ in corners],
        "hi": [high for _, high in corners],
        "r": distance,
        "k": distance,
        "u": draw.choice(values),
        "v": draw.choice(values[1:]),
        "axis": draw.randrange(len(shape)),
        "direction": draw.choice([1, -1]),
        "s": draw.choice([1, -1]),
    }
    if draw.random() < 0.25:
        return {"op": "SET", "p": cell, "v": draw.choice(values)}
    if operation.name != "MOVE":
        possible["v"] = draw.choice(values)
    return {"op": operation.name} | {key: possible[key] for key in operation.keys}


@pytest.mark.parametrize("family", FAMILIES)
def test_both_simulators_agree_on_random_histories_in_one_to_five_dimensions(family):
    draw = random.Random(family)
    for dimension, longest_side in [(1, 12), (2, 6), (3, 4), (4, 3), (5, 2)] * 8:
        shape = [draw.randint(1, longest_side) for _ in range(dimension)]
        used = list(range(draw.randint(3, 5)))
        values = list(range(200)) if family == "aggregating_compression" else used
        initial = [draw.choice([0, 1, *used]) for _ in range(math.prod(shape))]
        events = [random_event(draw, FAMILIES[family].operation, shape, used) for _ in range(8)]

        assert_both_agree({"family": family, "shape": shape, "values": values, "initial": initial, "events": events})


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"family": ["metric_paint"]}, "no family"),
        ({"shape": []}, "positive integers"),
        ({"shape": [2, 2.0]}, "positive integers"),
        ({"shape": [10**6, 10**6]}, "262,144 cells"),
        ({"values": [1, 0]}, "increasing"),
        ({"values": [-1, 0, 1], "family": "aggregating_compression"}, "positive integers"),
        ({"initial": [0, 1, 0]}, "list of 4 integers"),
        ({"initial": [0, True, 0, 0]}, "list of 4 integers"),
        ({"initial": [0, 2, 0, 0]}, "holds 2"),
        ({"events": {}}, "must be an array"),
        ({"events": [None]}, "Event 1: null is not an object"),
        ({"events": [{"op": ["SET"]}]}, "whose op is PAINT or SET"),
        ({"events": [{"op": "SET", "p": [0, 0], "v": 1}, {"op": "SET", "p": [0, 1.0], "v": 1}]}, "Event 2: SET's p"),
        ({"events": [{"op": "SET", "p": [0, 0], "v": [1]}]}, "SET's v"),
        ({"events": [{"op": "SET", "p": [0, 0], "w": 1}]}, "lacks the key v"),
    ],
)
def test_a_refusal_names_its_cause(change, complaint):
    with pytest.raises(BadInput, match=complaint):
        Trajectory.from_json(LINE | change).final()


def test_a_state_is_written_in_order_without_its_empty_cells_and_read_back():
    world, state = World.of([2, 3], [0, 1, 5]), (0, 5, 0, 1, 0, 0)

    assert world.state_text(state) == '{"cells":[[[0,1],5],[[1,0],1]]}'
    assert world.state_to_json(state) == json.loads(world.state_text(state))
    assert world.state_from_json({"cells": [[[1, 0], 1], [[0, 1], 5]]}) == state
