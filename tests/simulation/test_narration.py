import pytest

from cubemark_simulation.narration import narrate
from cubemark_tracks.grid.worlds import World

PLANE, SOLID = World((4, 4), (0, 1, 2)), World((4, 4, 4), (0, 1, 2))


@pytest.mark.parametrize(
    ("event", "world", "words"),
    [
        ({"op": "SET", "p": [1, 2], "v": 0}, PLANE, "Empty [1, 2]."),
        ({"op": "PAINT", "a": [1, 2], "r": 2, "u": 0, "v": 1}, PLANE, "every empty cell becomes 1"),
        ({"op": "REFLECT", "axis": 0, "lo": [0, 0], "hi": [1, 2]}, PLANE, "from [0, 0] to [1, 2], top to bottom"),
        ({"op": "REFLECT", "axis": 2, "lo": [0, 0, 0], "hi": [1, 2, 3]}, SOLID, "along axis 2"),
        ({"op": "STENCIL", "a": [1, 2], "r": 1}, PLANE, "mod 3"),
        ({"op": "RELABEL", "p": [1, 2], "v": 0}, PLANE, "becomes empty"),
        ({"op": "LAYER", "p": [1, 2], "s": -1}, PLANE, "shrinks"),
        ({"op": "MOVE", "axis": 0, "direction": -1, "k": 1, "v": 2}, PLANE, "Every 2 moves up, by at most 1 step."),
        ({"op": "COMPRESS", "axis": 1, "direction": 1}, PLANE, "slides right"),
        ({"op": "COMPRESS", "axis": 1, "direction": -1}, SOLID, "towards the low end of axis 1"),
    ],
)
def test_an_event_is_put_in_words(event, world, words):
    assert words in narrate(event, world)
