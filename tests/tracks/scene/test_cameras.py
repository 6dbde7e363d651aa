"""The judge's cameras, checked in the pictures that they give."""

import io

import numpy as np
import pytest
import yaml
from PIL import Image

from cubemark_export.scenes.pictures import render_views
from cubemark_tracks.scene.cameras import MOST_CLOSE_UPS, judge_views
from cubemark_tracks.scene.cases import parse_case
from tests.support.stages import CATALOG, put, scene_of

MAGENTA = "#ff00ff"
FAR_TREES = [put("oak_tree", x, y) for x in (-45, 45) for y in (-45, 45)]


def views_for(requirements, *actors):
    document = yaml.safe_load(f"{{id: x, description: x, packs: [farm], requirements: [{requirements}]}}")
    scene = scene_of(*actors)
    return scene, judge_views(scene, CATALOG, parse_case(document, "x"))


def magenta_shares(scene, views):
    pictures = [np.asarray(Image.open(io.BytesIO(png)), int) for png in render_views(scene, CATALOG, views, 256, 144)]
    return [((each[..., 0] > each[..., 1] + 40) & (each[..., 2] > each[..., 1] + 40)).mean() for each in pictures]


def test_two_views_go_near_what_the_case_names_and_two_keep_the_whole_scene():
    scene, planned = views_for("{thing: barn}", put("barn", tint=MAGENTA), *FAR_TREES)

    whole, near, opposite, other_near = magenta_shares(scene, planned.views)

    assert min(near, other_near) > 0.05
    assert 0 < max(whole, opposite) < 0.02


@pytest.mark.parametrize("turn", [0, 180])
def test_a_small_thing_gets_a_close_up_from_a_side_where_nothing_hides_it(turn):
    hidden = put("sheep", 0, 4.9, tint=MAGENTA, turn=turn)
    scene, planned = views_for("{thing: sheep}", hidden, put("house"), put("office", 14, 5), *FAR_TREES)

    overview, close_up = magenta_shares(scene, [1, *planned.close_ups])

    assert overview < 0.0002
    assert close_up > 0.01


def test_a_claim_gets_close_ups_of_what_it_names_from_two_sides():
    asked = "{judge: The wells are dry., family: attributes}, {judge: It is a well-kept farm., family: identity}"
    scene, planned = views_for(asked, put("well", 30, tint=MAGENTA), put("barn"), *FAR_TREES)

    assert list(planned.aimed) == ["0"]
    assert [share > 0.005 for share in magenta_shares(scene, planned.aimed["0"])] == [True, True]


@pytest.mark.parametrize(
    "actors",
    [
        [],
        [put("road")],
        [put("cow", 9000)],
        [put("cow", z=-9)],
        [put("mug", scale=0.01), put("barn", scale=100)],
        [put(asset.id, n % 20 * 4 - 40, n // 20 * 4) for n, asset in enumerate(CATALOG)],
    ],
)
def test_any_scene_gets_four_views_and_only_a_few_close_ups(actors):
    _, planned = views_for("{thing: [prop, animal]}, {judge: A cow by a mug., family: spatial}", *actors)

    assert len(planned.views) == 4
    assert max(map(len, [planned.close_ups, *planned.aimed.values()])) <= MOST_CLOSE_UPS
    assert all(view.eye[2] > 0 and view.eye != view.target for view in [*planned.views, *planned.close_ups])
