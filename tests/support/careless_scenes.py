"""The actors of a scene, set down again with no thought for what its case describes."""

import math
import random

from cubemark_tracks.scene.rules import layout


def in_rows(scene, catalog, seed):
    """Unturned and side by side, with each kind together. The seed orders the kinds and sets the spacing."""
    draw, edge = random.Random(seed), scene.size_m / 2
    kinds = sorted({actor.asset for actor in scene.actors})
    draw.shuffle(kinds)
    gap, actors = scene.size_m * draw.uniform(0.005, 0.02), []
    x, y, row_depth = -edge, edge, 0
    for actor in sorted(scene.actors, key=lambda actor: kinds.index(actor.asset)):
        width, depth, _ = (a * b for a, b in zip(catalog[actor.asset].size, actor.scale, strict=True))
        if x + width > edge:
            x, y, row_depth = -edge, y - row_depth - gap, 0
        actors.append(_moved(actor, x + width / 2, y - depth / 2, 0))
        x, row_depth = x + width + gap, max(row_depth, depth)
    return scene.model_copy(update={"actors": actors})


def scattered(scene, _catalog, seed, spread=0.42):
    draw, reach = random.Random(seed), spread * scene.size_m
    actors = [
        _moved(actor, draw.uniform(-reach, reach), draw.uniform(-reach, reach), math.floor(draw.uniform(0, 360)))
        for actor in scene.actors
    ]
    return scene.model_copy(update={"actors": actors})


def huddled(scene, catalog, seed):
    return scattered(scene, catalog, seed, spread=0.18)


def heaped(scene, catalog, seed):
    return scattered(scene, catalog, seed, spread=0.03)


def _moved(actor, x, y, turn):
    return actor.model_copy(update={"position": (x, y, 0), "rotation": (0, 0, turn)})


CARELESS = (in_rows, scattered, huddled, heaped)


def careless_layouts(scene, catalog, case, seed, ways=CARELESS):
    return {way.__name__: layout(way(scene, catalog, seed), catalog, case).score for way in ways}
