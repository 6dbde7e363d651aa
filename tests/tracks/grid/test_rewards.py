import json

import pytest

import cubemark
from cubemark_tracks.grid.instances import instances
from cubemark_tracks.grid.trajectories import Trajectory
from cubemark_tracks.grid.worlds import World

PAINT_ALL = {"op": "PAINT", "a": [0], "r": 9, "u": 1, "v": 2}
WORLD = World((6,), (0, 1, 2))
(INSTANCE,) = instances(Trajectory("t", "metric_paint", WORLD, (1, 1, 1, 1, 0, 0), (PAINT_ALL,)), [1])
ROW = {"instance_json": json.dumps(INSTANCE.instance_json()), "reference_json": json.dumps(INSTANCE.reference_json())}


@pytest.mark.parametrize(
    ("response", "exact", "partial"),
    [
        ("So it is " + WORLD.state_text((2, 2, 2, 2, 0, 0)), 1, 1),
        (WORLD.state_text((2, 2, 2, 1, 0, 0)), 0, 0.75),
        (WORLD.state_text((2, 2, 2, 1, 0, 1)), 0, 0.5),
        (WORLD.state_text((1, 1, 1, 1, 0, 0)), 0, 0),
        (WORLD.state_text((1, 1, 1, 1, 1, 1)), 0, 0),
        ('{"cells":[[[0],2],[[1],2],[[2],2],[[3],2],[[4],0]]}', 0, 0),
        ("[" * 5000, 0, 0),
        ("", 0, 0),
        ("<think>so {</think>" + WORLD.state_text((2, 2, 2, 2, 0, 0)), 1, 1),
        ("<think>" + WORLD.state_text((2, 2, 2, 2, 0, 0)), 0, 0),
        ([{"role": "assistant", "content": WORLD.state_text((2, 2, 2, 2, 0, 0))}], 1, 1),
    ],
    ids=[
        *("right", "one wrong", "two wrong", "copy", "worse than a copy", "explicit zero", "brackets", "empty"),
        *("a brace in its thinking", "thinking that never ends", "chat messages"),
    ],
)
def test_rewards(response, exact, partial):
    assert cubemark.grid_reward(response, ROW) == exact
    assert cubemark.grid_reward(response, ROW, partial=True) == partial


def test_a_row_without_its_reference_is_an_error_and_not_a_zero():
    with pytest.raises(cubemark.BadInput, match="reference_json"):
        cubemark.grid_reward("", {"messages": []})
