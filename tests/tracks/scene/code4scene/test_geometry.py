import random

import numpy as np
import pytest

from cubemark_tracks.scene.box_index import BoxIndex
from cubemark_tracks.scene.code4scene.actors import Actors
from cubemark_tracks.scene.code4scene.collisions import collisions
from cubemark_tracks.scene.code4scene.floating import FloatingActors
from cubemark_tracks.scene.code4scene.structure import relation_holds
from tests.support.scenes import actor


def crowded_scene(seed):
    """On a lattice, so that many pairs fall exactly on a limit."""
    draw = random.Random(seed)
    centres = [[5 * draw.randrange(reach) for reach in (60, 60, 20)] for _ in range(250)]
    return [(centre, [5 * draw.randrange(1, 6) for _ in range(3)]) for centre in centres]


@pytest.mark.parametrize("seed", range(3))
def test_the_index_finds_what_comparing_every_pair_finds(seed):
    boxes = crowded_scene(seed)
    actors = Actors([actor(f"box{number}", *box) for number, box in enumerate(boxes)])
    floats, collides = set(), set()
    for number, (o, e) in enumerate(boxes):
        others = boxes[:number] + boxes[number + 1 :]
        beneath = [(p, f) for p, f in others if 0 <= o[2] - e[2] - (p[2] + f[2]) <= 5]
        if o[2] - e[2] > 5 and not any(all(abs(p[k] - o[k]) < e[k] / 2 + f[k] for k in (0, 1)) for p, f in beneath):
            floats.add(number)
        if any(all(e[k] + f[k] - abs(o[k] - p[k]) > 5 for k in range(3)) for p, f in others):
            collides.add(number)

    assert 0 < len(floats) < len(boxes) > len(collides) > 0
    assert set(np.flatnonzero(FloatingActors(actors).floating)) == floats
    assert set(collisions(actors, ["scored_solid"] * len(boxes))) == collides


def test_a_heap_is_searched_without_trying_every_pair():
    low, tried = np.zeros((5000, 3)), []

    def another(queries, boxes):
        tried.append(len(queries))
        return queries != boxes

    assert (BoxIndex(low, low + 1).first(low, low + 1, another) >= 0).all()
    assert sum(tried) < 50 * len(low)


def test_parts_of_one_logical_object_do_not_collide():
    parts = [actor(name, (0, 0, 50), (50, 50, 50), logical_object_id="cart") for name in ("body", "wheel")]

    assert collisions(Actors(parts), ["scored_solid"] * 2) == {}


@pytest.mark.parametrize(
    ("centre", "holding"),
    [
        ((0, 0, 110), {"on_top", "above", "against", "occupies"}),
        ((0, 0, 0), {"inside", "intersects", "against", "occupies"}),
        ((120, 0, 0), {"right_of", "against"}),
        ((-121, 0, 0), {"left_of"}),
    ],
)
def test_relations_between_boxes(centre, holding):
    actors = Actors([actor("a", centre, (10, 10, 10)), actor("b", (0, 0, 0), (100, 100, 100))])
    relations = ("on_top", "above", "below", "right_of", "left_of", "inside", "intersects", "against", "occupies")

    assert {relation for relation in relations if relation_holds(relation, actors, 0, 1)} == holding
    assert relation_holds("beside", actors, 0, 1) is None
